package remote

import (
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"
)

// A scheduler is safe for concurrent use. It has goroutines only while it has tasks.
type scheduler struct {
	// A host's first task needs one of the workers. Each further task also needs
	// one of the extras, which are half as many, so that hosts which are slow or
	// paused cannot take every worker from those that have none yet.
	workers, extras *semaphore.Weighted
	admit           func()

	mu     sync.Mutex
	queues map[string]*queue
	// idle and busy hold the queues that could start a task, in turn: those with
	// none running, and those with fewer than their limit.
	idle, busy  []*queue
	dispatching bool
}

type queue struct {
	host           string
	tasks          []task
	postponed      []task
	running, limit int
	inIdle, inBusy bool
}

// newScheduler returns a scheduler that runs up to workers tasks at once. It calls admit
// before each, which may block while there is no use in starting more.
func newScheduler(workers int, admit func()) *scheduler {
	return &scheduler{
		workers: semaphore.NewWeighted(int64(workers)),
		extras:  semaphore.NewWeighted(int64(workers / 2)),
		admit:   admit,
		queues:  map[string]*queue{},
	}
}

// A task may call freeWorker once it has only to wait, and then no longer counts as running.
type task func(freeWorker func())

// Add queues a task for a host, of whose tasks up to limit run at once.
func (s *scheduler) Add(host string, limit int, task task) {
	s.mu.Lock()
	defer s.mu.Unlock()
	q := s.queueOf(host, limit)
	q.tasks = append(q.tasks, task)
	s.update(q)
}

// Postpone is like Add for a task that waits until its host has no other. Such tasks run last in,
// first out, so that those which were held up by others are not behind the same ones again.
func (s *scheduler) Postpone(host string, limit int, task task) {
	s.mu.Lock()
	defer s.mu.Unlock()
	q := s.queueOf(host, limit)
	q.postponed = append(q.postponed, task)
	s.update(q)
}

// queueOf needs s.mu held.
func (s *scheduler) queueOf(host string, limit int) *queue {
	if s.queues[host] == nil {
		s.queues[host] = &queue{host: host, limit: limit}
	}
	return s.queues[host]
}

// update puts a queue where it belongs after a change. It needs s.mu held.
func (s *scheduler) update(q *queue) {
	if len(q.tasks) == 0 {
		slices.Reverse(q.postponed)
		q.tasks, q.postponed = q.postponed, nil
	}
	switch {
	case len(q.tasks) == 0:
		if q.running == 0 {
			delete(s.queues, q.host)
		}
	case q.running == 0 && !q.inIdle:
		s.idle, q.inIdle = append(s.idle, q), true
	case q.running > 0 && q.running < q.limit && !q.inBusy:
		s.busy, q.inBusy = append(s.busy, q), true
	}
	if !s.dispatching && len(s.idle)+len(s.busy) > 0 {
		s.dispatching = true
		go s.dispatch()
	}
}

func (s *scheduler) dispatch() {
	for {
		s.admit()
		if !s.startNext() {
			return
		}
	}
}

// startNext reports whether it started a task. If not, the dispatching is over until the next change.
func (s *scheduler) startNext() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.workers.TryAcquire(1) {
		s.dispatching = false
		return false
	}
	q := s.nextQueue()
	if q == nil {
		s.workers.Release(1)
		s.dispatching = false
		return false
	}
	task := pop(&q.tasks)
	q.running++
	s.update(q)
	go s.run(q, task)
	return true
}

// nextQueue takes the extra that the queue needs, if it needs one.
func (s *scheduler) nextQueue() *queue {
	if len(s.idle) > 0 {
		q := pop(&s.idle)
		q.inIdle = false
		return q
	}
	for len(s.busy) > 0 && s.extras.TryAcquire(1) {
		q := pop(&s.busy)
		q.inBusy = false
		if len(q.tasks) > 0 && q.running < q.limit {
			return q
		}
		s.extras.Release(1) // It was served from the idle list meanwhile.
	}
	return nil
}

func (s *scheduler) run(q *queue, task task) {
	freeWorker := sync.OnceFunc(func() { s.finish(q) })
	defer freeWorker()
	task(freeWorker)
}

func (s *scheduler) finish(q *queue) {
	s.mu.Lock()
	defer s.mu.Unlock()
	q.running--
	if q.running > 0 {
		s.extras.Release(1)
	}
	s.workers.Release(1)
	s.update(q)
}

func pop[T any](list *[]T) T {
	var zero T
	first := (*list)[0]
	(*list)[0], *list = zero, (*list)[1:]
	return first
}
