package check

import (
	"context"
	"runtime"
	"sync"

	"github.com/linkvet/linkvet/check/internal/local"
	"github.com/linkvet/linkvet/check/internal/local/tree"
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

func startLocalChecks(opts *Options, settled signal) *localChecks {
	l := &localChecks{checker: newLocalChecker(context.Background(), opts), queue: make(chan localCheck, rowsInTransit)}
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

func newLocalChecker(ctx context.Context, opts *Options) *local.Checker {
	localOpts := local.Options{Site: opts.Site, Git: tree.Options{Tracked: opts.Tracked}, Note: opts.Note}
	if len(opts.Self) > 0 {
		localOpts.Repo = opts.Self[0].Repo
	}
	checker := local.New(ctx, localOpts)
	for _, r := range opts.Remaps {
		checker.Remaps.AddPrefix(r.Prefix, r.Target)
	}
	// Pinning needs a commit, which only GitHub can give.
	if !opts.Pin || opts.Offline {
		for _, s := range opts.Self {
			checker.Remaps.AddRepository(s.Repo, s.Branch)
		}
	}
	return checker
}

// rewrite returns the link as it is to be checked, and whether that is on disk.
func (l *localChecks) rewrite(link extract.Link) (_ extract.Link, onDisk bool) {
	return l.checker.Rewrite(link)
}

// isFixture clears a chapter of a manual that only happens to be about tests.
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
