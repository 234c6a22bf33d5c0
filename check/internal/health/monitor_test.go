package health_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/linkvet/linkvet/check/internal/health"
)

// A network answers probes a moment after they are sent.
type network struct {
	*health.Monitor
	isDown atomic.Bool
	probes atomic.Int64
}

func (n *network) probe(context.Context) (condition health.Condition) {
	n.probes.Add(1)
	if time.Sleep(10 * time.Millisecond); n.isDown.Load() {
		condition.Down = errors.New("no route")
	}
	return condition
}

// fails uses the network without success, and reports whether that failure stands.
func (n *network) fails(t *testing.T) (stands bool) {
	t.Helper()
	period, err := n.Period(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	n.Use()
	n.Doubt()
	return period.Await(t.Context(), n.Mark())
}

func newNetwork(t *testing.T) *network {
	t.Helper()
	n := new(network)
	n.Monitor = health.NewMonitor(n.probe, func(time.Time) {})
	t.Cleanup(n.Close)
	return n
}

func TestOnlyAUseBringsAProbe(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNetwork(t)
		time.Sleep(time.Hour)
		n.Use()
		if time.Sleep(time.Hour); n.probes.Load() != 1 {
			t.Errorf("%d probes for one use", n.probes.Load())
		}
	})
}

func TestFailureStandsOnlyIfALaterProbeSucceeds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNetwork(t)
		if !n.fails(t) {
			t.Error("a failure on a sound network does not stand")
		}
		if n.isDown.Store(true); n.fails(t) {
			t.Error("an earlier probe has vouched for a failure")
		}
		if n.isDown.Store(false); !n.fails(t) || n.Condition().Down != nil {
			t.Errorf("after the recovery the condition is %+v", n.Condition())
		}
	})
}

func TestNetworkThatHasWorkedIsWaitedForLonger(t *testing.T) {
	for hasWorked, want := range map[bool]time.Duration{false: 5 * time.Second, true: 30 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			n := newNetwork(t)
			if hasWorked {
				n.fails(t)
			}
			n.isDown.Store(true)
			n.fails(t)
			start := time.Now()
			// Once the network is given up on, nothing is sent, so there is nothing to confirm.
			if stands := n.fails(t); !stands || n.Condition().Down == nil || time.Since(start).Truncate(time.Second) != want {
				t.Errorf("after %s the condition is %+v, want it down after %s", time.Since(start), n.Condition(), want)
			}
			if n.Retry(); n.Condition().Down != nil {
				t.Error("the network has no new chance")
			}
		})
	}
}
