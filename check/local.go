package check

import (
	"cmp"
	"context"
	"runtime"
	"sync"

	"github.com/linkvet/linkvet/check/internal/local"
	"github.com/linkvet/linkvet/check/internal/local/remap"
	"github.com/linkvet/linkvet/extract"
)

// localChecks checks one stream's links to files on disk, on every core.
type localChecks struct {
	*local.Checker
	queue   chan localCheck
	workers sync.WaitGroup
	note    func(message string)
	noted   map[string]bool
}

type localCheck struct {
	link   extract.Link
	result *result
}

func startLocalChecks(ctx context.Context, opts *Options, settled signal) *localChecks {
	l := &localChecks{
		Checker: local.New(ctx, opts.forLocal()), queue: make(chan localCheck, rowsInTransit), note: opts.Note, noted: map[string]bool{},
	}
	for range runtime.GOMAXPROCS(0) {
		l.workers.Go(func() {
			for next := range l.queue {
				found := l.Check(next.link)
				next.result.Verdict = found.Verdict
				next.result.note = found.Note
				settled.settle(next.result)
			}
		})
	}
	return l
}

func (o *Options) forLocal() local.Options {
	opts := local.Options{Site: o.Site, Tracked: o.Tracked, ExcludePaths: o.ExcludePaths, Flaws: flawVerdicts, Remaps: new(remap.Table)}
	for _, r := range o.Remaps {
		opts.Remaps.AddPrefix(r.Prefix, r.Target)
	}
	for _, self := range o.Self {
		opts.Repo = cmp.Or(opts.Repo, self.Repo)
		if !o.Pin || o.Offline { // Pinning needs a commit, which only GitHub can give.
			opts.Remaps.AddRepository(self.Repo, self.Branch)
		}
	}
	return opts
}

// isFixture is false for a chapter of a manual that only happens to be about tests.
func (l *localChecks) isFixture(link extract.Link) bool {
	return link.InFixture && !l.IsSiteContent(link)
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
}

// announce tells the user of a site at its first row, since the order of the checks varies. r may be nil.
func (l *localChecks) announce(r *result) {
	if r != nil && r.note != "" && !l.noted[r.note] {
		l.noted[r.note] = true
		l.note(r.note)
	}
}
