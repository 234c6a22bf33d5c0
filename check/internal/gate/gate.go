// Package gate says when a request may go, and whether to ask again after a refusal.
//
// Each host has a gate, which learns its pace. After a 429 or a 503 it starts
// with a request every 150 ms, speeds up while the host serves them, and then
// keeps for a while to a pace a little slower than the one that was refused. A
// request that is refused twice goes alone, in case the limit is on connections.
// Where slowing down does not stop a host's 503s, they are a bad backend's, and
// are only retried. A host or a section that serves nothing is given up on.
//
// An [Allowance] is a second gate, for a limit that a service declares.
package gate

import (
	"context"
	"net/http"
	"net/url"
	"time"

	"github.com/linkvet/linkvet/check/verdict"
)

// Limits say how hard one host may be pressed.
type Limits struct {
	Concurrency int
	Interval    time.Duration // the least time between the starts of two requests
}

// A Request is what a gate needs to know of one.
type Request struct {
	URL *url.URL
	// NoWait fails the request at once, rather than wait for a host that refuses requests.
	NoWait bool
	// Allowance, if set, is what the request is counted against.
	Allowance *Allowance
}

// A Reply is what came of sending a request once.
type Reply struct {
	Status   int // 0 if there was none
	TimedOut bool
	// RetryAfter is the wait that the reply names, or 0.
	RetryAfter time.Duration
	// IsFinal means that the reply stands, whatever its status invites.
	IsFinal bool
	// Limited is set if the request's allowance has refused it.
	Limited Limited
	Took    time.Duration
}

// A ClosedError is why a request was not sent.
type ClosedError struct {
	Reason verdict.Reason
	text   string
}

func (e *ClosedError) Error() string { return e.text }

var (
	errNotWaitedFor   = &ClosedError{verdict.RateLimited, "the host has asked for a pause"}
	errKeepsTimingOut = &ClosedError{verdict.Timeout, "no answer, time after time, so the host was given up on"}
	errUnavailable    = &ClosedError{
		verdict.ServerError, "the host keeps answering 503 Service Unavailable, so it was given up on",
	}
	errRateLimited = &ClosedError{
		verdict.RateLimited, "the host keeps answering 429 Too Many Requests, so it was given up on",
	}
)

// IsRefusal reports whether a status asks a client to slow down. A gate has tried again as often as is useful.
func IsRefusal(status int) bool {
	return status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable
}

// Pass calls send when the request may go, and again after each refusal that is worth waiting out.
// If it returns nil, the last reply stands.
func (t *Table) Pass(ctx context.Context, req Request, send func() Reply) error {
	h := t.use(req.URL)
	defer t.release(h)
	if req.Allowance == nil {
		return h.pass(ctx, req, send)
	}
	// The allowance comes first, so that a request which waits for it has no place at the host.
	return req.Allowance.pass(ctx, func() (last Reply, err error) {
		err = h.pass(ctx, req, func() Reply {
			last = send()
			return last
		})
		return last, err
	})
}
