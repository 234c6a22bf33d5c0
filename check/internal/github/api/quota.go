package api

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/linkvet/linkvet/check/internal/fetch"
)

// clockSlack is added to a wait, since GitHub gives its times in whole seconds.
const clockSlack = time.Second

// A quota is one of GitHub's allowances of requests, and what is known of its state.
type quota struct {
	opts *Options
	// warning is what to say when the run goes on without it, with %s for the time of its reset.
	warning string
	// turns holds REST requests back until they can know whether it is spent.
	turns chan struct{}

	mu    sync.Mutex
	reset time.Time
	// refusals counts the waits that were asked for since the last answer, and waited adds up those before the latest.
	refusals         int
	waited, lastWait time.Duration
	// Each reset is announced once, and warned of once.
	announced, warned bool
}

func newQuota(opts *Options, warning string) *quota {
	return &quota{opts: opts, warning: warning, turns: make(chan struct{}, Concurrency)}
}

// await returns when the quota may be used, or errSpent if that is too far off.
func (q *quota) await(ctx context.Context) error {
	for ctx.Err() == nil {
		if q.isOut() {
			return errSpent
		}
		left := time.Until(q.resetTime())
		if left <= 0 {
			return nil
		}
		q.announceWait()
		if err := fetch.Sleep(ctx, left+clockSlack); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// isOut reports whether the quota is spent and is not to be waited for. That is
// also so once waiting has proved useless, or a run might never end.
func (q *quota) isOut() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	left := time.Until(q.reset)
	return left > 0 && (left > q.opts.MaxWait || q.waited/2 >= q.opts.MaxWait)
}

func (q *quota) resetTime() time.Time {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.reset
}

func (q *quota) noteRefusal(wait time.Duration) {
	q.mu.Lock()
	defer q.mu.Unlock()
	// Requests that were in flight together meet the same refusal.
	if time.Now().After(q.reset) {
		const mostDoublings = 10
		wait = max(wait, time.Second<<min(q.refusals, mostDoublings))
		q.refusals, q.waited, q.lastWait = q.refusals+1, q.waited+q.lastWait, wait
		q.announced, q.warned = false, q.warned && q.refusals > 1
	}
	if reset := time.Now().Add(wait); reset.After(q.reset) {
		q.reset = reset
	}
}

func (q *quota) noteAnswer() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.refusals, q.waited, q.lastWait = 0, 0, 0
}

func (q *quota) announceWait() {
	if q.isFirst(&q.announced) {
		q.opts.Waiting("GitHub's quota", q.resetTime())
	}
}

func (q *quota) warnOnce() {
	if q.isFirst(&q.warned) {
		q.opts.Warn(fmt.Sprintf(q.warning, clockTime(q.resetTime())))
	}
}

// isFirst sets one of the quota's flags, and reports whether it was unset.
func (q *quota) isFirst(flag *bool) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	first := !*flag
	*flag = true
	return first
}

// clockTime rounds up, so that the quota is back at the time shown.
func clockTime(t time.Time) string {
	return t.Add(time.Minute - 1).Format("15:04 MST")
}

// askedWait recognises both kinds of rate limit, in every form that they come
// in, and returns how long to wait. It returns zero for any other reply.
func askedWait(resp *fetch.Response) time.Duration {
	wait, hasWait := fetch.RetryAfter(resp.Header)
	spent := resp.Header.Get("X-Ratelimit-Remaining") == "0"
	isSecondary := func() bool { return bytes.Contains(resp.Body, []byte("secondary rate limit")) }
	switch resp.Status {
	case http.StatusTooManyRequests:
	case http.StatusForbidden:
		if !hasWait && !spent && !isSecondary() {
			return 0
		}
	default:
		if resp.URL.Path != graphPath || !isGraphRateLimit(resp.Body) {
			return 0
		}
		spent = !isSecondary() // GraphQL can refuse while points remain.
	}
	if hasWait {
		return max(wait, time.Second)
	}
	if reset, err := strconv.ParseInt(resp.Header.Get("X-Ratelimit-Reset"), 10, 64); spent && err == nil {
		return max(fetch.Until(resp.Header, time.Unix(reset, 0)), time.Second)
	}
	return time.Minute // GitHub's advice where it names no time.
}
