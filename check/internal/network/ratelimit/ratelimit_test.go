package ratelimit_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/time/rate"

	"github.com/linkvet/linkvet/check/internal/network/ratelimit"
	"github.com/linkvet/linkvet/check/verdict"
)

const concurrency = 4

var policy = ratelimit.Policy{MaxWait: time.Minute}

func serve() ratelimit.Reply { return ratelimit.Reply{Status: http.StatusOK} }

func hang() ratelimit.Reply {
	time.Sleep(time.Second)
	return ratelimit.Reply{Failure: new(verdict.For(verdict.Timeout, "no answer")), Took: time.Second}
}

func refuse(wait time.Duration) func() ratelimit.Reply {
	return func() ratelimit.Reply {
		return ratelimit.Reply{
			Status: http.StatusTooManyRequests, Failure: new(verdict.For(verdict.RateLimited, "429")), RetryAfter: wait,
		}
	}
}

// A client sends requests to one host, where /files is a scope.
type client struct {
	t       *testing.T
	limiter *ratelimit.Limiter
}

func withClient(t *testing.T, test func(client)) {
	t.Helper()
	limits := ratelimit.Limits{Concurrency: concurrency, ScopeOf: func(path string) string {
		if strings.HasPrefix(path, "/files/") {
			return "files"
		}
		return ""
	}}
	synctest.Test(t, func(t *testing.T) {
		test(client{t, ratelimit.New(ratelimit.Options{
			Limits: func(string) ratelimit.Limits { return limits }, Concurrency: 100,
			Policy: policy,
		})})
	})
}

// get reports whether the request was sent.
func (c client) get(path string, answer func() ratelimit.Reply) bool {
	err := c.limiter.Do(c.t.Context(), ratelimit.Request{URL: &url.URL{Host: "a.org", Path: path}}, answer)
	if _, rejected := errors.AsType[*ratelimit.RejectedError](err); err != nil && !rejected {
		c.t.Error(err)
	}
	return err == nil
}

// getMany asks for numbered pages of a folder in turn, and returns the numbers of those that were sent.
func (c client) getMany(folder string, count int, answer func() ratelimit.Reply) (sent []int) {
	for i := range count {
		if c.get(fmt.Sprint(folder, i), answer) {
			sent = append(sent, i)
		}
	}
	return sent
}

func (c client) assertTakes(want time.Duration, do func()) {
	c.t.Helper()
	start := time.Now()
	do()
	if took := time.Since(start); took != want {
		c.t.Errorf("it took %s, want %s", took, want)
	}
}

func TestBreakerCountsAddressesAndNotAttempts(t *testing.T) {
	withClient(t, func(c client) {
		for range 10 {
			if sent := c.getMany("/posts/", concurrency, hang); len(sent) < concurrency {
				t.Fatalf("only %v were sent", sent)
			}
		}
	})
}

func TestOpenBreakerSendsEverFewerTrials(t *testing.T) {
	withClient(t, func(c client) {
		want := []int{0, 1, 2, 3, 4, 5, 6, 7, 12, 21, 38, 71}
		if sent := c.getMany("/posts/", 100, hang); !slices.Equal(sent, want) {
			t.Errorf("%v were sent, want %v", sent, want)
		}
	})
}

func TestBreakerClosesOnAnyAnswer(t *testing.T) {
	for name, c := range map[string]struct {
		pause  time.Duration
		folder string
	}{
		"after a pause":      {time.Minute, "/posts/"},
		"in another section": {0, "/docs/"},
	} {
		withClient(t, func(client client) {
			client.getMany("/posts/", 100, hang)
			time.Sleep(c.pause)
			if sent := client.getMany(c.folder, 10, serve); len(sent) < 10 {
				t.Errorf("%s, only %v were sent", name, sent)
			}
		})
	}
}

func TestIdleHostIsForgotten(t *testing.T) {
	withClient(t, func(c client) {
		c.getMany("/posts/", 2, refuse(0))
		time.Sleep(time.Hour)
		c.assertTakes(0, func() { c.getMany("/posts/", 10, serve) })
	})
}

