package check_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/extract"
)

var fine = reply(http.StatusOK, "")

func TestEachTargetIsCheckedOnce(t *testing.T) {
	n := routes{"/": fine}.network()
	assertEqual(t, run(t, n, check.Options{}, slices.Repeat([]string{"https://a.org/x"}, 50)...).tally(), map[string]int{"ok": 50})
	assertEqual(t, len(n.requests("")), 1)
}

func TestPassingFailuresAreRetried(t *testing.T) {
	for retries, want := range map[int]string{-1: "unverified server-error", 1: "unverified server-error", 0: "ok"} {
		n := routes{"/": atFirst(2, reply(http.StatusBadGateway, ""), fine)}.network()
		expect(t, n, check.Options{Retries: retries}, map[string]string{"https://a.org/": want})
	}
	expect(t, routes{"a.org/": atFirst(1, hang, fine)}.network(), check.Options{}, map[string]string{"https://a.org/": "ok"})

	n := routes{"/": fine}.network()
	n.fail = func(r *http.Request) error {
		if r.URL.Host == "a.org" {
			return syscall.ECONNRESET
		}
		return nil
	}
	expect(t, n, check.Options{}, map[string]string{"https://a.org/": "unverified connection-failed"})
	assertEqual(t, len(n.requests("a.org")), 3)
}

func TestRetryAfterPausesTheWholeHost(t *testing.T) {
	for name, value := range map[string]func() string{
		"seconds": func() string { return "30" },
		"date":    func() string { return time.Now().Add(30 * time.Second).UTC().Format(http.TimeFormat) },
	} {
		t.Run(name, func(t *testing.T) {
			limit := func(w http.ResponseWriter, r *http.Request) {
				reply(http.StatusTooManyRequests, "", "Retry-After", value())(w, r)
			}
			n := routes{"/": atFirst(1, limit, fine)}.network()
			o := run(t, n, check.Options{Retries: -1, HostConcurrency: 1}, numbered("https://a.org/%d", 3)...)
			assertEqual(t, o.tally(), map[string]int{"ok": 3})
			sent := n.requests("")
			assertEqual(t, sent[1].at.Sub(sent[0].at), 30*time.Second)
		})
	}
}

func TestWaitsAreLimited(t *testing.T) {
	for _, c := range []struct {
		refusals   int
		wait, want string
	}{{10, "1", "ok"}, {11, "1", "unverified rate-limited"}, {1, "3600", "unverified rate-limited"}} {
		n := routes{"/": atFirst(c.refusals, reply(http.StatusTooManyRequests, "", "Retry-After", c.wait), fine)}.network()
		if o := expect(t, n, check.Options{Retries: -1}, map[string]string{"https://a.org/": c.want}); o.took > time.Minute {
			t.Errorf("it waited %s", o.took)
		}
	}
}

func TestHostThatKeepsTimingOutIsGivenUpOn(t *testing.T) {
	n := routes{"a.org/": hang}.network()
	assertEqual(t, run(t, n, check.Options{}, numbered("https://a.org/%d", 500)...).tally(), map[string]int{"unverified timeout": 500})
	if sent := len(n.requests("a.org")); sent > 24 {
		t.Errorf("%d requests", sent)
	}
}

// stalling sends its headers, and then nothing.
type stalling struct{ sent atomic.Int64 }

func (s *stalling) RoundTrip(r *http.Request) (*http.Response, error) {
	s.sent.Add(1)
	body, writer := io.Pipe()
	context.AfterFunc(r.Context(), func() { writer.CloseWithError(r.Context().Err()) })
	return &http.Response{StatusCode: http.StatusOK, Body: body}, nil
}

func TestHostThatKeepsStallingIsGivenUpOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var host stalling
		links := extract.Read(strings.NewReader(strings.Join(numbered("https://a.org/%d", 500), " ")), "a.txt", extract.Options{})
		findings, err := check.Links(t.Context(), links, check.Options{Transport: &host})
		if sent := host.sent.Load(); err != nil || sent > 24 {
			t.Fatalf("%d requests, and the error %v", sent, err)
		}
		assertEqual(t, verdictOf(findings[499]), "unverified timeout")
	})
}

func TestHostThatStaysUnavailableIsGivenUpOn(t *testing.T) {
	n := routes{"a.org/": reply(http.StatusServiceUnavailable, "", "Retry-After", "60")}.network()
	n.latency = time.Millisecond
	o := run(t, n, check.Options{}, numbered("https://a.org/%d", 500)...)
	assertEqual(t, o.tally(), map[string]int{"unverified server-error": 500})
	if o.took > 11*time.Minute {
		t.Errorf("it waited %s", o.took)
	}
}

