package api

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/verdict"
)

const (
	graphPath = "/graphql"
	// linger is how long a short batch waits for another question.
	linger = 10 * time.Millisecond

	firstBatchSize = 50
	// Up to maxBatchSize light questions cost one point. Half as many again have been seen to fail.
	maxBatchSize = 100
	minBatchSize = 5
	// GitHub gives up on a query after ten seconds, and charges extra for it.
	quickAnswer = 3 * time.Second
	slowAnswer  = 7 * time.Second
	// longestHold is the most quick answers that it can take for batches to grow again.
	longestHold = 32

	// maxFailures in a row mean that GraphQL is down, not that a batch is heavy.
	// It leaves room for every batch in flight to be halved several times.
	maxFailures = 18
	// downTime is how long GraphQL is then left alone, and so is a token that has stopped working.
	downTime = 2 * time.Minute
)

// A job is a question on its way. Its answer stays unset if GitHub gives none.
type job struct {
	question
	answer answer
}

func (j *job) weight() int { return max(j.Weight, 1) }

// batchLimits allows one batch at a time until the token has worked.
func (c *Client) batchLimits() (weight, concurrency int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.tokenHasWorked.Load() {
		return c.size.limit, Concurrency
	}
	return c.size.limit, 1
}

// sendBatch answers as much of a batch as it can.
func (c *Client) sendBatch(ctx context.Context, batch []*job) { c.sendQuery(ctx, batch, true) }

// sendQuery is the one place that sends a question again: a query that fails is split into
// smaller ones, down to single questions. Only a whole batch shows what size the next should have.
func (c *Client) sendQuery(ctx context.Context, jobs []*job, isWholeBatch bool) {
	jobs = slices.DeleteFunc(slices.Clone(jobs), func(j *job) bool { return !c.canAsk(j.question) })
	if len(jobs) == 0 {
		return
	}
	resp, err := c.send(ctx, c.graphQuota, network.Request{
		URL:     &url.URL{Scheme: "https", Host: Host, Path: graphPath},
		Body:    bodyOf(jobs),
		NoRetry: len(jobs) > 1,
		Header:  http.Header{"Content-Type": {"application/json"}, "Accept": {string(JSON)}},
	})
	var reply graphReply
	isReply := err == nil && resp.OK() && json.Unmarshal(resp.Body, &reply) == nil
	isCutOff := err != nil && (ctx.Err() != nil || c.HasStopped() || network.Explain(err).Reason == verdict.NoNetwork)
	var parts [][]*job
	switch {
	case errors.Is(err, network.ErrQuotaSpent):
		c.stopOrGoOn()
	case isCutOff || !c.hasToken():
	case isReply && reply.Data == nil && reply.messageOf(lacksScope) != "":
		parts = c.splitBySelection(jobs, reply.messageOf(lacksScope))
	case isReply && reply.Data != nil && reply.messageOf(tooHeavy) == "":
		for i, j := range jobs {
			j.answer = c.accept(j.question, &reply, aliasOf(i))
		}
		c.noteQuery(jobs, isWholeBatch, resp.Took)
	default:
		c.noteQuery(jobs, isWholeBatch, noAnswer)
		if len(jobs) > 1 {
			// Halving gets under GitHub's limits, and also sets one bad question apart.
			parts = slices.Collect(slices.Chunk(jobs, (len(jobs)+1)/2))
		}
	}
	for _, part := range parts {
		c.sendQuery(ctx, part, false)
	}
}

// splitBySelection helps to find the kind of question for which the token lacks a scope, as GitHub refuses
// a whole query for one. When only that kind is left, it is left to REST and pages from then on.
func (c *Client) splitBySelection(jobs []*job, message string) (parts [][]*job) {
	bySelection := map[string][]*job{}
	for _, j := range jobs {
		bySelection[j.Selection] = append(bySelection[j.Selection], j)
	}
	for _, selection := range slices.Sorted(maps.Keys(bySelection)) {
		parts = append(parts, bySelection[selection])
	}
	if len(parts) > 1 {
		return parts
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.outOfScope) == 0 {
		c.opts.Warn("the GitHub token lacks a scope, so some links are checked by slower means: " + message)
	}
	c.outOfScope[jobs[0].Selection] = true
	return nil
}

// noAnswer stands for the time of a query that failed.
const noAnswer time.Duration = math.MaxInt64

// noteQuery learns from the time that a query took.
func (c *Client) noteQuery(jobs []*job, isWholeBatch bool, took time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if isWholeBatch {
		c.size.adjust(jobs, took)
	}
	if took != noAnswer {
		c.failures = 0
		return
	}
	c.failures++
	if c.failures == maxFailures {
		c.opts.Warn("GitHub's GraphQL API keeps failing; going on without it until it answers again")
	}
	if c.failures >= maxFailures {
		c.downUntil = time.Now().Add(downTime)
	}
}

// A batchSize is the weight that a batch may have. It doubles while GitHub
// answers quickly and halves when it is slow or fails. The more often that happens, the longer
// it stays small, so that a run does not keep hitting the same limit.
type batchSize struct {
	limit int
	// hold is how many quick answers must pass after a halving, and holdLeft how many still must.
	hold, holdLeft int
}

func (s *batchSize) adjust(batch []*job, took time.Duration) {
	weight := 0
	for _, j := range batch {
		weight += j.weight()
	}
	switch {
	case took > slowAnswer:
		s.limit = max(min(s.limit, weight/2), minBatchSize)
		s.hold = min(2*s.hold+1, longestHold)
		s.holdLeft = s.hold
	case took > quickAnswer:
	case s.holdLeft > 0:
		s.holdLeft--
	case weight >= maxBatchSize:
		s.hold = 0
	default:
		s.limit = max(s.limit, min(2*weight, maxBatchSize))
	}
}
