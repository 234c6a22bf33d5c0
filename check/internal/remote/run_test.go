package remote_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"slices"
	"sync"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/checktest"
	"github.com/linkvet/linkvet/check/internal/github/githubtest"
	"github.com/linkvet/linkvet/extract"
)

// file is not a page, so that no made-up address is tried beside it.
var file = checktest.Reply(http.StatusOK, "", "Content-Type", "application/pdf")

// An outage gives the error of a request during it.
type outage func(*http.Request) error

func stall(r *http.Request) error {
	<-r.Context().Done()
	return r.Context().Err()
}

func reset(*http.Request) error { return syscall.ECONNRESET }

// on makes a host fail for a while, from a second after the first request. No host means all of them.
func (o outage) on(n *checktest.Network, host string, while time.Duration) *checktest.Network {
	start := sync.OnceValue(time.Now)
	n.Latency = 100 * time.Millisecond
	n.Fail = func(r *http.Request) error {
		elapsed := time.Since(start()) - time.Second
		if (host == "" || r.URL.Host == host) && elapsed >= 0 && elapsed < while {
			return o(r)
		}
		return nil
	}
	return n
}

func linksTo(addresses []string, gap time.Duration) iter.Seq2[extract.Link, error] {
	return func(yield func(extract.Link, error) bool) {
		for _, address := range addresses {
			if !yield(extract.NewLink(address), nil) {
				return
			}
			time.Sleep(gap)
		}
	}
}

func TestOutageCostsOnlyTheLinksThatWereUnderWay(t *testing.T) {
	for _, c := range []struct {
		outage outage
		while  time.Duration
	}{{stall, 35 * time.Second}, {stall, 2 * time.Minute}, {reset, 5 * time.Second}, {reset, 40 * time.Second}} {
		n := c.outage.on(checktest.Routes{"/": file}.Network(), "a.org", c.while)
		o := checktest.Run(t, n, check.Options{}, checktest.Numbered("https://a.org/posts/%d", 2000)...)
		if lost := 2000 - o.Tally()["ok"]; lost > check.DefaultHostConcurrency {
			t.Errorf("an outage of %s cost %d links", c.while, lost)
		}
	}
}

func TestHangingPagesCostNoOthers(t *testing.T) {
	for name, hangs := range map[string]func(int) bool{
		"far apart":    func(i int) bool { return i%100 == 0 },
		"40 in a row":  func(i int) bool { return i >= 100 && i < 140 },
		"300 in a row": func(i int) bool { return i >= 100 && i < 400 },
	} {
		routes, healthy := checktest.Routes{"/": file}, 2000
		for i := range 2000 {
			if hangs(i) {
				routes[fmt.Sprint("/posts/", i)] = checktest.Hang
				healthy--
			}
		}
		o := checktest.Run(t, routes.Network(), check.Options{}, checktest.Numbered("https://a.org/posts/%d", 2000)...)
		if ok := o.Tally()["ok"]; ok != healthy {
			t.Errorf("%s: %d of %d healthy pages are ok", name, ok, healthy)
		}
	}
}

func TestDeadHostGivesEveryLinkTheSameVerdict(t *testing.T) {
	for _, answer := range []http.HandlerFunc{checktest.Hang, checktest.Reply(http.StatusTooManyRequests, "")} {
		n := checktest.Routes{"/": answer}.Network()
		o := checktest.Run(t, n, check.Options{}, checktest.Numbered("https://a.org/%d", 5000)...)
		for _, f := range o.Findings {
			if first := o.Findings[0]; f.Detail != first.Detail {
				t.Fatalf("%q differs from %q", f.Detail, first.Detail)
			}
		}
		if sent := len(n.Requests("a.org")); sent > 50 || o.Took > 4*time.Minute {
			t.Errorf("%d requests in %s", sent, o.Took)
		}
	}
}

func TestStalledAPIIsAskedAgain(t *testing.T) {
	for _, while := range []time.Duration{35 * time.Second, 3 * time.Minute} {
		n := outage(stall).on(githubtest.GitHub{}.Network(nil), "api.github.com", while)
		links := slices.Concat(checktest.Numbered("https://github.com/many/r%d/issues/1", 4000),
			checktest.Numbered("https://github.com/many/r%d/issues/99", 1000))
		o := checktest.Run(t, n, check.Options{Token: githubtest.Token}, links...)
		checktest.AssertEqual(t, o.Tally(), map[string]int{"ok": 4000, "broken missing-issue": 1000})
	}
}

