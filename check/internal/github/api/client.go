// Package api talks to api.github.com, and is the only holder of the token.
//
// It gathers the questions of concurrent callers into GraphQL batches, sends
// REST requests, and keeps to GitHub's quotas: it waits for one that comes back
// soon enough, and otherwise gives no answers until it has come back.
package api

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/linkvet/linkvet/check/internal/fetch"
	"github.com/linkvet/linkvet/check/internal/memo"
)

const (
	// Host serves both GraphQL and REST.
	Host = "api.github.com"
	// Concurrency is the most requests that Host should have in flight.
	Concurrency = 4

	version = "2022-11-28"
)

// Options configure a Client. Only Token and MaxWait may be left out.
type Options struct {
	Token string
	// MaxWait is the longest wait for a quota to come back.
	MaxWait time.Duration
	// Remaining counts the links to GitHub that have no verdict yet.
	Remaining func() int
	Warn      func(message string)
	Waiting   func(what string, until time.Time)
}

// A Client is safe for concurrent use. All its calls must share one context,
// because one caller's batch carries the questions of others.
type Client struct {
	http *fetch.Client
	opts Options

	// GitHub counts these three apart.
	graphQuota, restQuota, visitorQuota *quota

	queue        queue
	answers      *memo.Recent[question, answer]
	repositories *memo.Recent[string, repositoryAnswer]
	replies      *memo.Recent[replyKey, Reply]

	// stopped ends when the client gives up.
	stopped context.Context
	stop    context.CancelFunc

	mu     sync.Mutex
	token  string          // empty once GitHub has refused it
	barred map[string]bool // owners that refuse the token, in lower case
}

// New returns a Client that makes its requests through client.
func New(client *fetch.Client, opts Options) *Client {
	c := &Client{
		http: client, opts: opts, token: opts.Token, barred: map[string]bool{},
		queue:        newQueue(),
		answers:      memo.NewRecent(6<<20, answerSize),
		repositories: memo.NewRecent(4<<20, repositorySize),
		replies:      memo.NewRecent(2<<20, replySize),
	}
	c.stopped, c.stop = context.WithCancel(context.Background())
	c.graphQuota = newQuota(&c.opts, "the GitHub token's GraphQL quota is spent until %s; going on without it until then")
	c.restQuota = newQuota(&c.opts, "the GitHub token's REST quota is spent until %s; going on without it until then")
	c.visitorQuota = newQuota(&c.opts, "GitHub's API quota for visitors is spent until %s, so some links stay unverified; set GITHUB_TOKEN to lift it")
	return c
}

// HasTokenFor reports whether there is a token to use for an owner, or for an OWNER/NAME.
func (c *Client) HasTokenFor(name string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.token != "" && !c.barred[strings.ToLower(ownerOf(name))]
}

// TokenIsSpent reports whether neither GraphQL nor REST will answer the token for now.
func (c *Client) TokenIsSpent() bool { return c.graphQuota.isOut() && c.restQuota.isOut() }

func ownerOf(repo string) string {
	owner, _, _ := strings.Cut(repo, "/")
	return owner
}

// dropToken is for good: to repeat a bad token locks its owner out.
func (c *Client) dropToken() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.token != "" {
		c.token = ""
		c.opts.Warn("GitHub refused the token; going on without it")
	}
}

func (c *Client) dropTokenFor(owner string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if key := strings.ToLower(owner); !c.barred[key] {
		c.barred[key] = true
		c.opts.Warn(owner + " does not accept the GitHub token; its links are checked without it")
	}
}

// errSpent means that a request was not answered for lack of quota.
var errSpent = errors.New("the quota is spent")

// send makes a request against a quota, and repeats it after every refusal that it may wait out.
func (c *Client) send(ctx context.Context, q *quota, req fetch.Request) (*fetch.Response, error) {
	// A stop ends the waiting, but not a request that has been paid for.
	waiting, cancel := c.UntilStopped(ctx)
	defer cancel()
	req.Want = fetch.WholeBody
	req.Final = func(resp *fetch.Response) bool { return askedWait(resp) > 0 }
	for {
		if err := q.await(waiting); err != nil {
			return nil, err
		}
		resp, err := c.http.Do(ctx, req)
		if err != nil {
			return nil, err
		}
		if wait := askedWait(resp); wait > 0 {
			q.noteRefusal(wait)
			continue
		}
		q.noteAnswer()
		if resp.Status == http.StatusUnauthorized && q != c.visitorQuota {
			c.dropToken()
		}
		return resp, nil
	}
}

// setHeaders runs on every hop, so no redirect can carry the token elsewhere.
func (c *Client) setHeaders(r *http.Request, accept MediaType, withToken bool) {
	r.Header.Set("Accept", string(accept))
	r.Header.Set("X-Github-Api-Version", version)
	c.mu.Lock()
	defer c.mu.Unlock()
	if withToken && c.token != "" && r.URL.Scheme == "https" && r.URL.Host == Host {
		r.Header.Set("Authorization", "Bearer "+c.token)
	}
}
