package health_test

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/linkvet/linkvet/check/internal/network/health"
)

// A network answers tests a moment after they are sent.
type network struct {
	*health.Monitor
	isDown atomic.Bool
	tests  atomic.Int64
}

func (n *network) ask(context.Context, *url.URL) (health.Answer, error) {
	n.tests.Add(1)
	time.Sleep(10 * time.Millisecond)
	if n.isDown.Load() {
		return health.Answer{}, errors.New("no route")
	}
	return health.Answer{Status: http.StatusOK, Body: []byte("User-agent: *")}, nil
}

// use runs one request that has a status, or none, and returns how often it was made.
func (n *network) use(t *testing.T, status int) (tries int) {
	t.Helper()
	err := n.Run(t.Context(), func(period *health.Period) bool {
		tries++
		period.Use()(health.Exchange{URL: &url.URL{Scheme: "https", Host: "a.org"}, Status: status, Verified: status != 0})
		return status != http.StatusOK
	})
	if err != nil {
		t.Fatal(err)
	}
	return tries
}

func newNetwork(t *testing.T) *network {
	t.Helper()
	n := new(network)
	n.Monitor = health.NewMonitor(health.Options{Get: n.ask, Timeout: 15 * time.Second, Waiting: func(time.Time) {}, NewPeriod: func() {}})
	t.Cleanup(n.Close)
	return n
}

func TestGoodRepliesNeedOnlyTheFirstTest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNetwork(t)
		for range 100 {
			n.use(t, http.StatusOK)
			time.Sleep(time.Minute)
		}
		if tests := n.tests.Load(); tests != 1 {
			t.Errorf("%d tests", tests)
		}
	})
}

func TestFailureStandsOnlyIfALaterTestSucceeds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNetwork(t)
		sound := n.use(t, 0)
		n.isDown.Store(true)
		time.AfterFunc(3*time.Second, func() { n.isDown.Store(false) })
		if inABlip := n.use(t, 0); sound != 1 || inABlip != 2 {
			t.Errorf("%d tries on a sound network, and %d in a blip", sound, inABlip)
		}
	})
}

func TestNetworkThatHasWorkedIsWaitedForLonger(t *testing.T) {
	for hasWorked, want := range map[bool]time.Duration{false: 5 * time.Second, true: 30 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			n := newNetwork(t)
			if hasWorked {
				n.use(t, http.StatusOK)
			}
			n.isDown.Store(true)
			start := time.Now()
			n.use(t, 0)
			if took := time.Since(start); took < want || took > want+2*time.Second || n.Condition().Down == nil {
				t.Errorf("it waited %s, and the condition is %+v", took, n.Condition())
			}
		})
	}
}

func TestWaitForASilentNetworkEndsWhenAnnounced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var announced time.Time
		n := new(network)
		n.Monitor = health.NewMonitor(health.Options{
			Get: func(ctx context.Context, page *url.URL) (health.Answer, error) {
				if n.isDown.Load() {
					<-ctx.Done()
				}
				return n.ask(ctx, page)
			},
			Timeout:   2 * time.Minute,
			NewPeriod: func() {},
			Waiting:   func(until time.Time) { announced = until },
		})
		defer n.Close()
		n.use(t, http.StatusOK)
		n.isDown.Store(true)
		n.use(t, 0)
		if late := time.Since(announced); late < 0 || late > time.Second || n.Condition().Down == nil {
			t.Errorf("it ended %s after it should have, and the condition is %+v", late, n.Condition())
		}
	})
}

func TestClosingDuringACheckAnnouncesNoWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := health.NewMonitor(health.Options{
			Get: func(ctx context.Context, _ *url.URL) (health.Answer, error) {
				<-ctx.Done()
				return health.Answer{}, ctx.Err()
			},
			Timeout:   time.Minute,
			NewPeriod: func() {},
			Waiting:   func(time.Time) { t.Error("a wait was announced") },
		})
		period, err := m.Period(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		period.Use()(health.Exchange{URL: &url.URL{Scheme: "https", Host: "a.org"}})
		synctest.Wait()
		m.Close()
	})
}

func TestNoWaitIsAnnouncedAfterAnInterrupt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := new(network)
		n.isDown.Store(true)
		n.Monitor = health.NewMonitor(health.Options{
			Get: n.ask, Timeout: time.Minute, NewPeriod: func() {},
			Waiting: func(time.Time) { t.Error("a wait was announced") },
		})
		defer n.Close()
		ctx, interrupt := context.WithCancel(t.Context())
		err := n.Run(ctx, func(period *health.Period) bool {
			end := period.Use()
			interrupt()
			end(health.Exchange{URL: &url.URL{Scheme: "https", Host: "a.org"}})
			return true
		})
		time.Sleep(time.Minute)
		if !errors.Is(err, context.Canceled) || n.Condition().Down == nil {
			t.Errorf("the error is %v, and the condition %+v", err, n.Condition())
		}
	})
}
