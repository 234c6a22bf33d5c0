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

// sendBatch answers as much of a batch as it can, and lets its fate set the size of the next.
func (c *Client) sendBatch(ctx context.Context, batch []*job) {
	weight := 0
	for _, j := range batch {
		weight += j.weight()
	}
	took, failed := c.sendQuery(ctx, batch)
	c.queue.mu.Lock()
	if failed {
		c.queue.size.noteTrouble(weight)
	} else if took > 0 {
		c.queue.size.noteAnswer(weight, took)
	}
	c.queue.mu.Unlock()
	if failed {
		c.sendHalves(ctx, batch)
	}
}

// sendHalves halves a failed batch for as long as it fails. That gets under
// GitHub's limits, and also sets one bad question apart.
func (c *Client) sendHalves(ctx context.Context, batch []*job) {
	if len(batch) == 1 {
		return
	}
	for half := range slices.Chunk(batch, (len(batch)+1)/2) {
		if _, failed := c.sendQuery(ctx, half); failed {
			c.sendHalves(ctx, half)
		}
	}
}

// sendQuery returns how long GitHub took to answer, if it did, or else whether a smaller query might do better.
func (c *Client) sendQuery(ctx context.Context, batch []*job) (took time.Duration, failed bool) {
	batch = slices.DeleteFunc(slices.Clone(batch), func(j *job) bool { return !c.canAsk(j.question) })
	if len(batch) == 0 {
		return 0, false
	}
	q := newQuery(batch)
	resp, err := c.send(ctx, c.graphQuota, network.Request{
		URL:     &url.URL{Scheme: "https", Host: Host, Path: graphPath},
		Body:    q.body(),
		NoRetry: len(batch) > 1,
		Header:  http.Header{"Content-Type": {"application/json"}, "Accept": {string(JSON)}},
	})
	var reply graphReply
	isReply := err == nil && resp.OK() && json.Unmarshal(resp.Body, &reply) == nil
	switch {
	case errors.Is(err, network.ErrQuotaSpent):
		c.stopOrGoOn()
	case err != nil && (ctx.Err() != nil || c.HasStopped() || network.Explain(err).Reason == verdict.NoNetwork):
	case !c.HasToken():
	case isReply && reply.Data == nil && reply.messageOf(lacksScope) != "":
		c.sendBySelection(ctx, batch, reply.messageOf(lacksScope))
	case isReply && reply.Data != nil && reply.messageOf(tooHeavy) == "":
		c.accept(q, &reply)
		return max(resp.Took, time.Nanosecond), false
	default:
		c.noteFailure()
		return 0, true
	}
	return 0, false
}

// sendBySelection finds the kind of question for which the token lacks a scope. GitHub refuses a whole query for one.
func (c *Client) sendBySelection(ctx context.Context, batch []*job, message string) {
	bySelection := map[string][]*job{}
	for _, j := range batch {
		bySelection[j.Selection] = append(bySelection[j.Selection], j)
	}
	if len(bySelection) == 1 {
		c.dropSelection(batch[0].Selection, message)
		return
	}
	for _, selection := range slices.Sorted(maps.Keys(bySelection)) {
		c.sendBatch(ctx, bySelection[selection])
	}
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
	q := &c.queue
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
