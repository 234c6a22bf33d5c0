package check_test

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"code.dny.dev/ssrf"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/checktest"
	"github.com/linkvet/linkvet/check/internal/github/githubtest"
)

// A fault stands between linkvet and every host. It has an error or a reply.
type fault struct {
	err   func(*http.Request) error
	reply http.HandlerFunc
}

func noSuchName(r *http.Request) error { return &net.DNSError{Name: r.URL.Host, IsNotFound: true} }

var faults = map[string]fault{
	"no names":       {err: noSuchName},
	"no route":       {err: func(*http.Request) error { return syscall.ENETUNREACH }},
	"no descriptors": {err: func(*http.Request) error { return syscall.EMFILE }},
	"packets vanish": {err: func(r *http.Request) error { <-r.Context().Done(); return r.Context().Err() }},
	"a portal's certificate": {err: func(r *http.Request) error {
		return &tls.CertificateVerificationError{Err: x509.HostnameError{Certificate: &x509.Certificate{}, Host: r.URL.Host}}
	}},
	"404 for everything": {reply: http.NotFound},
	"200 for everything": {reply: file},
	"403 for everything": {reply: checktest.Reply(http.StatusForbidden, "")},
	"502 for everything": {reply: checktest.Reply(http.StatusBadGateway, "")},
	"407 for everything": {reply: checktest.Reply(http.StatusProxyAuthRequired, "")},
}

// ordinaryWeb has a file at /live on every host but gone.org, and GitHub.
func ordinaryWeb() *checktest.Network {
	n := githubtest.GitHub{}.Network(checktest.Routes{
		"/live": file, "github.com/robots.txt": checktest.Reply(http.StatusOK, "User-agent: *\n"),
	})
	n.Latency, n.ShowsTests = 100*time.Millisecond, true
	n.Fail = func(r *http.Request) error {
		if r.URL.Host == "gone.org" {
			return noSuchName(r)
		}
		return nil
	}
	return n
}

// with applies the fault to the requests that it is told to, by the time since the first.
func (f fault) with(applies func(*http.Request, time.Duration) bool) *checktest.Network {
	n := ordinaryWeb()
	sound, soundFail, start := n.Handler, n.Fail, sync.OnceValue(time.Now)
	n.Fail = func(r *http.Request) error {
		if !applies(r, time.Since(start())) {
			return soundFail(r)
		} else if f.err == nil {
			return nil
		}
		return f.err(r)
	}
	n.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if f.reply != nil && applies(r, time.Since(start())) {
			f.reply(w, r)
		} else {
			sound.ServeHTTP(w, r)
		}
	})
	return n
}

func (f fault) between(from, until time.Duration) *checktest.Network {
	return f.with(func(_ *http.Request, now time.Duration) bool { return now >= from && now < until })
}

// mixedLinks are 400 live links, with a dead one after every nine.
func mixedLinks(scheme string) (links []string) {
	for i := range 400 {
		links = append(links, fmt.Sprintf("%s://h%d.org/live", scheme, i))
		if i%10 == 9 {
			links = append(links, fmt.Sprintf("%s://h%d.org/dead", scheme, i))
		}
	}
	return links
}

var fewAtOnce = check.Options{Concurrency: 4}

func TestSickNetworkProvesNothing(t *testing.T) {
	for name, f := range faults {
		for _, token := range []string{"", githubtest.Token} {
			t.Run(fmt.Sprint(name, ",token=", token != ""), func(t *testing.T) {
				opts := withCache(t, "")
				opts.Token, opts.CacheBroken = token, time.Hour
				links := slices.Concat(checktest.Numbered("https://a.org/%d", 100), checktest.Numbered(gh+"many/r%d", 100))
				o := checktest.Run(t, f.between(0, time.Hour), opts, links...)
				checktest.AssertEqual(t, o.Tally(), map[string]int{"unverified no-network": 200})
				checktest.AssertEqual(t, strings.Count(readFile(t, opts.CacheFile), `"url"`), 0)
				if !errors.Is(o.Err, check.ErrNoNetwork) || o.Took > 20*time.Second {
					t.Errorf("after %s the error is %v", o.Took, o.Err)
				}
			})
		}
	}
}

