// Package api talks to api.github.com, and is the only holder of the token.
//
// It gathers the questions of concurrent callers into GraphQL batches, sends
// REST requests, and keeps to GitHub's quotas: it waits for one that comes back
// soon enough, and otherwise gives no answers until it has come back.
package api

import (
	"context"
	"sync"
	"sync/atomic"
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

	batcher *network.Batcher[*job]
	answers *memo.Recent[question, answer]
	replies *memo.Recent[replyKey, Reply]

	// tokenHasWorked means that GitHub has taken it in this run.
	tokenHasWorked atomic.Bool

	mu sync.Mutex
	// tokenPausedUntil is zero unless GitHub has refused the token.
	tokenPausedUntil time.Time
	barred           map[string]bool // owners that refuse the token, in lower case
	outOfScope       map[string]bool // selections that the token may not make

	size batchSize
	// failures counts the queries that failed in a row. Too many make GraphQL count as down until downUntil.
	failures  int
	downUntil time.Time

	// stopped ends when the client stops, and is replaced when it resumes.
	stopped        context.Context
	stop           context.CancelFunc
	stoppedBecause string
}

// New returns a Client that makes its requests through client.
func New(client *network.Client, opts Options) *Client {
	c := &Client{
		http: client, opts: opts, barred: map[string]bool{}, outOfScope: map[string]bool{},
		size:    batchSize{limit: firstBatchSize},
		answers: memo.NewRecent(10<<20, answerSize),
		replies: memo.NewRecent(2<<20, replySize),
	}
	c.batcher = network.NewBatcher(network.BatchOptions[*job]{
		Send: c.sendBatch, Weight: (*job).weight, Limits: c.batchLimits, Linger: linger,
	})
	const goesOn = "; going on without it until then"
	c.graphQuota = c.newQuota("the GitHub token's GraphQL quota", goesOn, graphPerMinute, true)
	c.restQuota = c.newQuota("the GitHub token's REST quota", goesOn, restPerMinute, true)
	c.visitorQuota = c.newQuota("GitHub's API quota for visitors",
		", so some links stay unverified; set GITHUB_TOKEN to lift it", restPerMinute, false)
	c.searchQuota = c.newQuota("the GitHub token's search quota", goesOn, searchesPerMinute, true)
	c.visitorSearchQuota = c.newQuota("GitHub's search quota for visitors", goesOn, visitorSearchesPerMinute, false)
	return c
}