func TestSlowHostHoldsUpNoOther(t *testing.T) {
	n := routes{"slow.org/": func(http.ResponseWriter, *http.Request) { time.Sleep(2 * time.Second) }, "/": fine}.network()
	links := slices.Concat(numbered("https://slow.org/%d", 3000), numbered("https://fast%d.org/", 100))
	assertEqual(t, run(t, n, check.Options{Concurrency: 16}, links...).tally(), map[string]int{"ok": 3100})
	start := n.requests("")[0].at
	for _, r := range n.requests("fast") {
		if r.at != start {
			t.Fatalf("%s waited %s", r.address, r.at.Sub(start))
		}
	}
}

func TestLimitsHoldAcrossRedirects(t *testing.T) {
	for name, c := range map[string]struct {
		opts  check.Options
		links string
		peak  int
	}{
		"in all":   {check.Options{Concurrency: 5}, "https://a%d.org/", 5},
		"per host": {check.Options{HostConcurrency: 3}, "https://a.org/%d", 3},
		"one host": {check.Options{Hosts: map[string]check.Host{"a.org": {Concurrency: 2}}}, "https://a.org/%d", 2},
	} {
		t.Run(name, func(t *testing.T) {
			n := routes{"/": redirect(http.StatusFound, "/end"), "/end": fine}.network()
			n.latency = time.Second
			run(t, n, c.opts, numbered(c.links, 40)...)
			assertEqual(t, n.peak, c.peak)
		})
	}
}

func TestInterval(t *testing.T) {
	opts := check.Options{Hosts: map[string]check.Host{"a.org": {Interval: 2 * time.Second}}}
	assertEqual(t, run(t, routes{"/": fine}.network(), opts, numbered("https://a.org/%d", 4)...).took, 6*time.Second)
}

func noSuchName(r *http.Request) error { return &net.DNSError{Name: r.URL.Host, IsNotFound: true} }

func TestMissingNameNeedsAWorkingResolver(t *testing.T) {
	for reachable, want := range map[string]string{"github.com": "broken no-such-host", "up.org": "unverified dns-failure"} {
		n := routes{"/": fine}.network()
		n.fail = func(r *http.Request) error {
			if r.URL.Host == reachable || r.URL.Host == "up.org" {
				return nil
			}
			time.Sleep(time.Second)
			return noSuchName(r)
		}
		if o := expect(t, n, check.Options{}, map[string]string{"https://gone.org/": want, "https://up.org/": "ok"}); o.err != nil {
			t.Error(o.err)
		}
	}
}

func TestNoNetworkIsToldWithinSeconds(t *testing.T) {
	for name, fail := range map[string]func(*http.Request) error{
		"no names":       noSuchName,
		"no route":       func(*http.Request) error { return syscall.ENETUNREACH },
		"packets vanish": func(r *http.Request) error { <-r.Context().Done(); return r.Context().Err() },
	} {
		for _, token := range []string{"", goodToken} {
			t.Run(fmt.Sprint(name, ",token=", token != ""), func(t *testing.T) {
				links := slices.Concat(numbered("https://a.org/%d", 300), numbered(gh+"many/r%d", 300))
				o := run(t, &network{Handler: fine, fail: fail}, check.Options{Token: token}, links...)
				assertEqual(t, o.tally(), map[string]int{"unverified no-network": 600})
				if !errors.Is(o.err, check.ErrNoNetwork) || o.took > 10*time.Second || len(o.warnings) > 0 {
					t.Errorf("after %s the error is %v, with the warnings %q", o.took, o.err, o.warnings)
				}
			})
		}
	}
}

func TestInterruptKeepsWhatIsKnown(t *testing.T) {
	n := fakeGitHub{}.network(routes{"fast.org/": fine, "slow.org/": hang, graphQL: hang, "paused.org/": reply(http.StatusTooManyRequests, "", "Retry-After", "50")})
	o := runFor(t, 2*time.Second, n, withToken, "https://fast.org/", "https://slow.org/", "https://paused.org/", tool)
	assertEqual(t, o.verdicts(), []string{"ok", "unverified interrupted", "unverified interrupted", "unverified interrupted"})
	if !errors.Is(o.err, context.Canceled) || o.took > 3*time.Second {
		t.Errorf("after %s the error is %v", o.took, o.err)
	}
}
