package platform

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/linkvet/linkvet/check/internal/fetch"
	"github.com/linkvet/linkvet/check/verdict"
)

// A session sends a run's requests to one API.
type session struct {
	client  *fetch.Client
	host    string
	maxWait time.Duration

	mu          sync.Mutex
	pausedUntil time.Time
}

// An answer is an API's reply. Its status is zero if there was none.
type answer[Body any] struct {
	status int
	// body is nil unless the reply was JSON of the expected shape.
	body *Body
	// otherwise is the verdict if the caller can make nothing of the answer. It is always unverified.
	otherwise verdict.Verdict
}

// get asks the API at a path, once any pause is over.
func get[Body any](ctx context.Context, s *session, path string, query url.Values) answer[Body] {
	if !s.awaitPause(ctx) {
		return answer[Body]{otherwise: s.rateLimited()}
	}
	var got answer[Body]
	resp, err := s.client.Do(ctx, fetch.Request{
		URL:     &url.URL{Scheme: "https", Host: s.host, Path: path, RawQuery: query.Encode()},
		Prepare: func(r *http.Request) { r.Header.Set("Accept", "application/json") },
		Want:    fetch.WholeBody,
		Refresh: func(resp *fetch.Response) string {
			if body := new(Body); json.Unmarshal(resp.Body, body) == nil {
				got.body = body
			}
			return ""
		},
	})
	if err != nil {
		got.otherwise = fetch.Explain(err)
	} else {
		got.status, got.otherwise = resp.Status, resp.Verdict()
		got.otherwise.HTTPStatus = 0 // It is not the page's.
	}
	if got.otherwise.Status != verdict.Unverified {
		got.otherwise = verdict.For(verdict.UnexpectedReply, "the API at "+s.host+" gave no answer that could be understood")
	}
	return got
}

func (s *session) rateLimited() verdict.Verdict {
	return verdict.For(verdict.RateLimited, "the API at "+s.host+" takes no more requests from this address for now")
}

// pause holds back the requests that follow.
func (s *session) pause(wait time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if until := time.Now().Add(wait); until.After(s.pausedUntil) {
		s.pausedUntil = until
	}
}

// awaitPause reports false if the pause is too long to wait for.
func (s *session) awaitPause(ctx context.Context) bool {
	s.mu.Lock()
	wait := time.Until(s.pausedUntil)
	s.mu.Unlock()
	if wait > s.maxWait {
		return false
	}
	_ = fetch.Sleep(ctx, wait) // A context that has ended also fails the request that follows.
	return true
}

func alive(title string) verdict.Verdict { return verdict.Verdict{Status: verdict.OK, Title: title} }
