package main

import (
	"context"
	"strings"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/extract"
)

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
	findings, err := check.Links(ctx, inputs.links(ctx), opts)
	for i := range findings {
		if !use(&findings[i]) {
			break
		}
	}
	return err
}
