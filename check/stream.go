package check

import (
	"context"
	"errors"
	"iter"
	"sync/atomic"
	"time"

	"github.com/linkvet/linkvet/check/internal/remote"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/git"
)

const (
	// While a link waits for its verdict, later ones are read and checked, up to these limits
	// on the remote targets that have no verdict yet and on the memory of the rows.
	maxBacklog     = 1 << 16
	maxQueuedBytes = 64 << 20
	// rowsInTransit lets reading and yielding overlap.
	rowsInTransit = 512
)

// Stream checks links while they are still being yielded, and yields one
// finding for each, in the order in which they came, as their verdicts come in.
// Within a stream, each distinct target is checked once.
//
// An error comes with a zero Finding, and means that the run cannot be trusted.
// Those of links come in their place. At the end come [ErrNoNetwork],
// [ErrRateLimited], [ErrUnchecked], a failure to write the cache, and the error of ctx, after
// whose end the links not yet checked are unverified.
//
// Stream ranges over links on another goroutine, and waits for that to end.
func (c *Checker) Stream(ctx context.Context, links iter.Seq2[extract.Link, error]) iter.Seq2[Finding, error] {
	return c.stream(ctx, func(*router) iter.Seq2[extract.Link, error] { return links })
}

// stream takes its links from a source that can fetch pages as part of the run.
func (c *Checker) stream(
	ctx context.Context, source func(*router) iter.Seq2[extract.Link, error],
) iter.Seq2[Finding, error] {
	return func(yield func(Finding, error) bool) {
		runCtx, cancel := context.WithCancel(ctx)
		defer cancel()
		settled := make(signal, 1)
		r := &router{
			opts: &c.opts, local: startLocalChecks(runCtx, &c.opts, settled), remote: c.remote.Start(runCtx),
			settled: settled, results: map[remote.Key]*result{}, dates: git.NewDates(time.Now()),
		}
		rows := make(chan *row, rowsInTransit)
		var abandoned atomic.Bool
		go r.routeAll(runCtx, source(r), rows, &abandoned)

		wantsMore := r.yieldInOrder(rows, yield)
		if !wantsMore {
			cancel()
			abandoned.Store(true)
			for range rows { // The router is waited for.
			}
		}
		r.local.wait()
		for _, err := range append(r.remote.Wait(), ctx.Err()) { // An interrupted run saves the cache too.
			if wantsMore && err != nil {
				wantsMore = yield(Finding{}, err)
			}
		}
	}
}

// A row is an occurrence of a link, or an error in the input.
type row struct {
	link extract.Link
	routing
}

// routing is what the router has made of a link.
type routing struct {
	// result is shared by the occurrences of one target.
	result *result
	// ignoredFragment is what was left off the link for the check.
	ignoredFragment string
	// remapped means that the link was checked at another address.
	remapped bool
	err      error
}

func (r *row) isDone() bool { return r.err != nil || r.result.done.Load() }

// A result is a verdict that may not be in yet. Only its checker touches it until it is done.
type result struct {
	verdict.Verdict
	// placed is a bare reference in the repository that a search has found for it.
	placed *extract.Link
	// note tells of the site that a local link is on.
	note string
	done atomic.Bool
}

func resultOf(v verdict.Verdict) *result {
	r := &result{Verdict: v}
	r.done.Store(true)
	return r
}

// A signal says that some result has been settled since it was last received from.
type signal chan struct{}

func (s signal) settle(r *result) {
	r.done.Store(true)
	select {
	case s <- struct{}{}:
	default:
	}
}

// yieldInOrder takes further rows only while the first is waiting, so a run
// whose verdicts come quickly holds few. It reports whether yield wants more.
func (r *router) yieldInOrder(rows <-chan *row, yield func(Finding, error) bool) bool {
	var waiting rowQueue
	for first := waiting.peek(); rows != nil || first != nil; first = waiting.peek() {
		if first != nil && first.isDone() {
			waiting.pop()
			r.local.announce(first.result)
			if !yield(first.finding(), first.err) {
				return false
			}
			continue
		}
		incoming := rows
		isFull := waiting.packedBytes >= maxQueuedBytes || r.remote.Backlog() >= maxBacklog
		if first != nil && isFull {
			incoming = nil
		}
		select {
		case next, ok := <-incoming:
			if ok {
				waiting.push(next)
			} else {
				rows = nil
			}
		case <-r.settled:
		}
	}
	return true
}

// routeAll sends a row for each link, until there are no more or the stream is abandoned.
func (r *router) routeAll(
	ctx context.Context, links iter.Seq2[extract.Link, error], rows chan<- *row, abandoned *atomic.Bool,
) {
	defer close(rows)
	for link, err := range links {
		next := &row{link, routing{err: err}}
		if err == nil {
			r.route(ctx, next)
		} else if errors.Is(err, ctx.Err()) {
			continue // It is yielded once, at the end.
		}
		if abandoned.Load() {
			return
		}
		rows <- next
	}
}
