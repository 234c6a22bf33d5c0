package git

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// A fileDiff is what has become of one file. It has no hunks if lines were only taken out, or it was only renamed.
type fileDiff struct {
	formerName string
	hunks      []hunk
}

// A hunk is a run of changed lines, by git's numbers. It includes its last line.
type hunk struct{ first, last int }

var hunkHeader = lazyregexp.New(`^@@ -\S+ \+(\d+)(?:,(\d+))? @@`)

// diff returns the changes by the files' present names.
func diff(ctx context.Context, root, base string) (map[string]*fileDiff, error) {
	// The flags undo whatever the user's settings, or the checkout's .gitmodules and .gitattributes, would do to the
	// output. To look into a submodule, git would obey that one's settings.
	command := Command{Dir: root, MayFetch: true, Args: []string{
		"diff", "--unified=0", "--inter-hunk-context=0", "--find-renames", "--text",
		"--submodule=short", "--ignore-submodules=dirty", "--no-color", "--no-ext-diff", "--no-textconv", "--no-prefix",
		"--output-indicator-new=>", "--output-indicator-old=<", base, "--",
	}}
	changed, present := map[string]*fileDiff{}, new(fileDiff)
	err := command.EachLine(ctx, func(line string) {
		if name, ok := nameAfter(line, "--- ", "rename from "); ok {
			present = &fileDiff{formerName: name}
		} else if name, ok := nameAfter(line, "+++ ", "rename to "); ok {
			changed[name] = present
		} else if match := hunkHeader().FindStringSubmatch(line); match != nil {
			first, _ := strconv.Atoi(match[1])
			if count, _ := strconv.Atoi(cmp.Or(match[2], "1")); count > 0 {
				present.hunks = append(present.hunks, hunk{first, first + count - 1})
			}
		}
	})
	return changed, err
}

func nameAfter(line string, prefixes ...string) (string, bool) {
	for _, prefix := range prefixes {
		if name, ok := strings.CutPrefix(line, prefix); ok {
			return Unquote(strings.TrimRight(name, "\t")), true
		}
	}
	return "", false
}
