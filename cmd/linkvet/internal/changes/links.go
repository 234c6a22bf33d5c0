package changes

import (
	"context"
	"io"
	"strings"

	"github.com/linkvet/linkvet/extract"
)

// Links tells the links that a change has brought about. It is to be shown each file's links in order.
type Links struct {
	changes *Set
	options extract.Options
	// former counts the links that file had at the merge base, less those that were met since.
	file   string
	former map[meaning]int
}

// A meaning is what a link keeps while the lines around it change.
type meaning struct {
	text  string
	place extract.Place
}

// Links returns the view of the changes for links that are read with these options.
func (s *Set) Links(options extract.Options) *Links {
	return &Links{
		changes: s, options: extract.Options{Repos: options.Repos, RepoMap: options.RepoMap, Flawed: options.Flawed},
	}
}

// IsNew reports whether a link is on a changed line, or was brought to life by a change
// elsewhere in its document, as when a definition gets its first use or a fence is removed.
func (l *Links) IsNew(ctx context.Context, link *extract.Link) bool {
	if l.changes.Touches(ctx, link.File, link.Line, link.Line+strings.Count(link.Text, "\n")) {
		return true
	}
	if link.Record != "" || !l.changes.HasChanged(ctx, link.File) {
		return false
	}
	if link.File != l.file {
		l.readFormer(ctx, link.File)
	}
	key := meaning{link.Text, link.Place}
	l.former[key]--
	return l.former[key] < 0
}

// readFormer counts no link in what it cannot read, so that every link there is new.
func (l *Links) readFormer(ctx context.Context, file string) {
	l.file, l.former = file, map[meaning]int{}
	_ = l.changes.ReadFormer(ctx, file, func(name string, content io.Reader) {
		for link, err := range extract.Read(content, name, l.options) {
			if err == nil {
				l.former[meaning{link.Text, link.Place}]++
			}
		}
	})
}
