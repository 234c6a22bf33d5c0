// Package remote takes a link on the network to its verdict. [New] returns a [Service], and each
// stream of links is one [Run] of it. target.go has a target's steps in order:
//
//  1. The cache may have its verdict.
//  2. Otherwise it waits in its host's queue.
//  3. Package github or web checks it.
//  4. If a faulty network could have caused the verdict, it waits for a health check.
//     If that fails, it goes back to the queue.
//  5. For a dead link, GitHub's search or the Internet Archive may offer a replacement.
package remote

import (
	"net/http"
	"time"

	"github.com/linkvet/linkvet/check/internal/github"
	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/internal/remote/cache"
)

const (
	// minWebWorkers leaves hundreds of workers free while a hundred hosts are paused.
	minWebWorkers = 1024
	// gitHubChecksAtOnce is enough to keep GraphQL's batches full, and to find the
	// links of one repository near each other.
	gitHubChecksAtOnce = 1000
)

// Options configure a Service. Package check documents them, and fills in their defaults.
type Options struct {
	Transport                    http.RoundTripper
	Timeout, MaxWait             time.Duration
	Retries                      int
	Concurrency, HostConcurrency int
	AllowPrivate                 bool
	UserAgent, Token             string
	Hosts                        map[string]Host
	Headers                      []Header

	CacheFile             string
	CacheTTL, CacheBroken time.Duration

	GitHub          github.Settings
	Wayback, Search bool

	Warn     func(message string)
	Progress func(done, total int)
	Waiting  func(what string, until time.Time)
}

// A Service owns one HTTP client and one cache, so that every limit
// holds across all its runs. It is safe for concurrent use.
type Service struct {
	opts   Options
	client *network.Client
	cache  *cache.Cache
}

// New fails if the cache cannot be opened. Call Close when done with the result.
func New(opts Options) (s *Service, err error) {
	s = &Service{opts: opts}
	if opts.CacheFile != "" {
		cacheOpts := cache.Options{TTL: opts.CacheTTL, BrokenTTL: opts.CacheBroken, Warn: opts.Warn}
		if s.cache, err = cache.Open(opts.CacheFile, cacheOpts); err != nil {
			return nil, err
		}
	}
	s.client = network.New(network.Options{
		Transport: opts.Transport, Timeout: opts.Timeout, Concurrency: opts.Concurrency,
		Policy:       network.Policy{Retries: opts.Retries, MaxWait: opts.MaxWait, Waiting: opts.Waiting},
		AllowPrivate: opts.AllowPrivate, UserAgent: opts.UserAgent, Headers: s.headersFor, Limits: s.limitsOf,
	})
	return s, nil
}

// Close saves the cache and closes the connections. Every run must have ended.
func (s *Service) Close() error {
	s.client.Close()
	return s.cache.Close()
}
