package github

import (
	"bytes"
	"context"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/linkvet/linkvet/check/internal/fetch"
)

const (
	apiVersion = "2022-11-28"

	acceptJSON = "application/vnd.github+json"
	acceptRaw  = "application/vnd.github.raw"
	acceptSHA  = "application/vnd.github.sha" // a commit without its diff
)

// api is the door to api.github.com, and the only holder of the token.
type api struct {
	client *fetch.Client
	warn   func(string)

	mu     sync.Mutex
	token  string          // empty once refused or spent
	barred map[string]bool // owners that refuse the token, in lower case

	// restTurns holds REST requests back until they can know whether a quota is spent.
	restTurns chan struct{}
	// REST has quotas of its own: one for the token, and one for visitors.
	tokenQuotaSpent, visitorQuotaSpent atomic.Bool
}

func newAPI(client *fetch.Client, token string, warn func(string)) *api {
	return &api{client: client, token: token, warn: warn, barred: map[string]bool{}, restTurns: make(chan struct{}, Limits[apiHost].Concurrency)}
}

// hasTokenFor reports whether to use the token for an owner, or for an OWNER/NAME.
func (a *api) hasTokenFor(name string) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.token != "" && !a.barred[strings.ToLower(ownerOf(name))]
}

func ownerOf(repo string) string {
	owner, _, _ := strings.Cut(repo, "/")
	return owner
}

func (a *api) dropToken(why string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.token != "" {
		a.token = ""
		a.warn(why + "; going on without it")
	}
}

func (a *api) bar(owner string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if key := strings.ToLower(owner); !a.barred[key] {
		a.barred[key] = true
		a.warn(owner + " does not accept the GitHub token; its links are checked without it")
	}
}

func (a *api) do(ctx context.Context, req fetch.Request, accept string, withToken bool) (*fetch.Response, error) {
	req.Want, req.Throttled, req.Patience = fetch.WholeBody, throttled, fetch.MaxWait
	req.Prepare = func(r *http.Request) {
		r.Header.Set("Accept", accept)
		r.Header.Set("X-Github-Api-Version", apiVersion)
		if req.Body != nil {
			r.Header.Set("Content-Type", "application/json")
		}
		a.mu.Lock()
		defer a.mu.Unlock()
		// This runs on every hop, so no redirect can carry the token elsewhere.
		if withToken && a.token != "" && r.URL.Scheme == "https" && r.URL.Host == apiHost {
			r.Header.Set("Authorization", "Bearer "+a.token)
		}
	}
	resp, err := a.client.Do(ctx, req)
	if err == nil && withToken && resp.Status == http.StatusUnauthorized {
		a.dropToken("GitHub refused the token")
	}
	return resp, err
}

// throttled recognises both kinds of rate limit, in every form that they come in.
func throttled(resp *fetch.Response) (time.Duration, bool) {
	wait, hasWait := fetch.RetryAfter(resp.Header)
	spent := resp.Header.Get("X-Ratelimit-Remaining") == "0"
	secondary := bytes.Contains(resp.Body, []byte("secondary rate limit"))
	switch resp.Status {
	case http.StatusTooManyRequests:
	case http.StatusForbidden:
		if !hasWait && !spent && !secondary {
			return 0, false
		}
	default:
		if resp.URL.Path != graphPath || !isGraphRateLimit(resp.Body) {
			return 0, false
		}
		spent = !secondary // GraphQL can refuse while points remain.
	}
	if hasWait {
		return wait, true
	}
	if reset, err := strconv.ParseInt(resp.Header.Get("X-Ratelimit-Reset"), 10, 64); spent && err == nil {
		return max(fetch.Until(resp.Header, time.Unix(reset, 0)), time.Second), true
	}
	return fetch.MaxWait, true
}
