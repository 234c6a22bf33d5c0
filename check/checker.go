package check

import (
	"context"

	"github.com/linkvet/linkvet/check/internal/remote"
	"github.com/linkvet/linkvet/extract"
)

// A Checker owns one HTTP client, one cache and the workers that check links,
// so every limit in its options holds across all that it is used for. It is
// safe for concurrent use.
type Checker struct {
	opts   Options
	remote *remote.Service
}

// New returns a Checker. It fails on a bad remap, or if the cache cannot be opened. Call
// [Checker.Close] when done with it.
func New(opts Options) (*Checker, error) {
	opts.setDefaults()
	if err := opts.validateRemaps(); err != nil {
		return nil, err
	}
	service, err := remote.New(opts.forRemote())
	if err != nil {
		return nil, err
	}
	return &Checker{opts, service}, nil
}

// OpenPage fetches a page whose links are to be checked, under the same limits
// and guards as a check. It is what [extract.Options.OpenPage] needs.
func (c *Checker) OpenPage(ctx context.Context, address string) (extract.Page, error) {
	return c.remote.OpenPage(ctx, address)
}

// Close saves the cache and closes the connections. Every stream must have ended.
func (c *Checker) Close() error { return c.remote.Close() }
