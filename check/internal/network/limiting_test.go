package network

import (
	"net/http"
	"net/url"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/linkvet/linkvet/check/verdict"
)

// pausing refuses every request, after a second, and asks for a minute.
type pausing struct{}

func (pausing) RoundTrip(*http.Request) (*http.Response, error) {
	time.Sleep(time.Second)
	return &http.Response{
		StatusCode: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"60"}}, Body: http.NoBody,
	}, nil
}

func TestNoWaitLeavesTheQueueWhenItsHostIsPaused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newClient(Options{Transport: pausing{}, Timeout: time.Minute, Policy: Policy{MaxWait: time.Minute}})
		defer c.Close()
		u, start := &url.URL{Scheme: "https", Host: "a.internal"}, time.Now()
		var patient sync.WaitGroup
		defer patient.Wait()
		patient.Go(func() { _, _ = c.Do(t.Context(), Request{URL: u}) })
		synctest.Wait()
		for range 2 { // The first is in the queue when the pause begins, and the second comes during it.
			if _, err := c.Do(t.Context(), Request{URL: u, NoWait: true}); Explain(err).Reason != verdict.RateLimited ||
				time.Since(start) != time.Second {
				t.Errorf("after %s the error is %v", time.Since(start), err)
			}
		}
	})
}
