package check

import (
	"context"
	"sync"
)

// lanes give each host a queue and workers of its own. A host's backlog then
// costs no goroutines, and never stands in front of another host's links.
type lanes struct {
	group  sync.WaitGroup
	mu     sync.Mutex
	byName map[string]*lane
}

type lane struct {
	queue   []func()
	workers int
}

// add queues a task, to be run by one of at most workers goroutines unless ctx ends first.
func (l *lanes) add(ctx context.Context, name string, workers int, task func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byName == nil {
		l.byName = map[string]*lane{}
	}
	own := l.byName[name]
	if own == nil {
		own = &lane{}
		l.byName[name] = own
	}
	own.queue = append(own.queue, task)
	if own.workers < workers {
		own.workers++
		l.group.Go(func() {
			for task := l.next(own); task != nil && ctx.Err() == nil; task = l.next(own) {
				task()
			}
		})
	}
}

// next returns nil, and counts the worker out, if the lane is empty.
func (l *lanes) next(own *lane) func() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(own.queue) == 0 {
		own.workers--
		return nil
	}
	task := own.queue[0]
	own.queue[0], own.queue = nil, own.queue[1:]
	return task
}

func (l *lanes) wait() { l.group.Wait() }