// laterFaults can begin in the middle of a run. Nothing can begin to forge good replies over verified TLS.
func laterFaults() map[string]fault {
	later := maps.Clone(faults)
	delete(later, "200 for everything")
	return later
}

func TestNetworkThatFailsMidRun(t *testing.T) {
	// Where packets vanish, a link, the known host and a witness time out in turn before the wait begins.
	const failsAt, wait, slack = 5 * time.Second, 30 * time.Second, time.Second
	const longest = failsAt + 3*check.DefaultTimeout + wait + slack
	for name, f := range laterFaults() {
		t.Run(name, func(t *testing.T) {
			o := checktest.Run(t, f.between(failsAt, time.Hour), fewAtOnce, mixedLinks("https")...)
			for _, finding := range o.Findings {
				want := map[bool]string{true: "ok", false: "broken not-found"}[strings.HasSuffix(finding.URL, "live")]
				if got := checktest.VerdictOf(finding); got != want && got != "unverified no-network" {
					t.Errorf("%s is %s", finding.URL, got)
				}
			}
			if !errors.Is(o.Err, check.ErrNoNetwork) || o.Took > longest || o.Tally()["ok"] == 0 {
				t.Errorf("after %s the error is %v, and the verdicts are %v", o.Took, o.Err, o.Tally())
			}
		})
	}
}

func TestLinksAreCheckedAgainAfterABlip(t *testing.T) {
	for name, f := range laterFaults() {
		for _, blip := range [][2]time.Duration{
			{0, 2 * time.Second}, {3 * time.Second, 6 * time.Second}, {3 * time.Second, 25 * time.Second},
		} {
			if blip[0] == 0 && name == "packets vanish" {
				continue // A network that has never answered is not waited for past its first test.
			}
			t.Run(fmt.Sprint(name, blip), func(t *testing.T) {
				o := checktest.Run(t, f.between(blip[0], blip[1]), fewAtOnce,
					append(mixedLinks("https"), "https://gone.org/", tool)...)
				checktest.AssertEqual(t, o.Tally(), map[string]int{"ok": 401, "broken not-found": 40, "broken no-such-host": 1})
				if o.Err != nil || len(o.Warnings) > 0 {
					t.Errorf("the error is %v, and the warnings are %q", o.Err, o.Warnings)
				}
			})
		}
	}
}

func TestBlipBetweenTwoTestsIsNoticed(t *testing.T) {
	links := checktest.Numbered("https://a.org/live?%d", 1000)
	for from := 18 * time.Second; from < 22*time.Second; from += time.Second {
		o := checktest.Run(t, faults["404 for everything"].between(from, from+900*time.Millisecond), fewAtOnce, links...)
		checktest.AssertEqual(t, o.Tally(), map[string]int{"ok": len(links)})
	}
}

func TestBusyGitHubIsNoSickNetwork(t *testing.T) {
	n := faults["502 for everything"].with(func(r *http.Request, now time.Duration) bool {
		return r.URL.Host == "github.com" && now > time.Second
	})
	o := checktest.Run(t, n, fewAtOnce, append(mixedLinks("https"), "https://gone.org/")...)
	checktest.AssertEqual(t, o.Tally(), map[string]int{"ok": 400, "broken not-found": 40, "broken no-such-host": 1})
}