func TestRetryAfterIsWaitedOutWithinMaxWait(t *testing.T) {
	for wait, want := range map[time.Duration]time.Duration{
		30 * time.Second: 90 * time.Second, time.Minute: time.Minute, time.Hour: 0,
	} {
		withClient(t, func(c client) {
			c.assertTakes(want, func() { c.get("/", refuse(wait)) })
		})
	}
}

func TestPausedScopeLeavesItsHostGoing(t *testing.T) {
	withClient(t, func(c client) {
		var files sync.WaitGroup
		for i := range 2 * concurrency {
			files.Go(func() { c.get(fmt.Sprint("/files/", i), refuse(time.Minute)) })
		}
		synctest.Wait()
		c.assertTakes(0, func() { c.getMany("/posts/", 10, serve) })
		files.Wait()
	})
}

func TestSectionThatAloneIsRefusedBecomesAScope(t *testing.T) {
	withClient(t, func(c client) {
		c.get("/search/1", refuse(time.Hour))
		c.get("/posts/1", serve)
		var search sync.WaitGroup
		search.Go(func() { c.get("/search/2", refuse(time.Minute)) })
		synctest.Wait()
		c.assertTakes(0, func() { c.get("/posts/2", serve) })
		search.Wait()
	})
}

func TestScopesShareTheirHostsConcurrency(t *testing.T) {
	withClient(t, func(c client) {
		slowly := func() ratelimit.Reply {
			time.Sleep(time.Second)
			return serve()
		}
		c.assertTakes(2*time.Second, func() {
			var all sync.WaitGroup
			for range concurrency {
				all.Go(func() { c.get("/files/1", slowly) })
				all.Go(func() { c.get("/posts/1", slowly) })
			}
			all.Wait()
		})
	})
}

func TestQuotaIsWaitedForOnlyIfItComesBackSoon(t *testing.T) {
	for wait, want := range map[time.Duration]error{time.Minute: nil, time.Hour: ratelimit.ErrQuotaSpent} {
		withClient(t, func(c client) {
			request := ratelimit.Request{
				URL: &url.URL{Host: "a.org"}, Quota: c.limiter.NewQuota(ratelimit.QuotaOptions{Concurrency: 1}),
			}
			comesBack := time.Now().Add(wait)
			err := c.limiter.Do(c.t.Context(), request, func() ratelimit.Reply {
				return ratelimit.Reply{Status: http.StatusOK, OverQuota: ratelimit.OverQuota{Wait: max(time.Until(comesBack), 0)}}
			})
			if !errors.Is(err, want) {
				t.Errorf("with a wait of %s the error is %v", wait, err)
			}
		})
	}
}

func TestRateIsLearnedFromRefusals(t *testing.T) {
	withClient(t, func(c client) {
		const requests, interval = 200, 100 * time.Millisecond
		server := rate.NewLimiter(rate.Every(interval), 1)
		served, refused := 0, 0
		start := time.Now()
		c.getMany("/posts/", requests, func() ratelimit.Reply {
			if !server.Allow() {
				refused++
				return refuse(0)()
			}
			served++
			return serve()
		})
		if took := time.Since(start); served != requests || refused > requests/10 || took > requests*interval*3/2 {
			t.Errorf("%d were served and %d refused in %s", served, refused, took)
		}
	})
}

func TestQuotaKeepsToItsLimitForEachMinute(t *testing.T) {
	withClient(t, func(c client) {
		quota := c.limiter.NewQuota(ratelimit.QuotaOptions{Concurrency: 1, PerMinute: ratelimit.Usage{Requests: 10}})
		c.assertTakes(2*time.Minute, func() {
			for range 30 {
				if err := c.limiter.Do(c.t.Context(), ratelimit.Request{URL: &url.URL{Host: "a.org"}, Quota: quota}, serve); err != nil {
					t.Error(err)
				}
			}
		})
	})
}
