package check_test

import (
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/checktest"
)

// A limit decides whether a request is served, and is told when that is over.
type limit func() (served bool, done func())

// perRequest allows no burst.
func perRequest(gap time.Duration) limit {
	var last time.Time
	return func() (bool, func()) {
		if time.Since(last) < gap {
			return false, nil
		}
		last = time.Now()
		return true, func() {}
	}
}

func perWindow(count int, window time.Duration) limit {
	var start time.Time
	used := 0
	return func() (bool, func()) {
		if time.Since(start) >= window {
			start, used = time.Now(), 0
		}
		used++
		return used <= count, func() {}
	}
}

func atOnce(count int) limit {
	open := 0
	return func() (bool, func()) {
		if open == count {
			return false, nil
		}
		open++
		return true, func() { open-- }
	}
}

// limitedHost takes a while to serve a file. Those whose number ends in 7 are missing.
func limitedHost(allow limit, refusal http.HandlerFunc, while time.Duration) *checktest.Network {
	var mu sync.Mutex
	return checktest.Routes{"/": func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		served, done := allow()
		mu.Unlock()
		if !served {
			time.Sleep(time.Millisecond)
			refusal(w, r)
			return
		}
		time.Sleep(while)
		mu.Lock()
		defer mu.Unlock()
		done()
		if strings.HasSuffix(r.URL.Path, "7") {
			http.NotFound(w, r)
		} else {
			file(w, r)
		}
	}}.Network()
}

func TestPaceIsLearned(t *testing.T) {
	const links, quick = 100, 5 * time.Millisecond
	tooMany := checktest.Reply(http.StatusTooManyRequests, "")
	unavailable := checktest.Reply(http.StatusServiceUnavailable, "")
	waitASecond := checktest.Reply(http.StatusTooManyRequests, "", "Retry-After", "1")
	waitAMinute := checktest.Reply(http.StatusTooManyRequests, "", "Retry-After", "60")
	for name, c := range map[string]struct {
		network *checktest.Network
		perLink time.Duration // what the limit itself needs
	}{
		"10 a second": {
			limitedHost(perRequest(100*time.Millisecond), tooMany, quick), 100 * time.Millisecond,
		},
		"10 a second, with 503": {
			limitedHost(perRequest(100*time.Millisecond), unavailable, quick), 100 * time.Millisecond,
		},
		"10 a second, with a wait": {
			limitedHost(perRequest(100*time.Millisecond), waitASecond, quick), 100 * time.Millisecond,
		},
		"10 a second, far away": {
			limitedHost(perRequest(100*time.Millisecond), tooMany, 400*time.Millisecond), 100 * time.Millisecond,
		},
		"50 a second": {
			limitedHost(perRequest(20*time.Millisecond), tooMany, quick), 20 * time.Millisecond,
		},
		"3 a second, with a wait": {
			limitedHost(perRequest(333*time.Millisecond), waitASecond, quick), 333 * time.Millisecond,
		},
		"2 a second": {
			limitedHost(perRequest(500*time.Millisecond), unavailable, quick), 500 * time.Millisecond,
		},
		"1 a second":                     {limitedHost(perRequest(time.Second), tooMany, quick), time.Second},
		"1 a second, with a wait":        {limitedHost(perRequest(time.Second), waitASecond, quick), time.Second},
		"10 a minute":                    {limitedHost(perRequest(6*time.Second), tooMany, quick), 6 * time.Second},
		"20 in each second":              {limitedHost(perWindow(20, time.Second), tooMany, quick), 50 * time.Millisecond},
		"60 in each minute":              {limitedHost(perWindow(60, time.Minute), tooMany, quick), time.Second},
		"30 in each minute, with a wait": {limitedHost(perWindow(30, time.Minute), waitAMinute, quick), 2 * time.Second},
		"2 at once":                      {limitedHost(atOnce(2), unavailable, 200*time.Millisecond), 100 * time.Millisecond},
		"2 at once, quickly":             {limitedHost(atOnce(2), unavailable, 30*time.Millisecond), 15 * time.Millisecond},
		"1 at once, slowly":              {limitedHost(atOnce(1), tooMany, 2*time.Second), 2 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			o := checktest.Run(t, c.network, check.Options{Retries: -1}, checktest.Numbered("https://a.org/f%d", links)...)
			checktest.AssertEqual(t, o.Tally(), map[string]int{"ok": links * 9 / 10, "broken not-found": links / 10})
			ratio := o.Took.Seconds() / (links * c.perLink.Seconds())
			t.Logf("%.2f of the limit's own time, in %d requests", ratio, len(c.network.Requests("")))
			if ratio > 2 {
				t.Fail()
			}
		})
	}
}

func TestPaceRecoversWhenTheLimitIsLifted(t *testing.T) {
	strict, asked := perRequest(time.Second), 0
	n := limitedHost(func() (bool, func()) {
		asked++
		if asked < 40 {
			return strict()
		}
		return true, func() {}
	}, checktest.Reply(http.StatusTooManyRequests, ""), time.Millisecond)
	if o := checktest.Run(t, n, check.Options{}, checktest.Numbered("https://a.org/f%d0", 2000)...); o.Took > time.Minute {
		t.Errorf("it took %s", o.Took)
	}
}

