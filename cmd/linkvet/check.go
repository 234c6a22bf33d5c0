package main

import (
	"context"
	"errors"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/cmd/linkvet/internal/output"
)

var errNoReader = errors.New("standard output no longer takes the report, so the run was stopped")

// runCheck reports on every link, as its verdict comes in.
func runCheck(ctx context.Context, in *invocation) (exitStatus, error) {
	head := in.config.NewReport()
	baseline, err := in.outputs.OpenBaseline(head)
	if err != nil {
		return 0, err
	}
	inputs, err := newInputReader(ctx, in)
	if err != nil {
		return 0, err
	}
	reports, err := in.outputs.StartReports(head)
	if err != nil {
		return 0, err
	}
	defer reports.Abandon()

	var stopped error
	err = checkInputs(ctx, in, inputs, func(f *check.Finding) bool {
		baseline.Mark(f)
		if !reports.Add(f) && !in.config.UpdateBaseline {
			stopped = errNoReader
		}
		return stopped == nil
	})
	account := inputs.account()
	if !account.anyOpened {
		inputs.tellPassedOver()
		return exitClean, err // An empty report would only replace a good one.
	}

	problems := problemsOf(errors.Join(err, stopped))
	var seenWhole []string
	if len(problems) == 0 && in.config.Since == "" && in.config.Shard == (check.Shard{}) && len(in.config.TextField) == 0 {
		seenWhole = account.read
	}
	end := output.Ending{Files: len(account.read), PassedOver: account.passedOver, Problems: problems}
	if ctx.Err() == nil {
		end.Fingerprint = inputs.fingerprint()
	}
	err = errors.Join(baseline.Finish(ctx, seenWhole), reports.Finish(end))
	return statusOf(reports, problems), err
}
