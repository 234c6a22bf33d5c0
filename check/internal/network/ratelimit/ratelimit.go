// Package ratelimit decides when a request may be sent, and whether to send it again after a refusal,
// which is a reply with status 429 or 503.
//
// Each host has an adaptive rate limiter. After a refusal it starts with a request every
// 150 ms, speeds up while the host serves them, and then keeps for a while to a rate a little
// below the one that was refused. A request that is refused twice is sent alone, to test for a
// limit on connections. If slowing down does not stop a host's 503s, they come from a
// flaky backend, and are only retried.
//
// Each host also has a circuit breaker, which rejects most requests while the host serves none.
//
// A scope is a part of a host that is limited apart from the rest, such as its search. It has
// a rate limiter and a breaker of its own. A [Quota] is for a limit that an API documents.
package ratelimit

import (
	"net/http"
	"net/url"
	"time"

	"github.com/linkvet/linkvet/check/verdict"
)

// A Policy holds the user's settings for retrying and waiting. Every layer reads the same one.
type Policy struct {
	// Retries is how often a transient failure is retried. Refusals do not count against it.
	Retries int
	// MaxWait is the longest wait that a server can ask for.
	MaxWait time.Duration
	// Waiting, if set, is told what requests have begun to wait for, and until when.
	Waiting func(what string, until time.Time)
}

// Announce tells the user of a wait.
func (p Policy) Announce(what string, until time.Time) {
	if p.Waiting != nil {
		p.Waiting(what, until)
	}
}

// Limits say how much load one host may get.
type Limits struct {
	Concurrency int
	Interval    time.Duration // the least time between the starts of two requests
	// ScopeOf, if set, names the scope that a path is known to be in, or returns "".
	ScopeOf func(path string) string
}

// A Request is what a [Limiter] needs to know of an HTTP request.
type Request struct {
	URL *url.URL
	// NoWait fails the request at once, rather than wait for a host that refuses requests.
	NoWait bool
	// Quota, if set, is what the request is counted against.
	Quota *Quota
}

// A Reply is what came of sending a request once.
type Reply struct {
	Status int // 0 if there was none
	// Failure is set after a timeout, a broken connection, a 429 or a 5xx.
	Failure *verdict.Verdict
	// RetryAfter is the wait that the reply names, or 0.
	RetryAfter time.Duration
	// OverQuota is set if the API has refused the request because of its quota.
	OverQuota OverQuota
	Took      time.Duration
}

// A RejectedError is why a request was not sent. That of an open breaker has the host's
// last failure, so that a report does not depend on which links happened to be the trial requests.
type RejectedError struct{ Verdict verdict.Verdict }

func (e *RejectedError) Error() string { return e.Verdict.Detail }

var errHostPaused = &RejectedError{verdict.For(verdict.RateLimited, "the host has asked for a pause")}

// IsRefusal reports whether a status asks a client to slow down.
// If [Limiter.Do] ends with one, it has already retried as often as is useful.
func IsRefusal(status int) bool {
	return status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable
}

// A sender sends a request once, or returns why it has not.
type sender func() (Reply, error)