func TestRefusalsThatAreNotAboutThePace(t *testing.T) {
	unavailable := checktest.Reply(http.StatusServiceUnavailable, "")
	var seen sync.Map
	for name, c := range map[string]struct {
		refuses func(*http.Request) bool
		want    map[string]int
	}{
		"every first request": {
			func(r *http.Request) bool { _, again := seen.LoadOrStore(r.URL.Path, true); return !again },
			map[string]int{"ok": 200},
		},
		"some addresses": {
			func(r *http.Request) bool { return strings.HasSuffix(r.URL.Path, "3") },
			map[string]int{"ok": 180, "unverified server-error": 20},
		},
	} {
		t.Run(name, func(t *testing.T) {
			o := checktest.Run(t, checktest.Routes{"/": func(w http.ResponseWriter, r *http.Request) {
				time.Sleep(10 * time.Millisecond)
				if c.refuses(r) {
					unavailable(w, r)
				} else {
					file(w, r)
				}
			}}.Network(), check.Options{}, checktest.Numbered("https://a.org/f%d", 200)...)
			checktest.AssertEqual(t, o.Tally(), c.want)
			// The time varies with the jitter. A pace that only ever slowed would need over half an hour.
			if o.Took > 8*time.Minute {
				t.Errorf("it took %s", o.Took)
			}
		})
	}
}

func TestHostThatServesNothingIsGivenUpOn(t *testing.T) {
	for name, c := range map[string]struct {
		refusal http.HandlerFunc
		want    string
		longest time.Duration
	}{
		"429": {checktest.Reply(http.StatusTooManyRequests, ""), "unverified rate-limited", 45 * time.Second},
		"503": {checktest.Reply(http.StatusServiceUnavailable, ""), "unverified server-error", 45 * time.Second},
		"a minute at once": {
			checktest.Reply(http.StatusServiceUnavailable, "", "Retry-After", "60"), "unverified server-error", 3 * time.Minute,
		},
		"an hour": {
			checktest.Reply(http.StatusTooManyRequests, "", "Retry-After", "3600"), "unverified rate-limited", time.Second,
		},
	} {
		for _, links := range []string{"https://a.org/%d", "https://a.org/posts/%d"} {
			n := checktest.Routes{"/": c.refusal}.Network()
			n.Latency = time.Millisecond
			o := checktest.Run(t, n, check.Options{}, checktest.Numbered(links, 500)...)
			checktest.AssertEqual(t, o.Tally(), map[string]int{c.want: 500})
			if sent := len(n.Requests("")); o.Took > c.longest || sent > 40 {
				t.Errorf("%s: %d requests in %s", name, sent, o.Took)
			}
		}
	}
}

func TestThrottledSectionSparesTheRestOfItsHost(t *testing.T) {
	for _, wait := range []int{0, 30, 3600} {
		refusal := checktest.Reply(http.StatusTooManyRequests, "")
		if wait > 0 {
			refusal = checktest.Reply(http.StatusTooManyRequests, "", "Retry-After", strconv.Itoa(wait))
		}
		n := checktest.Routes{"/search": refusal, "/posts/": file}.Network()
		n.Latency = time.Millisecond
		o := checktest.Run(t, n, check.Options{}, slices.Concat(checktest.Numbered("https://a.org/search?q=%d", 30),
			checktest.Numbered("https://a.org/posts/%d", 60))...)
		checktest.AssertEqual(t, o.Tally(), map[string]int{"ok": 60, "unverified rate-limited": 30})
	}
}

func TestOneAddressPausesItsHostForLongOnlyOnce(t *testing.T) {
	n := checktest.Routes{
		"/slow": checktest.Reply(http.StatusTooManyRequests, "", "Retry-After", "60"), "/posts/": file,
	}.Network()
	n.Latency = 100 * time.Millisecond
	o := checktest.Run(t, n, check.Options{},
		append([]string{"https://a.org/slow"}, checktest.Numbered("https://a.org/posts/%d", 60)...)...)
	checktest.AssertEqual(t, o.Tally(), map[string]int{"ok": 60, "unverified rate-limited": 1})
	if o.Took > 90*time.Second {
		t.Errorf("it took %s", o.Took)
	}
}

func TestIntervalHoldsWhenTheGlobalSlotsAreFull(t *testing.T) {
	n := checktest.Routes{"paced.org/": file, "github.com/": file, "/": func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(10 * time.Second)
		file(w, r)
	}}.Network()
	opts := check.Options{Concurrency: 4, Hosts: map[string]check.Host{"paced.org": {Interval: time.Second}}}
	checktest.Run(t, n, opts,
		slices.Concat(checktest.Numbered("https://paced.org/%d", 8), checktest.Numbered("https://slow%d.org/", 12))...)
	sent := n.Requests("paced.org")
	for i := 1; i < len(sent); i++ {
		if gap := sent[i].At.Sub(sent[i-1].At); gap < time.Second {
			t.Errorf("request %d came %s after the one before", i, gap)
		}
	}
}

func TestBadBackendIsNoLimit(t *testing.T) {
	var mu sync.Mutex
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // A fixed seed is the point.
	n := checktest.Routes{"/": func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if random.IntN(10) < 3 {
			w.WriteHeader(http.StatusServiceUnavailable)
		} else {
			file(w, r)
		}
	}}.Network()
	n.Latency = 20 * time.Millisecond
	o := checktest.Run(t, n, check.Options{}, checktest.Numbered("https://a.org/%d", 450)...)
	if o.Tally()["ok"] < 440 || o.Took > 90*time.Second {
		t.Errorf("%v in %s", o.Tally(), o.Took)
	}
}
