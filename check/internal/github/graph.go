package github

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/linkvet/linkvet/check/internal/fetch"
	"github.com/linkvet/linkvet/check/internal/memo"
)

const (
	graphPath = "/graphql"

	batchSize = 50
	// GitHub advises against concurrent calls; two hide most of the latency.
	maxInFlight = 2
	// linger is how long a short batch waits for company.
	linger = 20 * time.Millisecond
	// maxFailures in a row mean that GraphQL is down, not that a batch is heavy.
	// It leaves room for both batches to be halved all the way.
	maxFailures = 16
)

// graph gathers the questions of concurrent checks into GraphQL batches.
type graph struct {
	api     *api
	answers memo.Map[question, json.RawMessage]

	mu      sync.Mutex
	pending []*job
	workers int
	// accepted stays false until the token has worked. Until then one batch is
	// sent at a time, since repeating a bad token locks its owner out.
	accepted bool
	failures int
	// repositories has the facts that came with any answer, and nil for a miss.
	repositories map[string]*repositoryFacts
}

// A job is a question on its way. answer is set, or left nil, before done is closed.
type job struct {
	question
	answer json.RawMessage
	done   chan struct{}
}

func newGraph(api *api) *graph { return &graph{api: api, repositories: map[string]*repositoryFacts{}} }

// ask returns a field of a repository, or of the query's root if repo is empty.
// It returns nil for a null, for any failure and without a token: callers treat all three alike.
func ask[T any](ctx context.Context, g *graph, repo string, f field) *T {
	var value *T
	if json.Unmarshal(g.answer(ctx, question{strings.ToLower(repo), f}), &value) != nil {
		return nil
	}
	return value
}

func (g *graph) repository(ctx context.Context, name string) *repositoryFacts {
	key := strings.ToLower(name)
	known := func() (*repositoryFacts, bool) {
		g.mu.Lock()
		defer g.mu.Unlock()
		facts, ok := g.repositories[key]
		return facts, ok
	}
	facts, ok := known()
	if !ok {
		g.answer(ctx, question{repo: key})
		facts, _ = known()
	}
	return facts
}

func (g *graph) answer(ctx context.Context, q question) json.RawMessage {
	if !g.api.hasTokenFor(q.repo) {
		return nil
	}
	return g.answers.Get(q, func() json.RawMessage {
		j := &job{question: q, done: make(chan struct{})}
		g.mu.Lock()
		if facts, asked := g.repositories[q.repo]; asked && facts == nil {
			close(j.done) // Nothing is to be found in a repository that was not.
		} else {
			g.pending = append(g.pending, j)
			g.hire(ctx)
		}
		g.mu.Unlock()
		// Even after ctx has ended, a worker finishes every job, and quickly.
		<-j.done
		return j.answer
	})
}

// hire starts a worker if there is room for one. The caller holds g.mu.
func (g *graph) hire(ctx context.Context) {
	if g.workers == 0 || g.accepted && g.workers < maxInFlight && len(g.pending) >= batchSize {
		g.workers++
		go g.work(ctx)
	}
}

func (g *graph) work(ctx context.Context) {
	for batch := g.take(ctx); len(batch) > 0; batch = g.take(ctx) {
		g.send(ctx, batch)
		for _, j := range batch {
			close(j.done)
		}
	}
}

// take returns the next batch, or nothing if the worker should end.
func (g *graph) take(ctx context.Context) []*job {
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(g.pending) < batchSize && ctx.Err() == nil {
		g.mu.Unlock()
		time.Sleep(linger)
		g.mu.Lock()
	}
	if len(g.pending) == 0 {
		g.workers--
		return nil
	}
	slices.SortStableFunc(g.pending, func(a, b *job) int { return strings.Compare(a.repo, b.repo) })
	n := min(len(g.pending), batchSize)
	batch := slices.Clone(g.pending[:n])
	g.pending = slices.Delete(g.pending, 0, n)
	g.hire(ctx)
	return batch
}

// send answers as much of a batch as it can, halving it for as long as it fails.
// That gets under GitHub's limits, and also sets one bad question apart.
func (g *graph) send(ctx context.Context, batch []*job) {
	batch = slices.DeleteFunc(slices.Clone(batch), func(j *job) bool { return !g.api.hasTokenFor(j.repo) })
	if len(batch) == 0 || ctx.Err() != nil || g.try(ctx, batch) || len(batch) == 1 {
		return
	}
	g.send(ctx, batch[:len(batch)/2])
	g.send(ctx, batch[len(batch)/2:])
}

// try sends one query, and reports whether there is no more to be done for its jobs.
func (g *graph) try(ctx context.Context, batch []*job) bool {
	q := newQuery(batch)
	resp, err := g.api.do(ctx, fetch.Request{
		URL:     &url.URL{Scheme: "https", Host: apiHost, Path: graphPath},
		Body:    q.body(),
		NoRetry: len(batch) > 1,
	}, acceptJSON, true)
	var reply graphReply
	switch {
	case ctx.Err() != nil || err != nil && g.api.client.NoNetwork():
		return true
	case err != nil:
	case resp.Throttled:
		g.api.dropToken("the GitHub token has hit its rate limit")
		return true
	case resp.Status == http.StatusUnauthorized || resp.Status == http.StatusForbidden:
		g.api.dropToken("GitHub refused the token")
		return true
	case resp.OK() && json.Unmarshal(resp.Body, &reply) == nil && reply.Data != nil && !reply.hitResourceLimit():
		g.accept(q, &reply)
		return true
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.failures++; g.failures == maxFailures {
		g.api.dropToken("GitHub's GraphQL API keeps failing with the token")
	}
	return false
}

func (g *graph) accept(q *query, reply *graphReply) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.accepted, g.failures = true, 0
	for alias, group := range q.groups {
		if group.repo == "" {
			group.jobs[0].answer = reply.Data[alias]
			continue
		}
		if reply.forbids(alias) {
			g.api.bar(ownerOf(group.repo))
		}
		if facts := group.distribute(reply.Data[alias]); facts != nil || g.repositories[group.repo] == nil {
			g.repositories[group.repo] = facts
		}
	}
}
