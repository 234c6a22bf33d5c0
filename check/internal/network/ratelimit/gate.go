// Package ratelimit says when a request may go, and whether to ask again after a refusal.
//
// Each host has a rate limiter, which learns its pace. After a 429 or a 503 it starts
// with a request every 150 ms, speeds up while the host serves them, and then
// keeps for a while to a pace a little slower than the one that was refused. A
// request that is refused twice is sent alone, to test for a limit on connections.
// Where slowing down does not stop a host's 503s, they are a bad backend's, and
// are only retried.
//
// Each host also has a circuit breaker, which rejects most requests while the host serves none.
//
// A scope is a part of a host that is limited apart from the rest, such as its search. It has
// a rate limiter and a breaker of its own. An [Allowance] is for a limit that a service declares.
package ratelimit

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
	// ScopeOf, if set, names the scope that a path is known to be in, or returns "".
	ScopeOf func(path string) string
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
	Status int // 0 if there was none
	// Failure is set if the host has failed or refused: by a timeout, a cut connection, a 429 or a 5xx.
	Failure *verdict.Verdict
	// RetryAfter is the wait that the reply names, or 0.
	RetryAfter time.Duration
	// Limited is set if the request's allowance has refused it.
	Limited Limited
	Took    time.Duration
}

// A RejectedError is why a request was not sent. That of an open breaker has the host's
// last failure, so that a report does not depend on which links happened to be the trials.
type RejectedError struct{ Verdict verdict.Verdict }

func (e *RejectedError) Error() string { return e.Verdict.Detail }

var errNotWaitedFor = &RejectedError{verdict.For(verdict.RateLimited, "the host has asked for a pause")}

// IsRefusal reports whether a status asks a client to slow down. A gate has tried again as often as is useful.
func IsRefusal(status int) bool {
	return status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable
}

// A sender sends a request once, or returns why it has not.
type sender func() (Reply, error)

// Pass calls send when the request may go, and again after each refusal that is worth waiting out.
// If it returns nil, the last reply stands.
func (t *Table) Pass(ctx context.Context, req Request, send func() Reply) error {
	h := t.use(req.URL, "")
	defer t.release(h)
	next := func() (Reply, error) { return h.pass(ctx, req, func() (Reply, error) { return send(), nil }) }

	// A scope and an allowance come before the host, so that a request which waits for them has no place there.
	if name := h.scopeOf(req.URL); name != "" {
		scope := t.use(req.URL, name)
		defer t.release(scope)
		next = func() (Reply, error) { return scope.pass(ctx, req, h.hidingFailures(ctx, req, send)) }
	}
	if req.Allowance != nil {
		return req.Allowance.pass(ctx, next)
	}
	_, err := next()
	return err
}

// hidingFailures returns a sender that keeps to the host's limits, but leaves failures to the request's scope.
func (h *host) hidingFailures(ctx context.Context, req Request, send func() Reply) sender {
	return func() (reply Reply, err error) {
		_, err = h.pass(ctx, req, func() (Reply, error) {
			reply = send()
			if reply.Failure != nil {
				return Reply{}, nil
			}
			return reply, nil
		})
		return reply, err
	}
}
