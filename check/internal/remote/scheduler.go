package remote

import (
	"cmp"
	"container/list"
	"slices"
	"sync"
	"time"
)

// timeSlice is how long a queue goes ahead of those that wait for their turn. Its tasks then
// follow each other on one connection, which the pool would close during a round of all the queues.
const timeSlice = 15 * time.Second

// A scheduler runs tasks from a queue for each host, round-robin.
// It is safe for concurrent use, and has goroutines only while it has tasks.
type scheduler struct {
	workers int
	admit   admitFunc

	mu     sync.Mutex
	queues map[string]*queue
	// extras counts the running tasks beyond the first of each queue. They may have only half of
	// the workers, so that hosts which are slow or paused leave some for those that have none yet.
	running, extras int
	// These hold the queues that could start a task. Those that have none running go first.
	idle, busy    list.List
	isDispatching bool
}

type queue struct {
	name             string
	tasks, postponed []func()
	running, limit   int
	sliceEnds        time.Time // zero until its turn comes
	// waitsIn is the scheduler's idle or busy list, or nil.
	waitsIn *list.List
	place   *list.Element
}

// An admitFunc may block while there is no use in starting another task. release is called
// only once that task's goroutine runs, so that no more are started than were admitted.
type admitFunc func() (release func())

func admitAll() (release func()) { return func() {} }

// newScheduler returns a scheduler that runs up to workers tasks at once.
func newScheduler(workers int, admit admitFunc) *scheduler {
	return &scheduler{workers: workers, admit: admit, queues: map[string]*queue{}}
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
	case len(q.tasks) == 0 && q.running == 0:
		delete(s.queues, q.name)
	case len(q.tasks) == 0 || q.running == q.limit:
	case q.running > 0:
		q.waitIn(&s.busy)
	case time.Now().Before(q.sliceEnds):
		q.waitIn(&s.idle)
		s.idle.MoveToFront(q.place) // The latest is the likeliest to still have its connection.
	default:
		q.waitIn(&s.idle)
		q.sliceEnds = time.Time{}
	}
	if !s.isDispatching && s.idle.Len()+s.busy.Len() > 0 {
		s.isDispatching = true
		go s.dispatch()
	}
}

// waitIn moves the queue to the end of a list, unless it is in that one already.
func (q *queue) waitIn(waiting *list.List) {
	if q.waitsIn == waiting {
		return
	}
	if q.waitsIn != nil {
		q.waitsIn.Remove(q.place)
	}
	q.waitsIn = waiting
	q.place = waiting.PushBack(q)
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
	waiting := &s.idle
	if waiting.Len() == 0 && s.extras < s.workers/2 {
		waiting = &s.busy
	}
	if waiting.Len() == 0 || s.running == s.workers {
		s.isDispatching = false
		return nil, nil
	}
	q, _ := waiting.Remove(waiting.Front()).(*queue)
	q.waitsIn = nil
	q.sliceEnds = cmp.Or(q.sliceEnds, time.Now().Add(timeSlice))
	task := q.tasks[0]
	q.tasks[0] = nil // The array must not keep it alive.
	q.tasks = q.tasks[1:]
	s.extras += min(q.running, 1)
	s.running++
	q.running++
	s.update(q)
	return q, task
}

func (s *scheduler) finish(q *queue) {
	s.mu.Lock()
	defer s.mu.Unlock()
	q.running--
	s.running--
	s.extras -= min(q.running, 1)
	s.update(q)
}
