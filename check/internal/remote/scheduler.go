package remote

import (
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

// timeSlice is how long a queue goes ahead of those that wait for their turn. Its tasks then
// follow each other on one connection, which the pool would close during a round of all the queues.
const timeSlice = 15 * time.Second

// A scheduler runs tasks from a queue for each host, round-robin.
// It is safe for concurrent use, and has goroutines only while it has tasks.
type scheduler struct {
	// A queue's first task needs one of the workers. Each further task also needs
	// one of the extras, which are half as many, so that hosts which are slow or
	// paused cannot take every worker from those that have none yet.
	workers, extras *semaphore.Weighted
	admit           admitFunc

	mu     sync.Mutex
	queues map[string]*queue
	// These hold the queues that could start a task, in order of priority: those that have none running
	// and are within their time slice, the others that have none running, and those that are below their limit.
	current, idle, busy []*queue
	isDispatching       bool
}

type queue struct {
	name             string
	tasks, postponed []func()
	running, limit   int
	sliceEnds        time.Time
	// isReady means that the queue is in the scheduler's current or idle list, and inBusy in its busy list.
	isReady, inBusy bool
}

// An admitFunc may block while there is no use in starting another task. release is called
// only once that task's goroutine runs, so that no more are started than were admitted.
type admitFunc func() (release func())

func admitAll() (release func()) { return func() {} }

// newScheduler returns a scheduler that runs up to workers tasks at once.
func newScheduler(workers int, admit admitFunc) *scheduler {
	return &scheduler{
		workers: semaphore.NewWeighted(int64(workers)),
		extras:  semaphore.NewWeighted(int64(workers / 2)),
		admit:   admit,
		queues:  map[string]*queue{},
	}
}

// Add puts a task in the named queue, of whose tasks up to limit run at once.
func (s *scheduler) Add(name string, limit int, task func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	q := s.queueOf(name, limit)
	q.tasks = append(q.tasks, task)
	s.update(q)
}

// Postpone is like Add for a task that waits until its queue's others have ended. Such tasks run last in,
// first out, so that those which were held up by others are not behind the same ones again.
func (s *scheduler) Postpone(name string, limit int, task func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	q := s.queueOf(name, limit)
	q.postponed = append(q.postponed, task)
	s.update(q)
}

// queueOf needs s.mu held.
func (s *scheduler) queueOf(name string, limit int) *queue {
	if s.queues[name] == nil {
		s.queues[name] = &queue{name: name, limit: limit}
	}
	return s.queues[name]
}

// update puts a queue where it belongs after a change. It needs s.mu held.
func (s *scheduler) update(q *queue) {
	if len(q.tasks) == 0 && q.running == 0 {
		slices.Reverse(q.postponed)
		q.tasks = q.postponed
		q.postponed = nil
	}
	switch {
	case len(q.tasks) == 0:
		if q.running == 0 {
			delete(s.queues, q.name)
		}
	case q.running == 0 && !q.isReady:
		q.isReady = true
		if time.Now().Before(q.sliceEnds) {
			s.current = append(s.current, q)
		} else {
			s.idle = append(s.idle, q)
		}
	case q.running > 0 && q.running < q.limit && !q.inBusy:
		q.inBusy = true
		s.busy = append(s.busy, q)
	}
	if !s.isDispatching && len(s.current)+len(s.idle)+len(s.busy) > 0 {
		s.isDispatching = true
		go s.dispatch()
	}
}

func (s *scheduler) dispatch() {
	for {
		release := s.admit()
		q, task := s.nextTask()
		if q == nil {
			release()
			return
		}
		go func() {
			defer s.finish(q)
			release()
			task()
		}()
	}
}

// nextTask counts the task as running. If there is none, the dispatching is over until the next change.
func (s *scheduler) nextTask() (*queue, func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.workers.TryAcquire(1) {
		s.isDispatching = false
		return nil, nil
	}
	q := s.nextQueue()
	if q == nil {
		s.workers.Release(1)
		s.isDispatching = false
		return nil, nil
	}
	task := pop(&q.tasks)
	q.running++
	s.update(q)
	return q, task
}

// nextQueue acquires the extra that the queue needs, if it needs one.
func (s *scheduler) nextQueue() *queue {
	if last := len(s.current) - 1; last >= 0 {
		q := s.current[last] // The latest is the likeliest to still have its connection.
		s.current = slices.Delete(s.current, last, last+1)
		q.isReady = false
		return q
	}
	if len(s.idle) > 0 {
		q := pop(&s.idle)
		q.isReady = false
		q.sliceEnds = time.Now().Add(timeSlice)
		return q
	}
	for len(s.busy) > 0 && s.extras.TryAcquire(1) {
		q := pop(&s.busy)
		q.inBusy = false
		if len(q.tasks) > 0 && q.running < q.limit {
			return q
		}
		s.extras.Release(1) // It was served from another list meanwhile.
	}
	return nil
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
	first := (*list)[0]
	clear((*list)[:1]) // The array must not keep it alive.
	*list = (*list)[1:]
	return first
}
