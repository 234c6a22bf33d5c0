package fetch

import (
	"bytes"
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
	v.cookies.SetCookies(at, reply.Cookies())

	resp := &Response{URL: at, Status: reply.StatusCode, Header: reply.Header}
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

func (v *visit) newRequest(ctx context.Context, at *url.URL) (*http.Request, error) {
	method, body := http.MethodGet, io.Reader(nil)
	if v.req.Body != nil {
		method, body = http.MethodPost, bytes.NewReader(v.req.Body)
	}
	request, err := http.NewRequestWithContext(ctx, method, WithoutFragment(at), body)
	if err != nil {
		return nil, errInvalidURL
	}
	request.Header.Set("User-Agent", userAgent)
	// Some sites answer 404 to a client that does not ask for HTML.
	request.Header.Set("Accept", "text/html,application/xhtml+xml,*/*;q=0.8")
	request.Header.Set("Accept-Language", "en,*;q=0.5")
	if at.User != nil {
		password, _ := at.User.Password()
		request.SetBasicAuth(at.User.Username(), password)
	}
	for _, cookie := range v.cookies.Cookies(at) {
		request.AddCookie(cookie)
	}
	if v.req.Prepare != nil {
		v.req.Prepare(request)
	}
	return request, nil
}
