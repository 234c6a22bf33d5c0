// Package api talks to api.github.com, and is the only holder of the token.
//
// It gathers the questions of concurrent callers into GraphQL batches, sends
// REST requests, and keeps to GitHub's quotas: it waits for one that comes back
// soon enough, and otherwise gives no answers until it has come back.
package api

import (
	"context"
	"sync"
	"time"

	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/check/internal/network"
)

const (
	// Host serves both GraphQL and REST.
	Host = "api.github.com"
	// Concurrency is the most requests that Host should have in flight.
	Concurrency = 4

	version = "2022-11-28"
)

// Options configure a Client. Only Token may be left out.
type Options struct {
	Token string
	// Remaining counts the links to GitHub that have no verdict yet.
	Remaining func() int
	Warn      func(message string)
}

// A Client is safe for concurrent use. All its calls must share one context,
// because one caller's batch carries the questions of others.
type Client struct {
	http *network.Client
	opts Options

	// GitHub counts these apart.
	graphQuota, restQuota, visitorQuota *quota
	searchQuota, visitorSearchQuota     *quota

	queue        *queue
	answers      *memo.Recent[question, answer]
	repositories *memo.Recent[string, repositoryAnswer]
	replies      *memo.Recent[replyKey, Reply]

	mu sync.Mutex
	// stopped ends when the client stops, and is replaced when it resumes.
	stopped        context.Context
	stop           context.CancelFunc
	stoppedBecause string

	token            string // empty if GitHub has refused it from the start
	tokenPausedUntil time.Time
	// tokenHasWorked means that GitHub has taken it in this run.
	tokenHasWorked bool
	barred         map[string]bool // owners that refuse the token, in lower case
	// outOfScope has the selections that the token may not make.
	outOfScope map[string]bool
}

// New returns a Client that makes its requests through client.
func New(client *network.Client, opts Options) *Client {
	c := &Client{
		http: client, opts: opts, token: opts.Token, barred: map[string]bool{}, outOfScope: map[string]bool{},
		answers:      memo.NewRecent(6<<20, answerSize),
		repositories: memo.NewRecent(4<<20, repositorySize),
		replies:      memo.NewRecent(2<<20, replySize),
	}
	c.queue = c.newQueue()
	const goesOn = "; going on without it until then"
	c.graphQuota = c.newQuota("the GitHub token's GraphQL quota", goesOn, graphPerMinute, true)
	c.restQuota = c.newQuota("the GitHub token's REST quota", goesOn, restPerMinute, true)
	c.visitorQuota = c.newQuota("GitHub's API quota for visitors",
		", so some links stay unverified; set GITHUB_TOKEN to lift it", restPerMinute, false)
	c.searchQuota = c.newQuota("the GitHub token's search quota", goesOn, searchesPerMinute, true)
	c.visitorSearchQuota = c.newQuota("GitHub's search quota for visitors", goesOn, visitorSearchesPerMinute, false)
	return c
}

// TokenIsSpent reports whether neither GraphQL nor REST will answer the token for now.
func (c *Client) TokenIsSpent() bool { return c.graphQuota.isOut() && c.restQuota.isOut() }

// send makes a request against a quota. Its error is [network.ErrQuotaSpent] if that is out.
func (c *Client) send(ctx context.Context, q *quota, req network.Request) (*network.Response, error) {
	req.Want = network.WholeBody
	req.Inspect = readLimit
	req.Quota = q.Quota
	req.Header.Set("X-Github-Api-Version", version)
	if q.usesToken {
		return c.sendWithToken(ctx, req)
	}
	return c.http.Do(ctx, req)
}
