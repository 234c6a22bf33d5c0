package check

import (
	"time"

	"github.com/linkvet/linkvet/check/internal/cache"
	"github.com/linkvet/linkvet/check/internal/fetch"
	"github.com/linkvet/linkvet/check/internal/schedule"
)

// fewestWebWorkers leaves hundreds of workers free while a hundred hosts are paused.
const fewestWebWorkers = 1024

// A Checker owns one HTTP client, one cache and the workers that check links,
// so every limit in its options holds across all that it is used for. It is
// safe for concurrent use.
type Checker struct {
	opts   Options
	client *fetch.Client
	cache  *cache.Cache
	// GitHub's checks mostly wait for a batch, so they have workers of their own.
	webWorkers, gitHubWorkers *schedule.Scheduler
}

// New returns a Checker. It fails on a bad remap, or if the cache cannot be opened. Call
// [Checker.Close] when done with it.
func New(opts Options) (*Checker, error) {
	opts.setDefaults()
	if err := opts.validateRemaps(); err != nil {
		return nil, err
	}
	c := &Checker{opts: opts}
	if opts.CacheFile != "" && !opts.Offline {
		var err error
		c.cache, err = cache.Open(opts.CacheFile, cache.Options{TTL: opts.CacheTTL, BrokenTTL: opts.CacheBroken, Warn: opts.Warn})
		if err != nil {
			return nil, err
		}
	}
	c.client = fetch.New(fetch.Options{
		Transport:    opts.Transport,
		TrustReplies: opts.Transport != nil && !opts.doubtsTransport,
		Timeout:      opts.Timeout,
		MaxWait:      opts.MaxWait,
		Retries:      max(opts.Retries, 0),
		Concurrency:  opts.Concurrency,
		AllowPrivate: opts.AllowPrivate,
		Limits:       c.opts.limits,
		UserAgent:    opts.UserAgent,
		Headers:      c.opts.headersFor,
		Waiting:      func(until time.Time) { opts.Waiting("the network", until) },
	})
	// Starting more checks than can send would only let their connections go stale between requests.
	c.webWorkers = schedule.New(max(4*opts.Concurrency, fewestWebWorkers), c.client.AwaitFreeSlot)
	// One queue can have half of a scheduler's workers.
	c.gitHubWorkers = schedule.New(2*gitHubChecksAtOnce, func() {})
	return c, nil
}

// Close saves the cache and closes the connections. Every stream must have ended.
func (c *Checker) Close() error {
	c.client.Close()
	return c.cache.Close()
}
