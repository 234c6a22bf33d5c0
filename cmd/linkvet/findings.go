package main

import (
	"context"
	"iter"
	"regexp"
	"strings"
	"time"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/cmd/linkvet/internal/config"
	"github.com/linkvet/linkvet/cmd/linkvet/internal/history"
	"github.com/linkvet/linkvet/extract"
)

// renameDepth is how many commits are searched for a rename. A check must stay
// quick in a large repository, while a repair is worth the whole history.
var renameDepth = map[config.Command]int{config.Check: 1000, config.Fix: -1}

// checkInputs passes each finding to use, in order, until that returns false.
// An error means that the run cannot be trusted, not that it had no findings.
func checkInputs(ctx context.Context, in *invocation, inputs *inputReader, use func(*check.Finding) bool) error {
	opts := in.config.CheckOptions()
	opts.Transport = in.transport
	opts.Warn, opts.Note, opts.Progress, opts.Waiting = in.console.Warn, in.console.Say, in.console.Progress, in.console.Waiting
	if !opts.Offline {
		opts.Token = strings.TrimSpace(in.token())
		inputs.options.OpenPage = func(ctx context.Context, address string) (extract.Page, error) {
			return check.OpenPage(ctx, address, opts)
		}
	}
	defer in.console.ShowProgress()()
	findings, err := check.Links(ctx, withDates(ctx, in, &opts, inputs.links(ctx)), opts)
	renames := history.NewRenames(renameDepth[in.config.Command])
	for i := range findings {
		renames.Suggest(ctx, &findings[i])
		if !use(&findings[i]) {
			break
		}
	}
	return err
}

// withDates asks git when a link was written, for the links whose check depends on that.
func withDates(ctx context.Context, in *invocation, opts *check.Options, links iter.Seq2[extract.Link, error]) iter.Seq2[extract.Link, error] {
	if opts.Offline || !opts.Drift && !opts.Pin && !opts.Wayback {
		return links
	}
	dates := history.NewDates(time.Now(), in.console.Warn)
	return func(yield func(extract.Link, error) bool) {
		for link, err := range links {
			// A dump's history says when its records were collected, not when they were written.
			isDumped := link.Record != "" && in.config.NamesFields()
			if err == nil && link.Date.IsZero() && !isDumped && needsDate(&link, opts) && in.config.Selects(&link) {
				link.Date = dates.Of(ctx, &link)
			}
			if !yield(link, err) {
				return
			}
		}
	}
}

var citesLines = regexp.MustCompile(`#L\d`)

func needsDate(link *extract.Link, opts *check.Options) bool {
	if link.Kind == extract.KindLocal || link.URL == "" || link.Place != extract.InBody && !opts.IncludeCode {
		return false
	}
	return opts.Wayback || link.Kind == extract.KindFile && citesLines.MatchString(link.URL)
}
