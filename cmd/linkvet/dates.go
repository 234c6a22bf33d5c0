package main

import (
	"context"
	"iter"
	"regexp"
	"sync/atomic"
	"time"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/cmd/linkvet/internal/history"
	"github.com/linkvet/linkvet/extract"
)

// A dater asks git when links were written, and sees to it that missing dates are warned of once.
// Only git knows why a date is missing, and only the checker knows whether --drift or --pin needs it.
type dater struct {
	in   *invocation
	opts *check.Options
	// cause is the latest reason that git gave for a missing date.
	cause atomic.Pointer[error]
}

// add dates the links whose check depends on that.
func (d *dater) add(ctx context.Context, links iter.Seq2[extract.Link, error]) iter.Seq2[extract.Link, error] {
	if d.opts.Offline || !d.opts.Drift && !d.opts.Pin && !d.opts.Wayback {
		return links
	}
	dates := history.NewDates(time.Now(), d.noteCause)
	return func(yield func(extract.Link, error) bool) {
		for link, err := range links {
			if err == nil && d.needsDate(&link) {
				link.Date = dates.Of(ctx, &link)
			}
			if !yield(link, err) {
				return
			}
		}
	}
}

var citesLines = regexp.MustCompile(`#L\d`)

func (d *dater) needsDate(link *extract.Link) bool {
	// A dump's history says when its records were collected, not when they were written.
	isDumped := link.Record != "" && d.in.config.NamesFields()
	isChecked := link.URL != "" && link.Kind != extract.KindLocal && (link.Place == extract.InBody || d.opts.IncludeCode)
	usesDate := d.opts.Wayback || link.Kind == extract.KindFile && citesLines.MatchString(link.URL)
	return link.Date.IsZero() && !isDumped && isChecked && usesDate && d.in.config.Selects(link)
}

func (d *dater) noteCause(cause error) {
	d.cause.Store(&cause)
	if d.opts.Wayback { // The checker does without a date there, and says nothing.
		d.in.console.Warn(cause.Error())
	}
}

// warn passes on the checker's warnings, with the cause added to the one about dates.
func (d *dater) warn(message string) {
	switch cause := d.cause.Load(); {
	case cause == nil || message != check.NoDateWarning:
		d.in.console.Warn(message)
	case !d.opts.Wayback:
		d.in.console.Warn(message + "; " + (*cause).Error())
	}
}
