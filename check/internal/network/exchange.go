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
)

// An exchange is the layer that sends a request once and reads its reply.
type exchange struct {
	transport   http.RoundTripper
	timeout     time.Duration
	userAgent   string // the user's, if any
	credentials *credentials
	bodies      *bodyBudget
}

func (e exchange) do(parent context.Context, c *call) (*Response, error) {
	start := time.Now()
	ctx, limit := withTimeLimit(parent, cmp.Or(c.Timeout, e.timeout))
	defer limit.cancel()
	request, err := e.newRequest(ctx, c)
	if err != nil {
		return nil, err
	}
	reply, err := e.transport.RoundTrip(request)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	defer reply.Body.Close()
	if reply.StatusCode == http.StatusProxyAuthRequired {
		return nil, errProxyRefused
	}
	c.cookies.keep(c.at, reply.Header)

	resp := &Response{URL: c.at, Status: reply.StatusCode, Header: reply.Header}
	// A caller's transport may not say how it has connected.
	isUnverified := reply.TLS != nil && len(reply.TLS.VerifiedChains) == 0
	resp.verified = c.at.Scheme == "https" && !isUnverified
	if want := c.wantedBytes(resp); want > 0 {
		release, err := e.bodies.decodeAndRead(ctx, limit, resp, reply.Body, want)
		defer release()
		// The status stands even if the body breaks off, so that is no error.
		resp.BrokeOff = err != nil
		if resp.BrokeOff && hasTimedOut(ctx) {
			resp.stalled = context.Cause(ctx)
		}
	}
	resp.Took = time.Since(start)
	c.inspect(resp)
	return resp, nil
}

func (e exchange) newRequest(ctx context.Context, c *call) (*http.Request, error) {
	method := http.MethodGet
	var body io.Reader
	if c.Body != nil {
		method = http.MethodPost
		body = bytes.NewReader(c.Body)
	}
	request, err := http.NewRequestWithContext(ctx, method, c.at.Scheme+"://"+c.at.Host, body)
	if err != nil {
		return nil, errInvalidURL
	}
	request.URL = forSending(c.at)
	request.Header.Set("User-Agent", userAgent)
	// Some sites answer 404 to a client that does not ask for HTML.
	request.Header.Set("Accept", "text/html,application/xhtml+xml,*/*;q=0.8")
	request.Header.Set("Accept-Language", "en,*;q=0.5")
	if c.at.User != nil {
		password, _ := c.at.User.Password()
		request.SetBasicAuth(c.at.User.Username(), password)
	}
	if cookies := c.cookies.headerFor(c.at); cookies != "" {
		request.Header.Set("Cookie", cookies)
	}
	if c.Token != "" && c.at.Scheme == c.URL.Scheme && c.at.Host == c.URL.Host {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	maps.Copy(request.Header, c.Header)
	if e.userAgent != "" {
		request.Header.Set("User-Agent", e.userAgent)
	}
	e.credentials.add(request, c.URL)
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

// A timeLimit is a timeout that can leave out the time for which we keep the server waiting.
type timeLimit struct {
	timer    *time.Timer
	deadline time.Time
	end      context.CancelCauseFunc
}

func withTimeLimit(parent context.Context, timeout time.Duration) (context.Context, *timeLimit) {
	ctx, end := context.WithCancelCause(parent)
	timer := time.AfterFunc(timeout, func() { end(fmt.Errorf("%w within %s", errTimeout, timeout)) })
	return ctx, &timeLimit{timer, time.Now().Add(timeout), end}
}

func hasTimedOut(ctx context.Context) bool { return errors.Is(context.Cause(ctx), errTimeout) }

func (l *timeLimit) cancel() {
	l.timer.Stop()
	l.end(nil)
}

// without stops the clock while wait runs.
func (l *timeLimit) without(wait func() error) error {
	left := time.Until(l.deadline)
	l.timer.Stop()
	defer func() {
		l.deadline = time.Now().Add(left)
		l.timer.Reset(left)
	}()
	return wait()
}
