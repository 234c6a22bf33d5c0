package check

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/git"
)

// A dater asks git when the links of one stream were written. The zero value is ready to use.
type dater struct {
	dates  *git.Dates
	warned sync.Once
}

// date returns the link with the date on which it was written, if its check depends on that. The error says why it has none.
func (d *dater) date(ctx context.Context, link extract.Link, opts *Options) (extract.Link, error) {
	if !link.Date.IsZero() || link.InDump || !opts.usesDate(link) {
		return link, nil
	}
	if d.dates == nil {
		d.dates = git.NewDates(time.Now())
	}
	date, err := d.dates.OfLink(ctx, link.File, link.Line, link.Text)
	if err != nil && ctx.Err() == nil {
		return link, fmt.Errorf("the links in %s, and in any other input like it, have no date, since %w", link.File, err)
	}
	link.Date = date
	return link, nil
}

// warn tells of the first missing date that mattered. It may be called from several goroutines.
func (d *dater) warn(undated error, opts *Options) {
	d.warned.Do(func() { opts.Warn(undated.Error()) })
}

// usesDate reports whether a link's check may have to know what its author saw.
func (o *Options) usesDate(link extract.Link) bool {
	return o.Wayback || link.GitHub != nil && o.forGitHub().DependOnDate(*link.GitHub)
}
