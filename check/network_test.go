package check_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/checktest"
	"github.com/linkvet/linkvet/check/internal/github/githubtest"
	"github.com/linkvet/linkvet/extract"
)

const (
	gh   = "https://github.com/"
	tool = gh + "acme/tool"
)

var (
	fine = checktest.Reply(http.StatusNoContent, "")
	// file is not a page, so that no made-up address is tried beside it.
	file      = checktest.Reply(http.StatusOK, "", "Content-Type", "application/pdf")
	withToken = check.Options{Token: githubtest.Token}
)

func TestEachTargetIsCheckedOnce(t *testing.T) {
	n := checktest.Routes{"/": fine}.Network()
	checktest.AssertEqual(t, checktest.Run(t, n, check.Options{},
		slices.Repeat([]string{"https://a.org/x"}, 50)...).Tally(), map[string]int{"ok": 50})
	checktest.AssertEqual(t, len(n.Requests("")), 1)
}

func TestPassingFailuresAreRetried(t *testing.T) {
	for retries, want := range map[int]string{-1: "unverified server-error", 1: "unverified server-error", 0: "ok"} {
		n := checktest.Routes{"/": checktest.AtFirst(2, checktest.Reply(http.StatusBadGateway, ""), fine)}.Network()
		checktest.Expect(t, n, check.Options{Retries: retries}, map[string]string{"https://a.org/": want})
	}
	checktest.Expect(t, checktest.Routes{"a.org/": checktest.AtFirst(1, checktest.Hang, fine)}.Network(),
		check.Options{}, map[string]string{"https://a.org/": "ok"})

	n := checktest.Routes{"/": fine}.Network()
	n.Fail = func(r *http.Request) error {
		if r.URL.Host == "a.org" {
			return syscall.ECONNRESET
		}
		return nil
	}
	checktest.Expect(t, n, check.Options{}, map[string]string{"https://a.org/": "unverified connection-failed"})
	checktest.AssertEqual(t, len(n.Requests("a.org")), 3)
}

func TestRetryAfterPausesTheWholeHost(t *testing.T) {
	for name, value := range map[string]func() string{
		"seconds": func() string { return "30" },
		"date":    func() string { return time.Now().Add(30 * time.Second).UTC().Format(http.TimeFormat) },
	} {
		t.Run(name, func(t *testing.T) {
			limit := func(w http.ResponseWriter, r *http.Request) {
				checktest.Reply(http.StatusTooManyRequests, "", "Retry-After", value())(w, r)
			}
			n := checktest.Routes{"/": checktest.AtFirst(1, limit, fine)}.Network()
			o := checktest.Run(t, n, check.Options{Retries: -1, HostConcurrency: 1},
				checktest.Numbered("https://a.org/%d", 3)...)
			checktest.AssertEqual(t, o.Tally(), map[string]int{"ok": 3})
			sent := n.Requests("")
			checktest.AssertEqual(t, sent[1].At.Sub(sent[0].At), 30*time.Second)
		})
	}
}

func TestWaitsAreLimited(t *testing.T) {
	for _, c := range []struct {
		refusals   int
		wait, want string
	}{{10, "1", "ok"}, {11, "1", "unverified rate-limited"}, {1, "3600", "unverified rate-limited"}} {
		n := checktest.Routes{
			"/": checktest.AtFirst(c.refusals, checktest.Reply(http.StatusTooManyRequests, "", "Retry-After", c.wait), fine),
		}.Network()
		if o := checktest.Expect(t, n, check.Options{Retries: -1},
			map[string]string{"https://a.org/": c.want}); o.Took > time.Minute {
			t.Errorf("it waited %s", o.Took)
		}
	}
}

// stalling sends its headers, and then nothing.
type stalling struct{ sent atomic.Int64 }

func (s *stalling) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.URL.Host != "a.org" {
		return checktest.Routes{}.Network().RoundTrip(r)
	}
	s.sent.Add(1)
	body, writer := io.Pipe()
	context.AfterFunc(r.Context(), func() { writer.CloseWithError(r.Context().Err()) })
	return &http.Response{StatusCode: http.StatusOK, Body: body}, nil
}

func TestHostThatKeepsStallingIsGivenUpOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var host stalling
		links := extract.Read(strings.NewReader(strings.Join(checktest.Numbered("https://a.org/%d", 500), " ")),
			"a.txt", extract.Options{})
		findings, err := check.Links(t.Context(), links, check.Options{Transport: &host})
		if sent := host.sent.Load(); !errors.Is(err, check.ErrUnchecked) || sent > 30 {
			t.Fatalf("%d requests, and the error %v", sent, err)
		}
		checktest.AssertEqual(t, checktest.VerdictOf(findings[499]), "unverified timeout")
	})
}

func TestSlowHostHoldsUpNoOther(t *testing.T) {
	n := checktest.Routes{
		"slow.org/": func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(2 * time.Second)
			fine(w, r)
		},
		"/": fine,
	}.Network()
	links := slices.Concat(checktest.Numbered("https://slow.org/%d", 3000), checktest.Numbered("https://fast%d.org/", 100))
	checktest.AssertEqual(t, checktest.Run(t, n, check.Options{Concurrency: 16}, links...).Tally(),
		map[string]int{"ok": 3100})
	start := n.Requests("")[0].At
	for _, r := range n.Requests("fast") {
		if r.At != start {
			t.Fatalf("%s waited %s", r.Address, r.At.Sub(start))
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
			n := checktest.Routes{"/": checktest.Redirect(http.StatusFound, "/end"), "/end": fine}.Network()
			n.Latency = time.Second
			checktest.Run(t, n, c.opts, checktest.Numbered(c.links, 40)...)
			checktest.AssertEqual(t, n.Peak(), c.peak)
		})
	}
}

func TestInterval(t *testing.T) {
	opts := check.Options{Hosts: map[string]check.Host{"a.org": {Interval: 2 * time.Second}}}
	checktest.AssertEqual(t, checktest.Run(t, checktest.Routes{"/": fine}.Network(), opts,
		checktest.Numbered("https://a.org/%d", 4)...).Took, 6*time.Second)
}

func TestInterruptKeepsWhatIsKnown(t *testing.T) {
	n := githubtest.GitHub{}.Network(checktest.Routes{
		"fast.org/": fine, "slow.org/": checktest.Hang, githubtest.GraphQL: checktest.Hang,
		"paused.org/": checktest.Reply(http.StatusTooManyRequests, "", "Retry-After", "50"),
	})
	o := checktest.RunFor(t, 2*time.Second, n, withToken, "https://fast.org/",
		"https://slow.org/", "https://paused.org/", tool)
	checktest.AssertEqual(t, o.Verdicts(),
		[]string{"ok", "unverified interrupted", "unverified interrupted", "unverified interrupted"})
	if !errors.Is(o.Err, context.Canceled) || o.Took > 3*time.Second {
		t.Errorf("after %s the error is %v", o.Took, o.Err)
	}
}
