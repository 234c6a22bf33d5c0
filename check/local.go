package check

import (
	"context"
	"runtime"
	"sync"

	"github.com/linkvet/linkvet/check/internal/local"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

// localChecks checks one stream's links to files on disk, on every core.
type localChecks struct {
	checker *local.Checker
	queue   chan localCheck
	workers sync.WaitGroup
}

type localCheck struct {
	link   extract.Link
	result *result
}

func startLocalChecks(ctx context.Context, opts *Options, settled signal) *localChecks {
	l := &localChecks{checker: local.New(ctx, opts.forLocal()), queue: make(chan localCheck, rowsInTransit)}
	for range runtime.GOMAXPROCS(0) {
		l.workers.Go(func() {
			for next := range l.queue {
				next.result.Verdict = l.check(next.link)
				settled.settle(next.result)
			}
		})
	}
	return l
}

func (o *Options) forLocal() local.Options {
	opts := local.Options{Site: o.Site, Tracked: o.Tracked, ExcludePaths: o.ExcludePaths, Note: o.Note}
	for _, r := range o.Remaps {
		opts.Remaps = append(opts.Remaps, local.Remap(r))
	}
	if len(o.Self) > 0 {
		opts.Repo = o.Self[0].Repo
	}
	// Pinning needs a commit, which only GitHub can give.
	if !o.Pin || o.Offline {
		for _, self := range o.Self {
			opts.Branches = append(opts.Branches, local.Branch{Repo: self.Repo, Name: self.Branch})
		}
	}
	return opts
}

// rewrite returns the link as it is to be checked, and whether that is on disk.
func (l *localChecks) rewrite(link extract.Link) (_ extract.Link, onDisk bool) {
	return l.checker.Rewrite(link)
}

// isFixture is false for a chapter of a manual that only happens to be about tests.
func (l *localChecks) isFixture(link extract.Link) bool {
	return link.InFixture && !l.checker.IsSiteContent(link)
}

// start returns where the verdict will be.
func (l *localChecks) start(link extract.Link) *result {
	next := localCheck{link, new(result)}
	l.queue <- next
	return next.result
}

// wait ends the workers. No more checks may be started.
func (l *localChecks) wait() {
	close(l.queue)
	l.workers.Wait()
	l.checker.Close()
}

func (l *localChecks) check(link extract.Link) verdict.Verdict {
	if link.Flaw == extract.NoFlaw {
		return l.checker.Check(link)
	}
	if v, ok := l.checker.CheckFlawed(link); ok {
		return v
	}
	return flawVerdicts[link.Flaw]
}
