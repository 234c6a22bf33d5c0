// Package checktest runs the checker against an in-process network, in virtual
// time. It serves the tests of every package under check.
package checktest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"
)

// A Network answers every request in process, and keeps a log of them.
type Network struct {
	http.Handler
	// Fail, if set, may return an error in place of a reply.
	Fail    func(*http.Request) error
	Latency time.Duration
	// ShowsTests treats the requests that test the network like any other.
	// Without it they find the network sound at once, and are not logged.
	ShowsTests bool

	mu             sync.Mutex
	log            []Request
	inFlight, peak int
}

// A Request is an entry in the log.
type Request struct {
	Address  string // host and path
	HasToken bool
	At       time.Time
}

// RoundTrip implements [http.RoundTripper].
func (n *Network) RoundTrip(r *http.Request) (*http.Response, error) {
	isTest := slices.Contains([]string{"github.com/robots.txt", "doi.org/"}, r.URL.Host+r.URL.Path)
	if isTest && !n.ShowsTests {
		return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader("User-agent: *"))}, nil
	}
	defer n.begin(r)()
	if n.Fail != nil {
		if err := n.Fail(r); err != nil {
			return nil, err
		}
	}
	time.Sleep(n.Latency)
	reply := httptest.NewRecorder()
	n.ServeHTTP(reply, r)
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	return reply.Result(), nil
}

func (n *Network) begin(r *http.Request) (end func()) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.log = append(n.log, Request{
		r.URL.Host + r.URL.EscapedPath(), strings.HasPrefix(r.Header.Get("Authorization"), "Bearer "), time.Now(),
	})
	n.inFlight++
	n.peak = max(n.peak, n.inFlight)
	return func() {
		n.mu.Lock()
		defer n.mu.Unlock()
		n.inFlight--
	}
}

// Requests returns those whose host and path start with prefix.
func (n *Network) Requests(prefix string) []Request {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(n.log), func(r Request) bool { return !strings.HasPrefix(r.Address, prefix) })
}

// TokenUses returns the requests that carried a bearer token.
func (n *Network) TokenUses() []Request {
	return slices.DeleteFunc(n.Requests(""), func(r Request) bool { return !r.HasToken })
}

// Peak returns the most requests that were ever in flight at once.
func (n *Network) Peak() int {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.peak
}
