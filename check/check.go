// Package check says what has become of links: on GitHub, on the web and on disk.
//
// A link is called broken, or ok, only on proof. A bot wall, a rate limit or a
// sick network makes it unverified, and a link that is not checked is skipped
// with a reason, so every link gets a verdict. A [Checker] streams the findings;
// [Links] is the short way to collect them.
package check

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"strings"

	"github.com/linkvet/linkvet/check/internal/remote"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

// Errors for a run that left too many of its remote targets unchecked to be trusted.
var (
	ErrNoNetwork   = remote.ErrNoNetwork
	ErrRateLimited = remote.ErrRateLimited
	ErrUnchecked   = remote.ErrUnchecked
)

// A Finding is one occurrence of a link, and the verdict on it.
type Finding struct {
	extract.Link
	verdict.Verdict
	// Known marks a finding that a baseline lists. Package report sets it.
	Known bool
}

// Compare orders findings as a run does: by file, line and column, and then those of a crawl as it found them.
func Compare(a, b *Finding) int {
	return cmp.Or(cmp.Compare(a.CrawlOrder, b.CrawlOrder),
		strings.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
}

// Links collects the findings of [Checker.Stream], with a Checker of its own.
//
// An error means that the run cannot be trusted, not that it has no findings:
// whatever was learned is returned with it. It joins all that the stream yielded.
func Links(ctx context.Context, links iter.Seq2[extract.Link, error], opts Options) ([]Finding, error) {
	c, err := New(opts)
	if err != nil {
		return nil, err
	}
	findings := []Finding{}
	var errs []error
	for finding, err := range c.Stream(ctx, links) {
		if err != nil {
			errs = append(errs, err)
		} else {
			findings = append(findings, finding)
		}
	}
	return findings, errors.Join(append(errs, c.Close())...) // An interrupted run saves the cache too.
}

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
