// Package check says what has become of links: on GitHub, on the web and on disk.
//
// A link is called broken only on proof. A bot wall, a rate limit or a timeout
// makes it unverified, and a link that is not checked is skipped with a reason,
// so every link gets a verdict. Each distinct target is checked once.
package check

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

// Errors that [Links] returns along with its findings.
var (
	ErrNoNetwork   = errors.New("there is no network, so remote links are unverified; --offline checks only the local ones")
	ErrRateLimited = errors.New("GitHub's rate limit left links unverified")
)

// A Finding is one occurrence of a link, and the verdict on it.
type Finding struct {
	extract.Link
	verdict.Verdict
	// Known marks a finding that a baseline lists. Links never sets it.
	Known bool
}

// Compare orders findings by file, line and column.
func Compare(a, b *Finding) int {
	return cmp.Or(strings.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
}

// Links checks links while they are still being yielded, and returns one
// finding for each, in the order in which they came.
//
// An error means that the run cannot be trusted, not that it has no findings:
// whatever was learned is returned with it. It joins the errors that links
// yielded, [ErrNoNetwork], [ErrRateLimited], and that of ctx, after whose end
// the links not yet checked are unverified.
func Links(ctx context.Context, links iter.Seq2[extract.Link, error], opts Options) ([]Finding, error) {
	opts.setDefaults()
	r, err := newRemote(&opts)
	if err != nil {
		return nil, err
	}
	rows, errs := collect(ctx, links, &opts, r)
	errs = append(errs, r.finish(ctx))
	if err := ctx.Err(); err != nil {
		errs = append(slices.DeleteFunc(errs, func(other error) bool { return errors.Is(other, err) }), err)
	}
	return rows.findings(), errors.Join(errs...)
}
