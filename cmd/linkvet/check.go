package main

import (
	"context"
	"errors"
	"slices"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/cmd/linkvet/internal/output"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/paths"
)

var errNoReader = errors.New("standard output no longer takes the report, so the run was stopped")

// runCheck reports on every link, as its verdict comes in.
func runCheck(ctx context.Context, in *invocation) (exitStatus, error) {
	settings := in.config.NewReport()
	baseline, err := in.outputs.OpenBaseline(settings)
	if err != nil {
		return 0, err
	}
	inputs, err := newInputReader(ctx, in)
	if err != nil {
		return 0, err
	}
	reports := in.outputs.NewReports(&settings, inputs.columns)
	defer reports.Close()

	var stopped error
	var remedy string
	err = checkInputs(ctx, in, inputs, func(f *check.Finding) bool {
		baseline.Mark(f)
		if f.Reason == verdict.NoRepository && remedy == "" {
			remedy = howToPlace(&f.Link, in.config)
		}
		if !reports.Add(f) && !in.config.UpdateBaseline {
			stopped = errNoReader
		}
		return stopped == nil
	})
	account := inputs.account()
	allFailed := len(account.read) == 0 && err != nil
	if !account.anyOpened || allFailed {
		inputs.tellPassedOver()
		return exitClean, err // An empty report would only replace a good one.
	}

	if remedy != "" {
		in.console.Say("to look up references such as #12, " + remedy)
	}
	problems := problemsOf(errors.Join(err, stopped))
	var seenWhole []string
	if len(problems) == 0 && in.config.Since == "" && in.config.Shard == (check.Shard{}) {
		seenWhole = account.read
	}
	if len(in.config.TextField) > 0 {
		seenWhole = markOtherFields(ctx, inputs.options, baseline, seenWhole)
	}
	settings.Files = len(account.read)
	settings.PassedOver = account.passedOver
	settings.Problems = problems
	if ctx.Err() == nil {
		settings.Fingerprint = inputs.fingerprint()
	}
	err = errors.Join(baseline.Finish(ctx, seenWhole), reports.Finish())
	return statusOf(reports, problems), err
}

// markOtherFields shows the baseline the links in the fields that were not read, so that it drops
// only those that are gone from their files. It returns the files for which that is now known.
func markOtherFields(ctx context.Context, opts extract.Options, baseline *output.Baseline, read []string) []string {
	files := slices.DeleteFunc(slices.Clone(read), func(name string) bool { return !paths.IsFile(name) })
	if len(files) == 0 || !baseline.HasStale(files) {
		return nil
	}
	every := extract.Options{
		TextFields: []string{"*"}, Repos: opts.Repos, RepoMap: opts.RepoMap, RepoFields: opts.RepoFields, Flawed: opts.Flawed,
	}
	for link, err := range extract.Files(ctx, files, every) {
		if err != nil {
			return nil
		}
		baseline.Mark(&check.Finding{Link: link, Verdict: verdict.For(verdict.Excluded, "")})
	}
	return files
}
