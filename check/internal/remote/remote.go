// Package remote takes a link on the network to its verdict. run.go has the whole
// way: the cache, a queue, the checker for the link's kind on a healthy network, and
// perhaps a capture from the Internet Archive.
package remote

import (
	"github.com/linkvet/linkvet/check/internal/github"
	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/internal/remote/cache"
)

const (
	// fewestWebWorkers leaves hundreds of workers free while a hundred hosts are paused.
	fewestWebWorkers = 1024
	// gitHubChecksAtOnce is enough to keep GraphQL's batches full, and to find the
	// links of one repository near each other.
	gitHubChecksAtOnce = 1000
)

// Options configure a Service. The limits and the functions must be set.
type Options struct {
	// Client lacks Limits, which come from Hosts.
	Client network.Options
	Hosts  Hosts
	// CacheFile may be empty.
	CacheFile string
	Cache     cache.Options

	Token           string
	Citations       github.Citations
	Wayback, Search bool

	Warn     func(message string)
	Progress func(done, total int)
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
		if s.cache, err = cache.Open(opts.CacheFile, opts.Cache); err != nil {
			return nil, err
		}
	}
	opts.Client.Limits = s.limitsOf
	s.client = network.New(opts.Client)
	return s, nil
}

// Close saves the cache and closes the connections. Every run must have ended.
func (s *Service) Close() error {
	s.client.Close()
	return s.cache.Close()
}
