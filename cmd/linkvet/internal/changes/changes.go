// Package changes asks git which lines are new since a merge base.
package changes

import (
	"context"
	"io"
	"path/filepath"
	"sort"

	"github.com/linkvet/linkvet/cmd/linkvet/internal/gitline"
	"github.com/linkvet/linkvet/internal/git"
	"github.com/linkvet/linkvet/internal/paths"
)

// A Set holds the changed lines of a working tree.
type Set struct {
	root, base string
	index      *git.Index
	changed    map[string]*change
	// submodules holds the changes within those that are still at the same commit.
	submodules map[string]*Set
	// last is the file that was asked about last, as a file's links come together.
	last fileChanges
}

type fileChanges struct {
	input   string
	isWhole bool // every line counts as changed
	// change is nil for a file that is as it was.
	*change
	in    *Set
	lines gitline.Map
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
	return compare(ctx, paths.Real(root), base)
}

func compare(ctx context.Context, root, base string) (s *Set, err error) {
	s = &Set{root: root, base: base, submodules: map[string]*Set{}}
	if s.changed, err = diff(ctx, root, base); err != nil {
		return nil, err
	}
	s.index, err = git.ReadIndex(ctx, root)
	return s, err
}

// Touches reports whether any of the lines from first to last is new or changed.
// All of a file that git does not track is new.
func (s *Set) Touches(ctx context.Context, file string, first, last int) bool {
	c := s.changesOf(ctx, file)
	if c.isWhole || c.change == nil {
		return c.isWhole
	}
	first, last = c.lines.Line(first), c.lines.Line(last)
	i := sort.Search(len(c.hunks), func(i int) bool { return c.hunks[i].last >= first })
	return i < len(c.hunks) && c.hunks[i].first <= last
}

// HasChanged reports whether a file differs from the merge base's in its text or its name.
func (s *Set) HasChanged(ctx context.Context, file string) bool {
	return s.changesOf(ctx, file).change != nil
}

// ReadFormer passes read the name and the content that a changed file had at the merge base.
func (s *Set) ReadFormer(ctx context.Context, file string, read func(name string, content io.Reader)) error {
	c := s.changesOf(ctx, file)
	show := git.Command{Dir: c.in.root, Args: []string{"cat-file", "blob", c.in.base + ":" + c.formerName}, MayFetch: true}
	return show.Run(ctx, func(content io.Reader) error {
		read(c.formerName, content)
		_, err := io.Copy(io.Discard, content)
		return err
	})
}

func (s *Set) changesOf(ctx context.Context, input string) fileChanges {
	if input != s.last.input {
		s.last = s.lookUp(ctx, input)
		s.last.input = input
	}
	return s.last
}

func (s *Set) lookUp(ctx context.Context, input string) fileChanges {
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
	lines, ok := gitline.Read(input)
	return fileChanges{isWhole: !ok, change: s.changed[name], in: s, lines: lines}
}

// submodule returns nil for one that counts as changed as a whole.
func (s *Set) submodule(ctx context.Context, dir string) *Set {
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
