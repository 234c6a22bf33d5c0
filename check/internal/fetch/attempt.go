package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
)

// errorBodyBytes is enough of a refusal to recognise a bot wall or an API's message.
const errorBodyBytes = 64 << 10

// attempt sends one request, holding the host's slot and then a global one.
func (v *visit) attempt(ctx context.Context, h *host, at *url.URL) (*Response, error) {
	release, err := h.acquire(ctx, v.slots)
	if err != nil {
		return nil, err
	}
	defer release()

	resp, err := v.network.watch(ctx, at.Hostname(), func(ctx context.Context) (*Response, error) {
		ctx, cancel := context.WithTimeout(ctx, v.opts.Timeout)
		defer cancel()
		resp, err := v.roundTrip(ctx, at)
		if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
			err = fmt.Errorf("%w within %s", errTimeout, v.opts.Timeout)
		}
		return resp, err
	})
	h.record(resp, err)
	if err != nil {
		return nil, err
	}
	if resp.final = v.req.Final != nil && v.req.Final(resp); resp.final {
		return resp, nil
	}
	// Pause before giving up the slot, or the next in line would slip through.
	return resp, v.honourWait(h, resp)
}

func (v *visit) roundTrip(ctx context.Context, at *url.URL) (*Response, error) {
	request, err := v.newRequest(ctx, at)
	if err != nil {
		return nil, err
	}
	reply, err := v.opts.Transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	v.keepCookies(at, reply)

	resp := &Response{URL: at, Status: reply.StatusCode, Header: reply.Header, release: func() {}}
	var want int64
	switch {
	case resp.Status >= http.StatusBadRequest:
		want = errorBodyBytes
	case resp.OK() && v.req.Want != nil:
		want = min(v.req.Want(resp), MaxBodyBytes)
	}
	if want == 0 {
		return resp, nil
	}
	// The status stands even if the body breaks off, so that is no error.
	body, err := io.ReadAll(io.LimitReader(reply.Body, want+1))
	resp.Body, resp.Complete = body[:min(int64(len(body)), want)], err == nil && int64(len(body)) <= want
	resp.stalled = err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded)
	return resp, nil
}