func TestNetworkThatWasGivenUpOnIsTriedAgain(t *testing.T) {
	n := outage(reset).on(checktest.Routes{
		"/": file, "github.com/robots.txt": checktest.Reply(http.StatusOK, "User-agent: *"),
	}.Network(), "", 3*time.Minute)
	n.ShowsTests = true
	synctest.Test(t, func(t *testing.T) {
		links := linksTo(checktest.Numbered("https://a.org/%d", 6), time.Minute)
		findings, _ := check.Links(t.Context(), links, check.Options{Transport: n})
		checktest.AssertEqual(t, checktest.VerdictOf(findings[2]), "unverified no-network")
		checktest.AssertEqual(t, checktest.VerdictOf(findings[5]), "ok")
	})
}

func TestFailedProbeIsSentAgain(t *testing.T) {
	home := checktest.Page("Home", "<h1>Welcome</h1>")
	down := checktest.Reply(http.StatusInternalServerError, "")
	n := checktest.Routes{
		"/": home, "/{$}": down, "/linkvet-no-such-page-5c1f9e27": checktest.AtFirst(1, down, home),
	}.Network()
	synctest.Test(t, func(t *testing.T) {
		links := linksTo(checktest.Numbered("https://a.org/welcome-%d", 2), 2*time.Minute)
		findings, _ := check.Links(t.Context(), links, check.Options{Transport: n, Retries: -1})
		checktest.AssertEqual(t, checktest.VerdictOf(findings[1]), "suspect soft-404")
	})
}

func TestStreamEndsAtItsDeadlineWhateverAnotherHasQueued(t *testing.T) {
	for _, format := range []string{"https://a.org/%d", "https://a%d.org/"} {
		n := checktest.Routes{"/": func(w http.ResponseWriter, r *http.Request) {
			select {
			case <-time.After(10 * time.Second):
				file(w, r)
			case <-r.Context().Done():
			}
		}}.Network()
		synctest.Test(t, func(t *testing.T) {
			c, _ := check.New(check.Options{Transport: n})
			defer c.Close()
			streamFor := func(while time.Duration) time.Duration {
				ctx, cancel := context.WithTimeout(t.Context(), while)
				defer cancel()
				start := time.Now()
				for _, err := range c.Stream(ctx, linksTo(checktest.Numbered(format, 2000), 0)) {
					if err != nil && !errors.Is(err, context.DeadlineExceeded) {
						t.Error(err)
					}
				}
				return time.Since(start)
			}
			var other sync.WaitGroup
			other.Go(func() { streamFor(time.Minute) })
			synctest.Wait()
			checktest.AssertEqual(t, streamFor(time.Second), time.Second)
			other.Wait()
		})
	}
}

func TestHostThatIsDownAtTheStartCostsNoLinkOnceItRecovers(t *testing.T) {
	for while, want := range map[time.Duration]string{10 * time.Second: "ok", time.Hour: "unverified server-error"} {
		start := sync.OnceValue(time.Now)
		n := checktest.Routes{"/": func(w http.ResponseWriter, r *http.Request) {
			if time.Since(start()) < while {
				w.WriteHeader(http.StatusBadGateway)
			} else {
				file(w, r)
			}
		}}.Network()
		o := checktest.Run(t, n, check.Options{}, checktest.Numbered("https://a.org/posts/%d", 200)...)
		checktest.AssertEqual(t, o.Tally(), map[string]int{want: 200})
		if requests := len(n.Requests("a.org")); requests > 200*(1+check.DefaultRetries) {
			t.Errorf("an outage of %s took %d requests", while, requests)
		}
	}
}

func TestHostThatGoesDownInMidRunCostsNoLinkOnceItRecovers(t *testing.T) {
	start := sync.OnceValue(time.Now)
	outage := func(w http.ResponseWriter, r *http.Request) {
		if time.Since(start()) < 10*time.Second {
			w.WriteHeader(http.StatusBadGateway)
		} else {
			file(w, r)
		}
	}
	n := checktest.Routes{"/": checktest.AtFirst(50, file, outage)}.Network()
	o := checktest.Run(t, n, check.Options{}, checktest.Numbered("https://a.org/posts/%d", 200)...)
	checktest.AssertEqual(t, o.Tally(), map[string]int{"ok": 200})
}

func TestCallerIsToldOfAHostsLongPause(t *testing.T) {
	for seconds, want := range map[string][]string{"2": nil, "30": {"a.org to allow more requests for 30s"}} {
		var told []string
		opts := check.Options{Waiting: func(what string, until time.Time) {
			told = append(told, fmt.Sprint(what, " for ", time.Until(until)))
		}}
		refusal := checktest.Reply(http.StatusTooManyRequests, "", "Retry-After", seconds)
		n := checktest.Routes{"/": checktest.AtFirst(1, refusal, file)}.Network()
		checktest.Expect(t, n, opts, map[string]string{"https://a.org/": "ok"})
		checktest.AssertEqual(t, told, want)
	}
}
