package main

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/git"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// A dater asks git when links were written, and keeps account of the cited lines that could not be compared.
// Only git knows why a date is missing, and only the checker knows whether --drift or --pin needs it.
type dater struct {
	in   *invocation
	opts *check.Options
	// cause is the latest reason that git gave for a missing date.
	cause atomic.Pointer[error]
	// compared and lacking count the findings that cite lines.
	compared int
	lacking  map[verdict.Lack]int
}

// add dates the links whose check depends on that.
func (d *dater) add(ctx context.Context, links iter.Seq2[extract.Link, error]) iter.Seq2[extract.Link, error] {
	if d.opts.Offline || !d.opts.Drift && !d.opts.Pin && !d.opts.Wayback {
		return links
	}
	dates := git.NewDates(time.Now(), d.noteCause)
	return func(yield func(extract.Link, error) bool) {
		for link, err := range links {
			if err == nil && d.needsDate(&link) {
				link.Date = dates.Of(ctx, link.File, link.Line)
			}
			if !yield(link, err) {
				return
			}
		}
	}
}

var citesLines = lazyregexp.New(`#L\d`)

func (d *dater) needsDate(link *extract.Link) bool {
	// A dump's history says when its records were collected, not when they were written.
	isDumped := link.Record != "" && d.in.config.NamesFields()
	isChecked := link.URL != "" && link.Kind != extract.KindLocal && (link.Place == extract.InBody || d.opts.IncludeCode)
	usesDate := d.opts.Wayback || link.Kind == extract.KindFile && citesLines().MatchString(link.URL)
	return link.Date.IsZero() && !isDumped && isChecked && usesDate && d.in.config.Selects(link)
}

func (d *dater) noteCause(cause error) {
	d.cause.Store(&cause)
	if d.opts.Wayback { // The checker does without a date there, and says nothing.
		d.in.console.Warn(cause.Error())
	}
}

func (d *dater) count(f *check.Finding) {
	if f.Drift != "" {
		d.compared++
	} else if f.Uncompared != verdict.LacksNothing {
		d.lacking[f.Uncompared]++
	}
}

// finish warns of the lines that were not compared. If the run is a gate on drift and they are most, that is an error.
func (d *dater) finish() error {
	noDate := "they have no date, which comes from git's full history or --date-field"
	if cause := d.cause.Load(); cause != nil && !d.opts.Wayback {
		noDate += "; " + (*cause).Error()
	}
	causes := [...]string{
		verdict.LacksDate: noDate, verdict.LacksToken: "there is no GitHub token; set GITHUB_TOKEN",
		verdict.LacksAnswer: "GitHub did not answer",
	}
	var errs []error
	lacking := 0
	for _, lack := range slices.Sorted(maps.Keys(d.lacking)) {
		lacking += d.lacking[lack]
		errs = append(errs, fmt.Errorf("links that cite lines were neither compared nor pinned (%d), since %s",
			d.lacking[lack], causes[lack]))
	}
	if d.opts.Drift && d.in.config.FailsOnDrift() && lacking > d.compared {
		return errors.Join(errs...)
	}
	for _, err := range errs {
		d.in.console.Warn(err.Error())
	}
	return nil
}
