package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// A dater keeps account of the cited lines that could not be compared.
type dater struct {
	in   *invocation
	opts *check.Options
	// compared and lacking count the findings that cite lines.
	compared int
	lacking  map[verdict.Lack]int
}

var citesLines = lazyregexp.New(`#L\d`)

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
