package check_test

import (
	"context"
	"errors"
	"iter"
	"net/http"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/checktest"
	"github.com/linkvet/linkvet/extract"
)

func linksTo(addresses ...string) iter.Seq2[extract.Link, error] {
	return func(yield func(extract.Link, error) bool) {
		for _, address := range addresses {
			if !yield(extract.NewLink(address), nil) {
				return
			}
		}
	}
}

// withChecker runs a test in virtual time.
func withChecker(t *testing.T, n *checktest.Network, opts check.Options, test func(*testing.T, *check.Checker)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		opts.Transport = n
		c, err := check.New(opts)
		if err != nil {
			t.Fatal(err)
		}
		test(t, c)
		if err := c.Close(); err != nil {
			t.Error(err)
		}
	})
}

func after(wait time.Duration, handler http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-time.After(wait):
			handler(w, r)
		case <-r.Context().Done():
		}
	}
}

func collect(findings iter.Seq2[check.Finding, error]) (o checktest.Outcome) {
	for finding, err := range findings {
		o.Err = errors.Join(o.Err, err)
		if err == nil {
			o.Findings = append(o.Findings, finding)
		}
	}
	return o
}

func TestFindingsComeInOrderAsSoonAsTheyCan(t *testing.T) {
	n := checktest.Routes{"slow.org/": after(2*time.Second, file), "/": after(time.Second, file)}.Network()
	withChecker(t, n, check.Options{}, func(t *testing.T, c *check.Checker) {
		t.Helper()
		var got []string
		start := time.Now()
		for finding, err := range c.Stream(t.Context(), linksTo("https://a.org/", "https://slow.org/", "https://b.org/")) {
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, finding.URL+" "+time.Since(start).String())
		}
		checktest.AssertEqual(t, got, []string{"https://a.org/ 1s", "https://slow.org/ 2s", "https://b.org/ 2s"})
	})
}

func TestFindingsDoNotWaitForTheEndOfInput(t *testing.T) {
	withChecker(t, checktest.Routes{"/": file}.Network(), check.Options{}, func(t *testing.T, c *check.Checker) {
		t.Helper()
		read := 0
		endless := func(yield func(extract.Link, error) bool) {
			for yield(extract.NewLink("https://example.com/"), nil) {
				read++
			}
		}
		seen := 0
		for range c.Stream(t.Context(), endless) { //nolint:errcheck // The stream is abandoned.
			seen++
			if seen == 100_000 {
				break
			}
		}
		if read > seen+1000 {
			t.Errorf("%d links were read for %d findings", read, seen)
		}
	})
}

func TestLeavingAStreamStopsItsChecks(t *testing.T) {
	n := checktest.Routes{"quick.org/": file, "/": checktest.Hang}.Network()
	withChecker(t, n, check.Options{}, func(t *testing.T, c *check.Checker) {
		t.Helper()
		start := time.Now()
		links := linksTo(append([]string{"https://quick.org/"}, checktest.Numbered("https://a.org/%d", 5000)...)...)
		for range c.Stream(t.Context(), links) { //nolint:errcheck // The stream is abandoned.
			break
		}
		checktest.AssertEqual(t, time.Since(start), 0)
	})
}

func TestCancelledCheckLeavesNothingBehind(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	// The reply of a request that was cut short looks like any other.
	cutShort := func(w http.ResponseWriter, r *http.Request) { cancel(); http.NotFound(w, r) }
	opts := withCache(t, "")
	opts.CacheBroken, opts.Transport = time.Hour, ignoringContext{
		checktest.Routes{"a.org/x": checktest.AtFirst(1, cutShort, file)}.Network(),
	}
	c, err := check.New(opts)
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	first := collect(c.Stream(ctx, linksTo("https://a.org/x")))
	checktest.AssertEqual(t, first.Verdicts(), []string{"unverified interrupted"})
	checktest.AssertEqual(t, errors.Is(first.Err, context.Canceled), true)
	checktest.AssertEqual(t, collect(c.Stream(t.Context(), linksTo("https://a.org/x"))).Verdicts(), []string{"ok"})
}

type ignoringContext struct{ http.RoundTripper }

func (i ignoringContext) RoundTrip(r *http.Request) (*http.Response, error) {
	return i.RoundTripper.RoundTrip(r.WithContext(context.Background()))
}

func TestDeadlineInterruptsAPacedRequest(t *testing.T) {
	opts := check.Options{Hosts: map[string]check.Host{"a.org": {Interval: time.Minute}}}
	withChecker(t, checktest.Routes{"/": file}.Network(), opts, func(t *testing.T, c *check.Checker) {
		t.Helper()
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
		defer cancel()
		o := collect(c.Stream(ctx, linksTo("https://a.org/1", "https://a.org/2")))
		checktest.AssertEqual(t, o.Tally(), map[string]int{"ok": 1, "unverified interrupted": 1})
		checktest.AssertEqual(t, errors.Is(o.Err, context.DeadlineExceeded), true)
	})
}

