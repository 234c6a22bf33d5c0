package main

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/report"
)

func (a *app) check(ctx context.Context, inputs []string) (exitStatus, error) {
	// A bad baseline should stop the run before it has cost any requests.
	if _, err := a.readBaseline(); err != nil {
		return 0, err
	}
	var seen inputLog
	reading := a.extractOptions()
	reading.OnFile, reading.OnPassedOver = seen.open, seen.passOver
	findings, err := a.checkInputs(ctx, inputs, reading)
	if findings == nil || len(seen.opened) == 0 {
		return 0, err
	}
	files := seen.read()
	r := report.Report{
		Findings: findings, FailOn: a.failOn(), Problems: problemsOf(err), Files: len(files),
		Root: a.project.root, Dir: a.project.dir(), Shard: a.Shard,
	}
	if err != nil || a.Since != "" || a.Shard != (check.Shard{}) {
		files = nil // None of them is known to have been seen whole.
	}
	baselineErr := a.applyBaseline(r, files)
	status, err := a.publish(r)
	return status, errors.Join(err, baselineErr)
}

// An inputLog tells the inputs that were read from those that were only opened.
type inputLog struct {
	opened     []string
	passedOver sync.Map
}

func (l *inputLog) open(name string)     { l.opened = append(l.opened, name) }
func (l *inputLog) passOver(name string) { l.passedOver.Store(name, true) }

func (l *inputLog) read() []string {
	return slices.DeleteFunc(slices.Clone(l.opened), func(name string) bool {
		_, passed := l.passedOver.Load(name)
		return passed
	})
}
