package main

import (
	"context"
	"io"
	"strings"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/git"
)

// A sinceFilter picks the links that a change has brought about. It must see each file's links in order.
type sinceFilter struct {
	changes *git.Changes
	options extract.Options
	// former counts the links that file had at the merge base, less those that were met since.
	file   string
	former map[linkIdentity]int
}

// A linkIdentity is what a link keeps while the lines around it change.
type linkIdentity struct {
	text  string
	place extract.Place
}

func newSinceFilter(changes *git.Changes, options extract.Options) *sinceFilter {
	return &sinceFilter{
		changes: changes,
		options: extract.Options{Repos: options.Repos, RepoMap: options.RepoMap, Flawed: options.Flawed},
	}
}

// isNew reports whether a link is on a changed line, or was brought to life by a change
// elsewhere in its document, as when a definition gets its first use or a fence is removed.
func (f *sinceFilter) isNew(ctx context.Context, link *extract.Link) bool {
	if f.changes.Touches(ctx, link.File, link.Line, link.Line+strings.Count(link.Text, "\n")) {
		return true
	}
	if link.Record != "" || !f.changes.HasChanged(ctx, link.File) {
		return false
	}
	if link.File != f.file {
		f.readFormer(ctx, link.File)
	}
	key := linkIdentity{link.Text, link.Place}
	f.former[key]--
	return f.former[key] < 0
}

// readFormer counts no link in what it cannot read, so that every link there is new.
func (f *sinceFilter) readFormer(ctx context.Context, file string) {
	f.file = file
	f.former = map[linkIdentity]int{}
	_ = f.changes.ReadFormer(ctx, file, func(name string, content io.Reader) {
		for link, err := range extract.Read(content, name, f.options) {
			if err == nil {
				f.former[linkIdentity{link.Text, link.Place}]++
			}
		}
	})
}
