package git

import (
	"context"
	"io"
	"path/filepath"
	"sort"

	"github.com/linkvet/linkvet/internal/paths"
)

// A Changes holds the changed lines of a working tree.
type Changes struct {
	root, base string
	index      *Index
	changed    map[string]*fileDiff
	// submodules holds the changes within those that are still at the same commit.
	submodules map[string]*Changes
	// last is the file that was asked about last, as a file's links come together.
	last fileChanges
}

type fileChanges struct {
	input   string
	isWhole bool // every line counts as changed
	// fileDiff is nil for a file that is as it was.
	*fileDiff
	in    *Changes
	lines lineMap
}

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
	s = &Changes{root: root, base: base, submodules: map[string]*Changes{}}
	if s.changed, err = diff(ctx, root, base); err != nil {
		return nil, err
	}
	s.index, err = ReadIndex(ctx, root)
	return s, err
}

// Touches reports whether any of the lines from first to last is new or changed.
// All of a file that git does not track is new.
func (s *Changes) Touches(ctx context.Context, file string, first, last int) bool {
	c := s.changesOf(ctx, file)
	if c.isWhole || c.fileDiff == nil {
		return c.isWhole
	}
	first = c.lines.gitLine(first)
	last = c.lines.gitLine(last)
	i := sort.Search(len(c.hunks), func(i int) bool { return c.hunks[i].last >= first })
	return i < len(c.hunks) && c.hunks[i].first <= last
}

// HasChanged reports whether a file differs from the merge base's in its text or its name.
func (s *Changes) HasChanged(ctx context.Context, file string) bool {
	return s.changesOf(ctx, file).fileDiff != nil
}

// ReadFormer passes read the name and the content that a changed file had at the merge base.
func (s *Changes) ReadFormer(ctx context.Context, file string, read func(name string, content io.Reader)) error {
	c := s.changesOf(ctx, file)
	show := Command{Dir: c.in.root, Args: []string{"cat-file", "blob", c.in.base + ":" + c.formerName}, MayFetch: true}
	return show.Run(ctx, func(content io.Reader) error {
		read(c.formerName, content)
		_, err := io.Copy(io.Discard, content)
		return err
	})
}

func (s *Changes) changesOf(ctx context.Context, input string) fileChanges {
	if input != s.last.input {
		s.last = s.lookUp(ctx, input)
		s.last.input = input
	}
	return s.last
}

func (s *Changes) lookUp(ctx context.Context, input string) fileChanges {
	relative, _ := filepath.Rel(s.root, paths.Real(input))
	name := filepath.ToSlash(relative)
	if dir := s.index.SubmoduleOf(name); dir != "" {
		if inner := s.submodule(ctx, dir); inner != nil {
			return inner.lookUp(ctx, input)
		}
	}
	switch {
	case !s.index.Has(name):
		return fileChanges{isWhole: true}
	case s.changed[name] == nil:
		return fileChanges{}
	}
	lines, ok := readLineMap(input)
	return fileChanges{isWhole: !ok, fileDiff: s.changed[name], in: s, lines: lines}
}

// submodule returns nil for one that counts as changed as a whole.
func (s *Changes) submodule(ctx context.Context, dir string) *Changes {
	inner, asked := s.submodules[dir]
	if !asked && s.changed[dir] == nil {
		var err error
		if inner, err = compare(ctx, filepath.Join(s.root, dir), "HEAD"); err != nil {
			inner = nil
		}
		s.submodules[dir] = inner
	}
	return inner
}
