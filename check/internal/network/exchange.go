package network

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"time"

	"golang.org/x/sync/semaphore"
)

// exchange sends a request once and reads its reply.
func (c *Client) exchange(parent context.Context, req *call) (*Response, error) {
	start := time.Now()
	ctx, lease := withLease(parent, cmp.Or(req.Timeout, c.opts.Timeout))
	defer lease.end()
	request, err := c.newRequest(ctx, req)
	if err != nil {
		return nil, err
	}
	reply, err := c.opts.Transport.RoundTrip(request)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	defer reply.Body.Close()
	if reply.StatusCode == http.StatusProxyAuthRequired {
		return nil, errProxyRefused
	}
	req.cookies.keep(req.at, reply.Header)

	resp := &Response{URL: req.at, Status: reply.StatusCode, Header: reply.Header}
	// A caller's transport may not say how it has connected.
	isUnverified := reply.TLS != nil && len(reply.TLS.VerifiedChains) == 0
	resp.verified = req.at.Scheme == "https" && !isUnverified
	if want := req.wantedBytes(resp); want > 0 {
		// The status stands even if the body breaks off, so that is no error.
		resp.BrokeOff = c.bodies.decodeAndRead(ctx, lease, resp, reply.Body, want) != nil
		if resp.BrokeOff && hasTimedOut(ctx) {
			resp.stalled = context.Cause(ctx)
		}
	}
	resp.Took = time.Since(start)
	req.inspect(resp)
	return resp, nil
}

func (c *Client) newRequest(ctx context.Context, req *call) (*http.Request, error) {
	method := http.MethodGet
	var body io.Reader
	if req.Body != nil {
		method = http.MethodPost
		body = bytes.NewReader(req.Body)
	}
	request, err := http.NewRequestWithContext(ctx, method, req.at.Scheme+"://"+req.at.Host, body)
	if err != nil {
		return nil, errInvalidURL
	}
	request.URL = forSending(req.at)
	request.Close = req.isHealthCheck
	request.Header.Set("User-Agent", userAgent)
	// Some sites answer 404 to a client that does not ask for HTML.
	request.Header.Set("Accept", "text/html,application/xhtml+xml,*/*;q=0.8")
	request.Header.Set("Accept-Language", "en,*;q=0.5")
	if req.at.User != nil {
		password, _ := req.at.User.Password()
		request.SetBasicAuth(req.at.User.Username(), password)
	}
	if cookies := req.cookies.headerFor(req.at); cookies != "" {
		request.Header.Set("Cookie", cookies)
	}
	if req.Token != "" && req.at.Scheme == req.URL.Scheme && req.at.Host == req.URL.Host {
		request.Header.Set("Authorization", "Bearer "+req.Token)
	}
	maps.Copy(request.Header, req.Header)
	if c.opts.UserAgent != "" {
		request.Header.Set("User-Agent", c.opts.UserAgent)
	}
	// These are looked up at every hop, so no redirect can carry one to another host.
	if headers := c.opts.Headers(req.at); headers != nil {
		maps.Copy(request.Header, headers)
		c.sentHeaders.Store(req.URL.Hostname(), true)
	}
	return request, nil
}

func (req *Request) wantedBytes(resp *Response) int64 {
	switch {
	case resp.Status >= http.StatusBadRequest:
		return errorBodyBytes
	case resp.OK() && req.Want != nil:
		return req.Want(resp)
	}
	return 0
}

// A lease is the time and the memory that one exchange may use. Its clock stops while it waits for memory,
// since we then keep the server waiting.
type lease struct {
	timer    *time.Timer
	deadline time.Time
	cancel   context.CancelCauseFunc
	// held has a permit each until the lease ends.
	held []*semaphore.Weighted
}

func withLease(parent context.Context, timeout time.Duration) (context.Context, *lease) {
	ctx, cancel := context.WithCancelCause(parent)
	timer := time.AfterFunc(timeout, func() { cancel(fmt.Errorf("%w within %s", errTimeout, timeout)) })
	return ctx, &lease{timer: timer, deadline: time.Now().Add(timeout), cancel: cancel}
}

func hasTimedOut(ctx context.Context) bool { return errors.Is(context.Cause(ctx), errTimeout) }

func (l *lease) acquire(ctx context.Context, permits *semaphore.Weighted, n int64) error {
	left := time.Until(l.deadline)
	l.timer.Stop()
	err := permits.Acquire(ctx, n)
	l.deadline = time.Now().Add(left)
	l.timer.Reset(left)
	return err
}

func (l *lease) end() {
	l.timer.Stop()
	l.cancel(nil)
	for _, permits := range l.held {
		permits.Release(1)
	}
}
