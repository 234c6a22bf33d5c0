package api

import (
	"context"
	"sync"
	"time"

	"github.com/linkvet/linkvet/check/internal/network"
)

// linger is how long a short batch waits for another question.
const linger = 10 * time.Millisecond

// A queue holds the questions that wait for a batch, and what has been learned of GraphQL's state.
type queue struct {
	*network.Batcher[*job]

	mu   sync.Mutex
	size batchSize
	// failures counts the queries that failed in a row. Too many make GraphQL count as down until downUntil.
	failures  int
	downUntil time.Time
}

func (c *Client) newQueue() *queue {
	return &queue{
		size: newBatchSize(),
		Batcher: network.NewBatcher(network.BatchOptions[*job]{
			Send: c.sendBatch, Weight: (*job).weight, Limits: c.batchLimits, Linger: linger,
		}),
	}
}

// batchLimits allows one batch at a time until the token has worked.
func (c *Client) batchLimits() (weight, concurrency int) {
	concurrency = 1
	if _, hasWorked := c.presentToken(); hasWorked {
		concurrency = Concurrency
	}
	c.queue.mu.Lock()
	defer c.queue.mu.Unlock()
	return c.queue.size.limit, concurrency
}

// A job is a question on its way. Its answers stay unset if GitHub gives none.
type job struct {
	question
	answer     answer
	repository repositoryAnswer
}

func (j *job) weight() int { return max(j.Weight, 1) }

// submit returns the question's job when it is done.
func (c *Client) submit(ctx context.Context, asked question) *job {
	j := &job{question: asked}
	if c.canAsk(asked) {
		c.queue.Do(ctx, j)
	}
	return j
}

// canAsk reports whether GraphQL can be asked a question, if need be after a wait.
func (c *Client) canAsk(q question) bool {
	if !c.HasTokenFor(q.repo) || !c.isInScope(q.Selection) || c.HasStopped() {
		return false
	}
	if c.graphQuota.isOut() {
		c.stopOrGoOn()
		return false
	}
	c.queue.mu.Lock()
	defer c.queue.mu.Unlock()
	return !time.Now().Before(c.queue.downUntil)
}
