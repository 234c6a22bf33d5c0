package main

import (
	"context"
	"errors"
	"io"
	"iter"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/report"
)

// extract streams the list of links to standard output and to each --output.
func (a *app) extract(ctx context.Context, inputs []string) error {
	links, err := a.links(ctx, inputs, a.extractOptions())
	if err != nil {
		return err
	}
	stdout, err := report.NewLinkWriter(a.stdout, a.Format.Format)
	if err != nil {
		return err
	}
	var unreadable []error
	readable := func(yield func(extract.Link) bool) {
		for link, err := range links {
			if err != nil {
				unreadable = append(unreadable, err)
			} else if !yield(link) {
				return
			}
		}
	}
	err = a.listLinks(readable, []*report.LinkWriter{stdout}, a.Output)
	return errors.Join(append(unreadable, err)...)
}

// listLinks opens the outputs one inside the other, so that one pass serves them all.
func (a *app) listLinks(links iter.Seq[extract.Link], open []*report.LinkWriter, outputs []string) error {
	if len(outputs) > 0 {
		return a.writeOutput(outputs[0], func(w io.Writer) error {
			format, _ := report.FormatOf(outputs[0]) // The settings were validated.
			list, err := report.NewLinkWriter(w, format)
			if err != nil {
				return err
			}
			return a.listLinks(links, append(open, list), outputs[1:])
		})
	}
	for link := range links {
		for _, list := range open {
			if err := list.Write(link); err != nil {
				return err
			}
		}
	}
	var errs []error
	for _, list := range open {
		errs = append(errs, list.Close())
	}
	return errors.Join(errs...)
}
