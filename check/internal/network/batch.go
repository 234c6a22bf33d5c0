package network

import (
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// A short batch costs as much of a quota as a full one. After the first few they are
// spaced out, so that links that trickle in do not use it up.
const (
	shortBatchBurst    = 20
	shortBatchInterval = time.Second
)

// BatchOptions configure a Batcher. All must be set.
type BatchOptions[T any] struct {
	// Send makes the request for a batch, and stores each answer in its item. Once ctx has ended it must return quickly.
	Send func(ctx context.Context, batch []T)
	// Weight returns how much of a batch an item takes.
	Weight func(T) int
	// Limits returns the weight that a batch may have now, and how many may be in flight.
	Limits func() (weight, concurrency int)
	// Linger is how long a batch that is not full waits for another item.
	Linger time.Duration
}

// A Batcher joins the items of concurrent callers into batches, oldest first. All its
// calls must share one context, because one caller's batch carries the items of others.
type Batcher[T any] struct {
	opts         BatchOptions[T]
	shortBatches *rate.Limiter

	mu      sync.Mutex
	pending []batchEntry[T]
	weight  int // of all that is pending
	workers int
}

type batchEntry[T any] struct {
	item T
	done chan struct{}
}

// NewBatcher returns a Batcher, which has goroutines only while it has items.
func NewBatcher[T any](opts BatchOptions[T]) *Batcher[T] {
	return &Batcher[T]{opts: opts, shortBatches: rate.NewLimiter(rate.Every(shortBatchInterval), shortBatchBurst)}
}

// Do returns when the batch with the item has been sent.
func (b *Batcher[T]) Do(ctx context.Context, item T) {
	done := make(chan struct{})
	b.mu.Lock()
	b.pending = append(b.pending, batchEntry[T]{item, done})
	b.weight += b.opts.Weight(item)
	b.startWorkerIfNeeded(ctx)
	b.mu.Unlock()
	<-done
}

// startWorkerIfNeeded needs b.mu held.
func (b *Batcher[T]) startWorkerIfNeeded(ctx context.Context) {
	limit, concurrency := b.opts.Limits()
	canSendAnother := b.workers < concurrency && b.weight >= limit
	if b.workers == 0 || canSendAnother {
		b.workers++
		go b.work(ctx)
	}
}

func (b *Batcher[T]) work(ctx context.Context) {
	for entries := b.nextBatch(ctx); len(entries) > 0; entries = b.nextBatch(ctx) {
		batch := make([]T, len(entries))
		for i, e := range entries {
			batch[i] = e.item
		}
		b.opts.Send(ctx, batch)
		for _, e := range entries {
			close(e.done)
		}
	}
}

// nextBatch returns nothing if the worker should end.
func (b *Batcher[T]) nextBatch(ctx context.Context) []batchEntry[T] {
	b.mu.Lock()
	defer b.mu.Unlock()
	limit, _ := b.opts.Limits()
	for 0 < b.weight && b.weight < limit && ctx.Err() == nil {
		before := b.weight
		b.mu.Unlock()
		_ = Sleep(ctx, b.opts.Linger) // The loop ends with the context.
		b.mu.Lock()
		limit, _ = b.opts.Limits()
		if b.weight == before && b.shortBatches.Allow() {
			break
		}
	}
	if len(b.pending) == 0 {
		b.workers--
		return nil
	}
	var batch []batchEntry[T]
	weight := 0
	for _, e := range b.pending {
		next := b.opts.Weight(e.item)
		if len(batch) > 0 && weight+next > limit {
			break
		}
		batch = append(batch, e)
		weight += next
	}
	b.pending = slices.Delete(b.pending, 0, len(batch))
	b.weight -= weight
	b.startWorkerIfNeeded(ctx)
	return batch
}
