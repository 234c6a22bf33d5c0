package api

import (
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const (
	// quietTime without a new question is what makes a short batch leave.
	quietTime = 10 * time.Millisecond
	// A short batch costs as much as a full one. After the first few they are
	// spaced out, so that links that trickle in do not use up the quota.
	shortBatchBurst    = 20
	shortBatchInterval = time.Second
)

// A queue holds the questions that wait for a batch, oldest first.
type queue struct {
	shortBatches *rate.Limiter

	mu      sync.Mutex
	pending []*job
	weight  int // of all pending jobs
	workers int
	size    batchSize
	// failures counts the queries that failed in a row. Too many make GraphQL count as down until downUntil.
	failures  int
	downUntil time.Time
}

func newQueue() queue {
	return queue{shortBatches: rate.NewLimiter(rate.Every(shortBatchInterval), shortBatchBurst), size: newBatchSize()}
}

// A job is a question on its way. Its answers are set, if ever, before done is closed.
type job struct {
	question
	answer     answer
	repository repositoryAnswer
	done       chan struct{}
}

func (j *job) weight() int { return max(j.Weight, 1) }

// submit returns the question's job when it is done.
func (c *Client) submit(ctx context.Context, asked question) *job {
	j := &job{question: asked, done: make(chan struct{})}
	if !c.canAsk(asked) {
		return j
	}
	q := &c.queue
	q.mu.Lock()
	q.pending = append(q.pending, j)
	q.weight += j.weight()
	c.startWorkerIfNeeded(ctx)
	q.mu.Unlock()
	// Even after ctx has ended, a worker finishes every job, and quickly.
	<-j.done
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

// startWorkerIfNeeded expects the caller to hold the queue's lock.
func (c *Client) startWorkerIfNeeded(ctx context.Context) {
	q := &c.queue
	// Until the token has worked, one batch is sent at a time.
	_, hasWorked := c.presentToken()
	hasWorkForAnother := hasWorked && q.workers < Concurrency && q.weight >= q.size.limit
	if q.workers == 0 || hasWorkForAnother {
		q.workers++
		go c.work(ctx)
	}
}

func (c *Client) work(ctx context.Context) {
	for batch := c.nextBatch(ctx); len(batch) > 0; batch = c.nextBatch(ctx) {
		c.sendBatch(ctx, batch)
		for _, j := range batch {
			close(j.done)
		}
	}
}

// nextBatch returns nothing if the worker should end.
func (c *Client) nextBatch(ctx context.Context) []*job {
	q := &c.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	for 0 < q.weight && q.weight < q.size.limit && ctx.Err() == nil {
		before := q.weight
		q.mu.Unlock()
		time.Sleep(quietTime)
		q.mu.Lock()
		if q.weight == before && q.shortBatches.Allow() {
			break
		}
	}
	if len(q.pending) == 0 {
		q.workers--
		return nil
	}
	count, weight := 1, q.pending[0].weight()
	for ; count < len(q.pending) && weight+q.pending[count].weight() <= q.size.limit; count++ {
		weight += q.pending[count].weight()
	}
	batch := slices.Clone(q.pending[:count])
	q.pending = slices.Delete(q.pending, 0, count)
	q.weight -= weight
	c.startWorkerIfNeeded(ctx)
	return batch
}
