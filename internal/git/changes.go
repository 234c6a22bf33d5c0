package git

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/linkvet/linkvet/internal/lazyregexp"
	"github.com/linkvet/linkvet/internal/paths"
)

// A Changes holds the changed lines of a working tree.
type Changes struct {
	root, base string
	index      *Index
	changed    map[string]*fileDiff
	// submodules holds the changes within those that are still at the same commit.
	submodules map[string]*Changes
	// lastFile was asked about last, as a file's links come together.
	lastFile string
	lastDiff fileDiff
}

// A fileDiff is what has become of one file.
type fileDiff struct {
	// in and formerName are set if the file was at the merge base, with another text or name.
	in         *Changes
	formerName string
	hunks      []hunk
}

// A hunk is a run of changed lines. It includes its last line.
type hunk struct{ first, last int }

var allLines = []hunk{{0, math.MaxInt}}

// ChangesSince compares the working tree with the merge base of HEAD and ref.
func ChangesSince(ctx context.Context, ref string) (*Changes, error) {
	root, err := Output(ctx, ".", "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, err
	}
	base, err := mergeBase(ctx, ref)
	if err != nil {
		return nil, err
	}
	return compare(ctx, paths.Real(root), base)
}

func compare(ctx context.Context, root, base string) (s *Changes, err error) {
	s = &Changes{root: root, base: base, changed: map[string]*fileDiff{}, submodules: map[string]*Changes{}}
	if s.index, err = ReadIndex(ctx, root); err != nil {
		return nil, err
	}
	if err := s.readDiff(ctx); err != nil {
		return nil, err
	}
	return s, nil
}

// patchFlags undo whatever the user's settings, or the checkout's .gitattributes, would do to a patch.
var patchFlags = []string{"--patch", "--unified=0", "--text", "--no-color", "--no-ext-diff", "--no-textconv"}

var (
	// nameHeader has the name from before a change as its first group, or the one from after it as its second.
	nameHeader = lazyregexp.New(`^(?:(?:---|rename from) ([^\t]*)|(?:\+\+\+|rename to) ([^\t]*))`)
	hunkHeader = lazyregexp.New(`^@@ -\S+ \+(\d+)(?:,(\d+))? @@`)
)

func (s *Changes) readDiff(ctx context.Context) error {
	// To look into a submodule, git would obey that one's settings.
	command := Command{Dir: s.root, MayFetch: true, Args: slices.Concat([]string{"diff"}, patchFlags, []string{
		"--inter-hunk-context=0", "--find-renames", "--submodule=short", "--ignore-submodules=dirty", "--no-prefix",
		"--output-indicator-new=>", "--output-indicator-old=<", s.base, "--",
	})}
	present := new(fileDiff)
	return command.EachLine(ctx, func(line string) {
		if match := nameHeader().FindStringSubmatch(line); match != nil && match[1] != "" {
			present = &fileDiff{in: s, formerName: unquote(match[1])}
		} else if match != nil {
			s.changed[unquote(match[2])] = present
		} else if match := hunkHeader().FindStringSubmatch(line); match != nil {
			first, _ := strconv.Atoi(match[1])
			if count, _ := strconv.Atoi(cmp.Or(match[2], "1")); count > 0 {
				present.hunks = append(present.hunks, hunk{first, first + count - 1})
			}
		}
	})
}

// Touches reports whether any of the lines from first to last is new or changed.
// All of a file that git does not track is new.
func (s *Changes) Touches(ctx context.Context, file string, first, last int) bool {
	hunks := s.diffOf(ctx, file).hunks
	i := sort.Search(len(hunks), func(i int) bool { return hunks[i].last >= first })
	return i < len(hunks) && hunks[i].first <= last
}

// HasChanged reports whether a file differs from the merge base's in its text or its name.
func (s *Changes) HasChanged(ctx context.Context, file string) bool {
	return s.diffOf(ctx, file).in != nil
}

// ReadFormer passes read the name and the content that a changed file had at the merge base.
func (s *Changes) ReadFormer(ctx context.Context, file string, read func(name string, content io.Reader)) error {
	c := s.diffOf(ctx, file)
	show := Command{Dir: c.in.root, Args: []string{"cat-file", "blob", c.in.base + ":" + c.formerName}, MayFetch: true}
	return show.Run(ctx, func(content io.Reader) error {
		read(c.formerName, content)
		_, err := io.Copy(io.Discard, content)
		return err
	})
}

func (s *Changes) diffOf(ctx context.Context, file string) fileDiff {
	if file != s.lastFile {
		s.lastFile = file
		s.lastDiff = s.lookUp(ctx, file)
	}
	return s.lastDiff
}

func (s *Changes) lookUp(ctx context.Context, file string) fileDiff {
	relative, _ := filepath.Rel(s.root, paths.Real(file))
	name := filepath.ToSlash(relative)
	// A submodule that is at another commit, or that git fails in, is new as a whole.
	if dir := s.index.SubmoduleOf(name); dir != "" && s.changed[dir] == nil {
		if _, asked := s.submodules[dir]; !asked {
			s.submodules[dir], _ = compare(ctx, filepath.Join(s.root, dir), "HEAD")
		}
		if inner := s.submodules[dir]; inner != nil {
			return inner.lookUp(ctx, file)
		}
	}
	switch {
	case !s.index.Has(name):
		return fileDiff{hunks: allLines}
	case s.changed[name] == nil:
		return fileDiff{}
	}
	diff := *s.changed[name]
	lines := numberingOf(file)
	isOnlyLineChanged := lines == oneLine && len(diff.hunks) > 0
	if lines == noLines || isOnlyLineChanged {
		diff.hunks = allLines
	}
	return diff
}

func mergeBase(ctx context.Context, ref string) (string, error) {
	base, err := Output(ctx, ".", "merge-base", "--end-of-options", ref, "HEAD")
	switch {
	case err == nil:
		return base, nil
	case !plainRevision().MatchString(ref):
		// It may come from a stranger's config file, so it goes into no command that a user might paste.
		return "", fmt.Errorf("HEAD has no merge base with %q: check the name", ref)
	case isShallow(ctx, "."):
		return "", fmt.Errorf("this shallow clone has no merge base with %s: run git fetch --unshallow origin%s, "+
			"or give actions/checkout fetch-depth: 0", ref, refspecFor(ref))
	}
	return "", fmt.Errorf("HEAD has no merge base with %s: check the name, or run git fetch origin%s",
		ref, refspecFor(ref))
}

var (
	plainRevision = lazyregexp.New(`^\w[\w./-]*(?:[~^]\d*)*$`)
	inHistory     = lazyregexp.New(`^(?:HEAD|[0-9a-f]{7,40})$`)
)

// refspecFor returns what to fetch, after a space, so that a revision resolves.
// A clone of one branch brings no other unasked.
func refspecFor(revision string) string {
	name := revision[:strings.IndexAny(revision+"~", "~^")]
	if branch, ok := strings.CutPrefix(name, "origin/"); ok {
		return " +" + branch + ":refs/remotes/" + name
	}
	if inHistory().MatchString(name) {
		return ""
	}
	return " " + name + ":" + name
}
