package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"
)

// attempt sends one request, holding the host's slot and a global one.
func (v *visit) attempt(ctx context.Context, h *host, at *url.URL) (*Response, error) {
	c := claim{section: sectionOf(at), refused: v.refused}
	sent, err := h.start(ctx, v.slots, c)
	if err != nil {
		return nil, err
	}
	// The host is slowed down before its slot is given up, or the next in line would slip through.
	defer h.finish(v.slots, c)

	resp, err := v.roundTrip(ctx, at)
	h.recordTimeouts(resp, err)
	if err != nil {
		return nil, err
	}
	resp.final = v.req.Final != nil && v.req.Final(resp)
	switch {
	case resp.final:
	case asksToSlowDown(resp.Status):
		resp.askAgain = v.recordRefusal(h, sent, resp)
		resp.final = !resp.askAgain
	default:
		h.recordServed(sent)
	}
	return resp, nil
}

func (v *visit) roundTrip(parent context.Context, at *url.URL) (*Response, error) {
	ctx, limit := withTimeLimit(parent, cmp.Or(v.req.Timeout, v.opts.Timeout))
	defer limit.cancel()
	request, err := v.newRequest(ctx, at)
	if err != nil {
		return nil, err
	}
	if v.opts.UserAgent != "" {
		request.Header.Set("User-Agent", v.opts.UserAgent)
	}
	v.credentials.add(request, v.req.URL)
	stop := v.watchSilence(at)
	reply, err := v.opts.Transport.RoundTrip(request)
	if stop(); err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	defer reply.Body.Close()
	if reply.StatusCode == http.StatusProxyAuthRequired {
		return nil, errProxyRefused
	}
	v.cookies.keep(at, reply.Header)

	resp := &Response{URL: at, Status: reply.StatusCode, Header: reply.Header, release: func() {}}
	if want := v.wantedBytes(resp); want > 0 {
		// The status stands even if the body breaks off, so that is no error.
		resp.BrokeOff = v.bodies.read(ctx, limit, resp, decoded(reply), want) != nil
		resp.stalled = resp.BrokeOff && errors.Is(context.Cause(ctx), errTimeout)
	}
	return resp, nil
}

func (v *visit) wantedBytes(resp *Response) int64 {
	switch {
	case resp.Status >= http.StatusBadRequest:
		return errorBodyBytes
	case resp.OK() && v.req.Want != nil:
		return min(v.req.Want(resp), MaxBodyBytes)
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
