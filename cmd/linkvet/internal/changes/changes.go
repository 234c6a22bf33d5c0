// Package changes asks git which lines are new since a merge base.
package changes

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"sort"
	"strconv"
	"strings"

	"github.com/linkvet/linkvet/cmd/linkvet/internal/git"
	"github.com/linkvet/linkvet/internal/paths"
)

// A Set holds the changed lines of a working tree.
type Set struct {
	root    string
	tracked map[string]bool
	hunks   map[string][]hunk
	// last is the file that was asked about last, as a file's links come together.
	last fileChanges
}

// A hunk is a run of changed lines, by git's numbers. It includes its last line.
type hunk struct{ first, last int }

type fileChanges struct {
	input   string
	isWhole bool // every line counts as changed
	hunks   []hunk
	lines   git.LineMap
}

// Since compares the working tree with the merge base of HEAD and ref.
func Since(ctx context.Context, ref string) (*Set, error) {
	root, err := git.Output(ctx, ".", "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, err
	}
	base, err := mergeBase(ctx, ref)
	if err != nil {
		return nil, err
	}
	s := &Set{root: paths.Real(root), tracked: map[string]bool{}}
	if s.hunks, err = diff(ctx, root, base); err != nil {
		return nil, err
	}
	return s, git.Command{Dir: root, Args: []string{"ls-files"}}.EachLine(ctx, func(name string) { s.tracked[git.Unquote(name)] = true })
}

func mergeBase(ctx context.Context, ref string) (string, error) {
	base, err := git.Output(ctx, ".", "merge-base", "--end-of-options", ref, "HEAD")
	if err == nil {
		return base, nil
	}
	if git.IsShallow(ctx, ".") {
		return "", fmt.Errorf("this shallow clone has no merge base with %s: run git fetch --unshallow origin%s, "+
			"or give actions/checkout fetch-depth: 0", ref, refspecFor(ref))
	}
	return "", fmt.Errorf("HEAD has no merge base with %s: check the name, or run git fetch origin%s", ref, refspecFor(ref))
}

var inHistory = regexp.MustCompile(`^(?:HEAD|[0-9a-f]{7,40})$`)

// refspecFor returns what to fetch, after a space, so that a revision resolves.
// A clone of one branch brings no other unasked.
func refspecFor(revision string) string {
	name := revision[:strings.IndexAny(revision+"~", "~^")]
	if branch, ok := strings.CutPrefix(name, "origin/"); ok {
		return " +" + branch + ":refs/remotes/" + name
	}
	if inHistory.MatchString(name) {
		return ""
	}
	return " " + name + ":" + name
}

// Touches reports whether any of the lines from first to last is new or changed.
// All of a file that git does not track is new.
func (s *Set) Touches(file string, first, last int) bool {
	if file != s.last.input {
		s.last = s.changesOf(file)
	}
	hunks := s.last.hunks
	first, last = s.last.lines.Line(first), s.last.lines.Line(last)
	i := sort.Search(len(hunks), func(i int) bool { return hunks[i].last >= first })
	return s.last.isWhole || i < len(hunks) && hunks[i].first <= last
}

func (s *Set) changesOf(input string) fileChanges {
	relative, _ := filepath.Rel(s.root, paths.Real(input))
	name := filepath.ToSlash(relative)
	if !s.tracked[name] {
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			if s.tracked[dir] { // It is a submodule, which changes as a whole.
				return fileChanges{input: input, isWhole: len(s.hunks[dir]) > 0}
			}
		}
		return fileChanges{input: input, isWhole: true}
	}
	hunks, isChanged := s.hunks[name]
	if !isChanged {
		return fileChanges{input: input}
	}
	lines, ok := git.MapLines(input)
	return fileChanges{input, !ok, hunks, lines}
}

var hunkHeader = regexp.MustCompile(`^@@ -\S+ \+(\d+)(?:,(\d+))? @@`)

// diff has a key for each changed file, even if lines were only taken out of it.
func diff(ctx context.Context, root, base string) (map[string][]hunk, error) {
	// The flags undo whatever the user's settings, or the checkout's .gitmodules and .gitattributes, would do to the output.
	command := git.Command{Dir: root, Args: []string{
		"diff", "--unified=0", "--inter-hunk-context=0", "--find-renames", "--text", "--submodule=short", "--ignore-submodules=none",
		"--no-color", "--no-ext-diff", "--no-textconv", "--no-prefix", "--output-indicator-new=>", "--output-indicator-old=<", base, "--",
	}}
	hunks, file := map[string][]hunk{}, ""
	err := command.EachLine(ctx, func(line string) {
		if name, ok := strings.CutPrefix(line, "+++ "); ok {
			file = git.Unquote(strings.TrimRight(name, "\t"))
			hunks[file] = nil
		} else if match := hunkHeader.FindStringSubmatch(line); match != nil {
			first, _ := strconv.Atoi(match[1])
			if count, _ := strconv.Atoi(cmp.Or(match[2], "1")); count > 0 {
				hunks[file] = append(hunks[file], hunk{first, first + count - 1})
			}
		}
	})
	return hunks, err
}