func TestProxyThatRefusesEveryHost(t *testing.T) {
	limited := fault{reply: checktest.Reply(http.StatusTooManyRequests, "")}
	for _, f := range []fault{limited, {reply: checktest.Reply(http.StatusServiceUnavailable, "")}} {
		for _, from := range []time.Duration{0, 5 * time.Second} {
			if o := checktest.Run(t, f.between(from, time.Hour), fewAtOnce,
				mixedLinks("https")...); !errors.Is(o.Err, check.ErrNoNetwork) {
				t.Errorf("from %s: the error is %v, and the verdicts are %v", from, o.Err, o.Tally())
			}
		}
	}
	// GitHub and two more hosts may each have a limit of their own.
	n := limited.with(func(r *http.Request, _ time.Duration) bool {
		return slices.Contains([]string{"github.com", "h1.org", "h2.org"}, r.URL.Host)
	})
	o := checktest.Run(t, n, fewAtOnce, append(mixedLinks("https"), "https://gone.org/")...)
	checktest.AssertEqual(t, o.Tally(),
		map[string]int{"ok": 398, "unverified rate-limited": 2, "broken not-found": 40, "broken no-such-host": 1})
}

func TestLimitThatCoversTheTestsToo(t *testing.T) {
	for _, status := range []int{http.StatusTooManyRequests, http.StatusServiceUnavailable} {
		n := limitedHost(perRequest(100*time.Millisecond), checktest.Reply(status, ""), time.Millisecond)
		limited := n.Handler
		n.ShowsTests = true
		n.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Host == "github.com" {
				w.WriteHeader(status)
			} else {
				limited.ServeHTTP(w, r)
			}
		})
		o := checktest.Run(t, n, fewAtOnce, checktest.Numbered("https://a.org/f%d0", 60)...)
		checktest.AssertEqual(t, o.Tally(), map[string]int{"ok": 60})
	}
}

func TestPortalThatInterceptsOnlyHTTP(t *testing.T) {
	for _, name := range []string{"404 for everything", "200 for everything", "502 for everything"} {
		n := faults[name].with(func(r *http.Request, _ time.Duration) bool { return r.URL.Scheme == "http" })
		o := checktest.Run(t, n, fewAtOnce, slices.Concat(mixedLinks("http"), mixedLinks("https"))...)
		checktest.AssertEqual(t, o.Tally(), map[string]int{"unverified no-network": 440, "ok": 400, "broken not-found": 40})
		checktest.AssertEqual(t, errors.Is(o.Err, check.ErrNoNetwork), true)
	}
}

func TestFirewallThatBarsGitHub(t *testing.T) {
	for _, name := range []string{"no names", "403 for everything", "404 for everything"} {
		n := faults[name].with(func(r *http.Request, _ time.Duration) bool { return r.URL.Host == "github.com" })
		o := checktest.Run(t, n, fewAtOnce, append(mixedLinks("https"), "https://gone.org/", tool)...)
		checktest.AssertEqual(t, o.Tally(), map[string]int{"ok": 400, "broken not-found": 40, "unverified no-network": 2})
		o.AssertOneWarning(t, "(2 of 442)")
		if o.Err != nil {
			t.Errorf("%s: %v", name, o.Err)
		}
	}
}

func TestFirewallThatDropsGitHubsPackets(t *testing.T) {
	n := faults["packets vanish"].with(func(r *http.Request, _ time.Duration) bool { return r.URL.Host == "github.com" })
	o := checktest.Run(t, n, fewAtOnce, append(mixedLinks("https"), "https://gone.org/", tool)...)
	want := map[string]int{"ok": 400, "broken not-found": 40, "unverified no-network": 1, "unverified timeout": 1}
	checktest.AssertEqual(t, o.Tally(), want)
	checktest.AssertEqual(t, o.Err, nil)
}

func TestPrivateHostsNeedNoInternet(t *testing.T) {
	n := faults["no route"].with(func(r *http.Request, _ time.Duration) bool { return r.URL.Host != "wiki.internal" })
	opts := check.Options{AllowPrivate: true}
	want := map[string]string{"http://wiki.internal/live": "ok", "http://wiki.internal/dead": "broken not-found"}
	checktest.Expect(t, n, opts, want)
	checktest.AssertEqual(t, len(n.Requests("github.com")), 0)
	want["https://a.org/live"] = "unverified no-network"
	checktest.Expect(t, n, opts, want)
}