func TestPagesAndStreamsShareAHostsLimits(t *testing.T) {
	n := checktest.Routes{"/": file}.Network()
	n.Latency = time.Second
	withChecker(t, n, check.Options{HostConcurrency: 2}, func(t *testing.T, c *check.Checker) {
		t.Helper()
		var group sync.WaitGroup
		for _, address := range checktest.Numbered("https://a.org/%d", 6) {
			group.Go(func() {
				checktest.AssertEqual(t, collect(c.Stream(t.Context(), linksTo(address))).Verdicts(), []string{"ok"})
			})
			group.Go(func() {
				if _, err := c.OpenPage(t.Context(), address); err != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
	})
	checktest.AssertEqual(t, n.Peak(), 2)
}

func TestGoroutinesDoNotFollowTheHosts(t *testing.T) {
	withChecker(t, checktest.Routes{"/": checktest.Hang}.Network(), check.Options{}, func(t *testing.T, c *check.Checker) {
		t.Helper()
		ctx, cancel := context.WithCancel(t.Context())
		var goroutines int
		time.AfterFunc(time.Second, func() { goroutines = runtime.NumGoroutine(); cancel() })
		collect(c.Stream(ctx, linksTo(checktest.Numbered("https://h%d.org/", 20_000)...)))
		if goroutines > 3000 {
			t.Errorf("%d goroutines", goroutines)
		}
	})
}

func TestHeaderReachesItsHostOnly(t *testing.T) {
	var mu sync.Mutex
	got := map[string]string{}
	record := func(next http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			mu.Lock()
			defer mu.Unlock()
			got[r.URL.Host] = r.UserAgent() + " " + r.Header.Get("X-Key")
			next(w, r)
		}
	}
	n := checktest.Routes{
		"/away": record(checktest.Redirect(http.StatusFound, "https://b.org/")), "/": record(file),
	}.Network()
	opts := withCache(t, "")
	opts.UserAgent, opts.Headers = "ours", make([]check.Header, 1)
	if err := opts.Headers[0].UnmarshalText([]byte("A.org=X-Key: a=b: c")); err != nil {
		t.Fatal(err)
	}
	checktest.Run(t, n, opts, "https://a.org/away", "https://a.org:8443/", "https://sub.a.org/")
	checktest.AssertEqual(t, got, map[string]string{
		"a.org": "ours a=b: c", "b.org": "ours ", "a.org:8443": "ours ", "sub.a.org": "ours ",
	})
	checktest.AssertEqual(t, strings.Contains(readFile(t, opts.CacheFile), "away"), false)
}

func TestRedirectThroughAHostWithAHeaderIsNotCached(t *testing.T) {
	n := checktest.Routes{
		"/short": checktest.Redirect(http.StatusFound, "https://a.org/door"),
		"/door":  checktest.Redirect(http.StatusFound, "https://c.org/locked"), "/": file,
	}.Network()
	opts := withCache(t, "")
	opts.Headers = []check.Header{{Host: "a.org", Name: "X-Key", Value: "1"}}
	checktest.Run(t, n, opts, "https://d.org/open", "https://b.org/short")
	cached := readFile(t, opts.CacheFile)
	checktest.AssertEqual(t, []bool{strings.Contains(cached, "open"), strings.Contains(cached, "short")},
		[]bool{true, false})
}

func TestHeaderGoesInClearOnlyWhereThatIsSafeOrAskedFor(t *testing.T) {
	n := checktest.Routes{"/down": checktest.Redirect(http.StatusFound, "http://a.org/"), "/": file}.Network()
	opts := check.Options{AllowPrivate: true}
	for _, host := range []string{"a.org", "asked.org", "wiki.internal"} {
		opts.Headers = append(opts.Headers,
			check.Header{Host: host, Name: "Authorization", Value: "Bearer x", InClear: host == "asked.org"})
	}
	checktest.Run(t, n, opts, "https://a.org/down", "http://a.org/", "http://asked.org/", "http://wiki.internal/")
	sent := map[string]bool{}
	for _, request := range n.Requests("") {
		if strings.HasSuffix(request.Address, "/") {
			sent[request.Address] = sent[request.Address] || request.HasToken
		}
	}
	checktest.AssertEqual(t, sent, map[string]bool{"a.org/": false, "asked.org/": true, "wiki.internal/": true})
}

func TestMalformedHeaderIsNotQuoted(t *testing.T) {
	for _, text := range []string{
		"Authorization: hunter2", "a.org=hunter2", "https://a.org=X: hunter2",
		"*.a.org=X: hunter2", "a.org=X: hunter2\r\nY: z",
	} {
		if err := new(check.Header).UnmarshalText([]byte(text)); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestOnlyAndIgnoreAnchors(t *testing.T) {
	post := checktest.Page("A post", strings.Repeat("<p>Some words of a post that has no ids.", 30))
	n := checktest.Routes{"/post": post, "/old": checktest.Redirect(http.StatusMovedPermanently, "/post")}.Network()
	opts := check.Options{
		Only: []*regexp.Regexp{regexp.MustCompile(`//[ab]\.`)}, IgnoreAnchors: []*regexp.Regexp{regexp.MustCompile(`//a\.`)},
	}
	checktest.Expect(t, n, opts, map[string]string{
		"https://a.org/post#none": "ok", "https://a.org/none#x": "broken not-found",
		"https://a.org/old#none":  "moved permanent-redirect https://a.org/post#none",
		"https://b.org/post#none": "suspect missing-anchor", "https://c.org/none": "skipped excluded",
	})
}

func TestHangingLinksFarApartAreWaitedForTogether(t *testing.T) {
	var addresses []string
	for _, host := range []string{"a", "b", "c"} {
		addresses = append(addresses, "https://"+host+".slow.org/")
		addresses = append(addresses, slices.Repeat([]string{"https://quick.org/"}, 70_000)...)
	}
	n := checktest.Routes{"quick.org/": file, "/": after(10*time.Second, file)}.Network()
	withChecker(t, n, check.Options{}, func(t *testing.T, c *check.Checker) {
		t.Helper()
		start, count := time.Now(), 0
		for finding, err := range c.Stream(t.Context(), linksTo(addresses...)) {
			if err != nil || finding.URL != addresses[count] {
				t.Fatalf("finding %d is of %s, with the error %v", count, finding.URL, err)
			}
			count++
		}
		checktest.AssertEqual(t, count, len(addresses))
		checktest.AssertEqual(t, time.Since(start), 10*time.Second)
	})
}
