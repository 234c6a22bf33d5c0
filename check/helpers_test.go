package check_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/extract"
)

// A network answers every request in process, and keeps a log of them.
type network struct {
	http.Handler
	// fail, if set, may return an error in place of a reply.
	fail    func(*http.Request) error
	latency time.Duration

	mu             sync.Mutex
	log            []request
	inFlight, peak int
}

type request struct {
	address  string // host and path
	hasToken bool
	at       time.Time
}

func (n *network) RoundTrip(r *http.Request) (*http.Response, error) {
	defer n.begin(r)()
	if n.fail != nil {
		if err := n.fail(r); err != nil {
			return nil, err
		}
	}
	time.Sleep(n.latency)
	reply := httptest.NewRecorder()
	n.ServeHTTP(reply, r)
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	return reply.Result(), nil
}

func (n *network) begin(r *http.Request) (end func()) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.log = append(n.log, request{r.URL.Host + r.URL.EscapedPath(), strings.HasPrefix(r.Header.Get("Authorization"), "Bearer "), time.Now()})
	n.inFlight++
	n.peak = max(n.peak, n.inFlight)
	return func() {
		n.mu.Lock()
		defer n.mu.Unlock()
		n.inFlight--
	}
}

// requests returns those whose host and path start with prefix.
func (n *network) requests(prefix string) []request {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(n.log), func(r request) bool { return !strings.HasPrefix(r.address, prefix) })
}

func (n *network) tokenUses() []request {
	return slices.DeleteFunc(n.requests(""), func(r request) bool { return !r.hasToken })
}

type outcome struct {
	findings []check.Finding
	err      error
	warnings []string
	// took is virtual time: waits and timeouts cost the tests nothing.
	took time.Duration
}

// run checks the links in lines of plain text.
func run(t *testing.T, n *network, opts check.Options, lines ...string) outcome {
	t.Helper()
	return runFor(t, 24*time.Hour, n, opts, lines...)
}

// runFor interrupts the run after a while.
func runFor(t *testing.T, while time.Duration, n *network, opts check.Options, lines ...string) (o outcome) {
	t.Helper()
	var mu sync.Mutex
	opts.Transport, opts.Warn = n, func(message string) {
		mu.Lock()
		defer mu.Unlock()
		o.warnings = append(o.warnings, message)
	}
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		defer time.AfterFunc(while, cancel).Stop()
		start := time.Now()
		links := extract.Read(strings.NewReader(strings.Join(lines, "\n")), "links.txt", extract.Options{Repos: []extract.RepoRule{{Repo: "acme/tool"}}})
		o.findings, o.err = check.Links(ctx, links, opts)
		o.took = time.Since(start)
		time.Sleep(time.Minute) // Background work has to end on its own.
	})
	if len(o.findings) != len(lines) {
		t.Fatalf("%d findings for %d lines; error: %v", len(o.findings), len(lines), o.err)
	}
	return o
}

// verdictOf returns a finding's status, then its reason, then its suggestion.
func verdictOf(f check.Finding) string {
	return strings.Join(strings.Fields(string(f.Status)+" "+string(f.Reason)+" "+f.Suggestion), " ")
}

func (o outcome) verdicts() (all []string) {
	for _, f := range o.findings {
		all = append(all, verdictOf(f))
	}
	return all
}

// tally counts the findings by verdict.
func (o outcome) tally() map[string]int {
	counts := map[string]int{}
	for _, v := range o.verdicts() {
		counts[v]++
	}
	return counts
}

// expect checks all the links in one run, and compares each verdict.
func expect(t *testing.T, n *network, opts check.Options, want map[string]string) outcome {
	t.Helper()
	var links []string
	for link := range want {
		links = append(links, link)
	}
	slices.Sort(links)
	o := run(t, n, opts, links...)
	for i, f := range o.findings {
		if got := verdictOf(f); got != want[links[i]] {
			t.Errorf("%s\n got %s (%s)\nwant %s", links[i], got, f.Detail, want[links[i]])
		}
	}
	return o
}

func assertEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func (o outcome) assertOneWarning(t *testing.T, part string) {
	t.Helper()
	if len(o.warnings) != 1 || !strings.Contains(o.warnings[0], part) {
		t.Errorf("warnings are %q, want one with %q", o.warnings, part)
	}
}

// reply answers with a status, a body, and headers as name and value in turn.
func reply(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = w.Write([]byte(body))
	}
}

func redirect(status int, to string) http.HandlerFunc { return reply(status, "", "Location", to) }

func hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// atFirst gives the first requests one answer, and the rest another.
func atFirst(count int, first, later http.HandlerFunc) http.HandlerFunc {
	var mu sync.Mutex
	return func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		count--
		early := count >= 0
		mu.Unlock()
		if early {
			first(w, r)
		} else {
			later(w, r)
		}
	}
}

// routes maps the patterns of an http.ServeMux to their answers.
type routes map[string]http.HandlerFunc

func (all routes) network() *network {
	mux := http.NewServeMux()
	for pattern, handler := range all {
		mux.Handle(pattern, handler)
	}
	return &network{Handler: mux}
}