func TestResolverThatGivesPrivateAddresses(t *testing.T) {
	private := fault{err: func(*http.Request) error { return &net.OpError{Op: "dial", Err: ssrf.ErrProhibitedIP} }}
	links := []string{"https://a.org/live", "https://b.org/live", "http://localhost/"}

	o := checktest.Run(t, private.with(func(r *http.Request, _ time.Duration) bool { return r.URL.Host == "a.org" }),
		fewAtOnce, links...)
	checktest.AssertEqual(t, o.Tally(), map[string]int{"ok": 1, "skipped private-address": 2})
	checktest.AssertEqual(t, o.Err, nil)

	o = checktest.Run(t, private.between(0, time.Hour), fewAtOnce, append(links, tool)...)
	checktest.AssertEqual(t, o.Tally(), map[string]int{"skipped private-address": 4})
	if !errors.Is(o.Err, check.ErrNoNetwork) || !strings.Contains(o.Err.Error(), "(3 of 3)") {
		t.Errorf("with every name private, the error is %v", o.Err)
	}
}

func TestHowMuchMayGoUnchecked(t *testing.T) {
	for _, c := range []struct {
		refused, served int
		trusted         bool
	}{{1, 0, false}, {19, 1, false}, {20, 20, true}, {21, 188, false}, {21, 189, true}} {
		n := faults["407 for everything"].with(func(r *http.Request, _ time.Duration) bool {
			return r.URL.Host == "barred.org"
		})
		links := slices.Concat(checktest.Numbered("https://barred.org/%d", c.refused),
			checktest.Numbered("https://a.org/live?%d", c.served))
		o := checktest.Run(t, n, check.Options{}, links...)
		if errors.Is(o.Err, check.ErrNoNetwork) == c.trusted || (len(o.Warnings) == 1) != c.trusted {
			t.Errorf("%+v: the error is %v, and the warnings are %q", c, o.Err, o.Warnings)
		}
	}
}

func TestNetworkTestsCountTowardsTheConcurrency(t *testing.T) {
	n := ordinaryWeb()
	checktest.Run(t, n, fewAtOnce, checktest.Numbered("https://a.org/live?%d", 200)...)
	checktest.AssertEqual(t, n.Peak(), fewAtOnce.Concurrency)
}

func TestNetworkTestsAreFew(t *testing.T) {
	n := ordinaryWeb()
	o := checktest.Run(t, n, check.Options{Concurrency: 1}, checktest.Numbered("https://a.org/live?%d", 6000)...)
	if tests := len(n.Requests("github.com")); tests > int(o.Took/(4*time.Second))+10 {
		t.Errorf("%d tests in %s", tests, o.Took)
	}
}

func TestSlowGitHubVoidsNoGoodReply(t *testing.T) {
	n := faults["packets vanish"].with(func(r *http.Request, _ time.Duration) bool { return r.URL.Host == "github.com" })
	n.Latency = 12 * time.Second
	o := checktest.Run(t, n, check.Options{}, checktest.Numbered("https://h%d.org/live", 300)...)
	checktest.AssertEqual(t, o.Tally(), map[string]int{"ok": 300})
	checktest.AssertEqual(t, len(n.Requests("h")), 300)
}

func TestWatchingTheNetworkFloodsNoHost(t *testing.T) {
	n := faults["no names"].with(func(r *http.Request, _ time.Duration) bool { return r.URL.Host != "a.org" })
	checktest.Run(t, n, check.Options{Concurrency: 1},
		append([]string{"https://a.org/live"}, checktest.Numbered("https://h%d.org/", 3000)...)...)
	checktest.AssertEqual(t, len(n.Requests("a.org")) <= 2, true)
}
