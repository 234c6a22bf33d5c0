package platform

import (
	"context"
	"sync"
	"time"

	"github.com/linkvet/linkvet/check/verdict"
)

// gatherFor is how long a batch that is not full waits for more links.
const gatherFor = 200 * time.Millisecond

// A batcher joins the questions about one group into requests. The caller that
// opens a batch sends it, so a batcher needs no goroutine of its own.
type batcher struct {
	platform platform
	session  *session
	// turn lets one batch go at a time, so that each heeds the pause that the last was told of.
	turn chan struct{}

	mu   sync.Mutex
	open map[string]*batch
}

type batch struct {
	ids        []string
	verdicts   []verdict.Verdict
	full, done chan struct{}
}

func newBatcher(p platform, s *session) *batcher {
	return &batcher{platform: p, session: s, turn: make(chan struct{}, 1), open: map[string]*batch{}}
}

func (b *batcher) ask(ctx context.Context, named subject) verdict.Verdict {
	if b.platform.api().BatchSize == 1 {
		return b.platform.lookUp(ctx, b.session, named.group, []string{named.id})[0]
	}
	joined, index := b.join(named)
	if index == 0 {
		b.send(ctx, named.group, joined)
	}
	<-joined.done
	return joined.verdicts[index]
}

func (b *batcher) join(named subject) (joined *batch, index int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	joined = b.open[named.group]
	if joined == nil {
		joined = &batch{full: make(chan struct{}), done: make(chan struct{})}
		b.open[named.group] = joined
	}
	joined.ids = append(joined.ids, named.id)
	if len(joined.ids) == b.platform.api().BatchSize {
		delete(b.open, named.group)
		close(joined.full)
	}
	return joined, len(joined.ids) - 1
}

func (b *batcher) send(ctx context.Context, group string, own *batch) {
	defer close(own.done)
	select {
	case <-own.full:
	case <-time.After(gatherFor):
	case <-ctx.Done():
	}
	b.turn <- struct{}{}
	defer func() { <-b.turn }()

	b.mu.Lock()
	if b.open[group] == own {
		delete(b.open, group)
	}
	b.mu.Unlock()
	own.verdicts = b.platform.lookUp(ctx, b.session, group, own.ids)
}
