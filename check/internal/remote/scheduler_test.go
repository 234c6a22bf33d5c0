package remote

import (
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestWorkersAreBoundedHoweverManyHosts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var started atomic.Int64
		s := newScheduler(100, admitAll)
		for i := range 5000 {
			s.Add(strconv.Itoa(i), 8, func() { started.Add(1); time.Sleep(time.Second) })
		}
		synctest.Wait()
		if started.Load() != 100 {
			t.Errorf("%d tasks started at once", started.Load())
		}
		time.Sleep(50 * time.Second)
		if started.Load() != 5000 {
			t.Errorf("%d tasks ran", started.Load())
		}
	})
}

func TestHostKeepsItsLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var started atomic.Int64
		s := newScheduler(100, admitAll)
		for range 9 {
			s.Add("a", 3, func() { started.Add(1); time.Sleep(time.Second) })
		}
		for _, want := range []int64{3, 6, 9} {
			synctest.Wait()
			if started.Load() != want {
				t.Errorf("%d tasks have started, want %d", started.Load(), want)
			}
			time.Sleep(time.Second)
		}
	})
}

func TestStuckHostsLeaveWorkersForOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stuck := make(chan struct{})
		defer close(stuck)
		s := newScheduler(100, admitAll)
		for i := range 40 * 50 {
			s.Add(strconv.Itoa(i%40), 8, func() { <-stuck })
		}
		synctest.Wait()
		var done atomic.Int64
		for range 30 {
			s.Add("quick", 8, func() { done.Add(1) })
		}
		synctest.Wait()
		if done.Load() != 30 {
			t.Errorf("%d of the quick host's tasks ran", done.Load())
		}
	})
}

func TestHostKeepsItsTurnForATimeSlice(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var order strings.Builder
		var all sync.WaitGroup
		s := newScheduler(1, admitAll)
		for range 5 {
			for _, host := range []string{"a", "b"} {
				all.Add(1)
				s.Add(host, 8, func() {
					defer all.Done()
					order.WriteString(host)
					time.Sleep(timeSlice * 2 / 5)
				})
			}
		}
		all.Wait()
		if order.String() != "aaabbbaabb" {
			t.Errorf("the order is %s", &order)
		}
	})
}
