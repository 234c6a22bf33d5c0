package fetch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/linkvet/linkvet/check/internal/health"
	"github.com/linkvet/linkvet/check/verdict"
)

const (
	// knownHost is the one host that linkvet expects every network to reach.
	knownHost = "github.com"
	// missingPath exists on no host.
	missingPath = "/linkvet-network-check-7d3a91c4"

	probeTimeout = 10 * time.Second
	// restrictedTimeout is for the known host, once it has been found out of reach.
	restrictedTimeout = 2 * time.Second
)

// A prober finds the network's condition. It asks the known host over a new
// connection, so that the resolver and the certificate are tried too. Where that
// host is out of reach, one that has answered in this run can be its substitute.
type prober struct {
	transport    http.RoundTripper
	trustReplies bool
	usedPlain    atomic.Bool // since the last probe that found http sound
	restricted   bool

	mu            sync.Mutex
	lastServed    map[string]time.Time // by scheme: when some host last gave a reply that was no refusal
	limiting      []string             // a few hosts outside GitHub that have answered 429
	substitutes   []*url.URL
	hasSubstitute chan struct{} // closed with the first
}

func newProber(transport http.RoundTripper, trustReplies bool) *prober {
	return &prober{transport: transport, trustReplies: trustReplies, lastServed: map[string]time.Time{}, hasSubstitute: make(chan struct{})}
}

func (p *prober) probe(ctx context.Context) (condition health.Condition) {
	timeout := probeTimeout
	if p.restricted {
		timeout = restrictedTimeout
	}
	var plain sync.WaitGroup
	if p.usedPlain.Swap(false) {
		plain.Go(func() { condition.PlainDown = p.askKnownHost(ctx, "http", timeout) })
	}
	err := p.askKnownHost(ctx, "https", timeout)
	plain.Wait()
	if _, answered := errors.AsType[*wrongReplyError](condition.PlainDown); !answered || err != nil {
		condition.PlainDown = nil // Where http gets no reply, it gets no false one either.
	}
	if condition.PlainDown != nil {
		p.usedPlain.Store(true)
	}
	switch {
	case err == nil:
	case !p.anySubstituteAnswers(ctx):
		condition.Down = err
	case !p.restricted && p.askKnownHost(ctx, "https", restrictedTimeout) == nil:
		condition.Recovered = true
	default:
		condition.Restricted = true
	}
	p.restricted = condition.Restricted
	return condition
}

// A wrongReplyError is one that the host itself would not have sent.
type wrongReplyError struct{ text string }

func (w *wrongReplyError) Error() string { return w.text }

func (p *prober) askKnownHost(ctx context.Context, scheme string, timeout time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	robots := &url.URL{Scheme: scheme, Host: knownHost, Path: "/robots.txt"}
	resp, err := p.get(ctx, robots)
	if err != nil || p.trustReplies {
		return err
	}
	isItself := isRefusal(resp.Status) && p.isOnlyBusy(ctx, resp) ||
		resp.OK() && bytes.Contains(bytes.ToLower(resp.Body), []byte("user-agent:")) ||
		scheme == "http" && resp.Header.Get("Location") == "https://"+knownHost+robots.Path
	if isItself {
		return nil
	}
	return p.tellsPagesApart(ctx, resp)
}

// tellsPagesApart expects a reply for a page that exists, and fails unless the host also knows one that does not.
func (p *prober) tellsPagesApart(ctx context.Context, existing *Response) error {
	host := existing.URL.Host
	if !existing.OK() {
		return &wrongReplyError{fmt.Sprintf("a page that %s has was answered with %d", host, existing.Status)}
	}
	missing, err := p.get(ctx, &url.URL{Scheme: existing.URL.Scheme, Host: host, Path: missingPath})
	if err == nil && missing.Status < http.StatusBadRequest {
		return &wrongReplyError{fmt.Sprintf("a page that %s lacks was answered with %d", host, missing.Status)}
	}
	return err
}

// get sends one request, outside every queue, and returns an error in words for the user.
func (p *prober) get(ctx context.Context, u *url.URL) (*Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, Address(u), http.NoBody)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", userAgent)
	reply, err := p.transport.RoundTrip(request)
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, errors.New(u.Host + " does not answer")
	case err != nil && Explain(err).Reason == verdict.PrivateAddress:
		return nil, errOnlyPrivate
	case err != nil:
		return nil, fmt.Errorf("%s cannot be reached (%s)", u.Host, Explain(err).Detail)
	}
	defer reply.Body.Close()
	resp := &Response{URL: u, Status: reply.StatusCode, Header: reply.Header}
	if !p.trustReplies {
		resp.Body, _ = io.ReadAll(io.LimitReader(reply.Body, errorBodyBytes)) // What did arrive is looked at.
	}
	return resp, nil
}
