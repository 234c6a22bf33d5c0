package api

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/verdict"
)

const (
	graphPath = "/graphql"

	// maxFailures in a row mean that GraphQL is down, not that a batch is heavy.
	// It leaves room for every batch in flight to be halved several times.
	maxFailures = 18
	// downTime is how long GraphQL is then left alone, and so is a token that has stopped working.
	downTime = 2 * time.Minute
)

// sendBatch answers as much of a batch as it can. It is the one loop that sends a
// question again: a query that fails is split into smaller ones, down to single questions.
func (c *Client) sendBatch(ctx context.Context, batch []*job) {
	for waiting := [][]*job{batch}; len(waiting) > 0; {
		jobs := waiting[0]
		// Only a whole batch shows what size the next should have.
		parts := c.sendQuery(ctx, jobs, len(jobs) == len(batch))
		waiting = append(parts, waiting[1:]...)
	}
}

// sendQuery sends one query. If smaller ones might do better, it returns their jobs.
func (c *Client) sendQuery(ctx context.Context, jobs []*job, setsBatchSize bool) (parts [][]*job) {
	jobs = slices.DeleteFunc(slices.Clone(jobs), func(j *job) bool { return !c.canAsk(j.question) })
	if len(jobs) == 0 {
		return nil
	}
	q := newQuery(jobs)
	resp, err := c.send(ctx, c.graphQuota, network.Request{
		URL:     &url.URL{Scheme: "https", Host: Host, Path: graphPath},
		Body:    q.body(),
		NoRetry: len(jobs) > 1,
		Header:  http.Header{"Content-Type": {"application/json"}, "Accept": {string(JSON)}},
	})
	var reply graphReply
	isReply := err == nil && resp.OK() && json.Unmarshal(resp.Body, &reply) == nil
	isCutOff := err != nil && (ctx.Err() != nil || c.HasStopped() || network.Explain(err).Reason == verdict.NoNetwork)
	switch {
	case errors.Is(err, network.ErrQuotaSpent):
		c.stopOrGoOn()
		return nil
	case isCutOff || !c.HasToken():
		return nil
	case isReply && reply.Data == nil && reply.messageOf(lacksScope) != "":
		return c.splitBySelection(jobs, reply.messageOf(lacksScope))
	case isReply && reply.Data != nil && reply.messageOf(tooHeavy) == "":
		c.accept(q, &reply)
		if setsBatchSize {
			c.queue.adjustSize(weightOf(jobs), resp.Took)
		}
		return nil
	}
	c.noteFailure()
	if setsBatchSize {
		c.queue.adjustSize(weightOf(jobs), noAnswer)
	}
	if len(jobs) == 1 {
		return nil
	}
	// Halving gets under GitHub's limits, and also sets one bad question apart.
	return slices.Collect(slices.Chunk(jobs, (len(jobs)+1)/2))
}

func weightOf(jobs []*job) (weight int) {
	for _, j := range jobs {
		weight += j.weight()
	}
	return weight
}

// splitBySelection helps to find the kind of question for which the token lacks a scope, as
// GitHub refuses a whole query for one. When only that kind is left, it is not asked again.
func (c *Client) splitBySelection(jobs []*job, message string) (parts [][]*job) {
	bySelection := map[string][]*job{}
	for _, j := range jobs {
		bySelection[j.Selection] = append(bySelection[j.Selection], j)
	}
	if len(bySelection) == 1 {
		c.dropSelection(jobs[0].Selection, message)
		return nil
	}
	for _, selection := range slices.Sorted(maps.Keys(bySelection)) {
		parts = append(parts, bySelection[selection])
	}
	return parts
}

// accept hands each job its part of the reply.
func (c *Client) accept(q *query, reply *graphReply) {
	c.queue.mu.Lock()
	c.queue.failures = 0
	c.queue.mu.Unlock()
	for _, g := range q.groups {
		if g.repo == "" {
			g.jobs[0].answer = reply.answerAt(reply.Data[g.alias], g.alias)
			continue
		}
		if reply.errorAt(g.alias) == "FORBIDDEN" { // SAML or an IP allow list
			c.dropTokenFor(ownerOf(g.repo))
		}
		repository := reply.distribute(g)
		if _, known := c.repositories.Peek(g.repo); repository.facts != nil || !known {
			c.repositories.Put(g.repo, repository)
		}
	}
}

func (c *Client) noteFailure() {
	q := c.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	q.failures++
	if q.failures == maxFailures {
		c.opts.Warn("GitHub's GraphQL API keeps failing; going on without it until it answers again")
	}
	if q.failures >= maxFailures {
		q.downUntil = time.Now().Add(downTime)
	}
}
