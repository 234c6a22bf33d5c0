package check

import (
	"context"
	"strings"
	"time"

	"github.com/linkvet/linkvet/check/internal/fetch"
	"github.com/linkvet/linkvet/check/internal/github"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

// gitHubChecksAtOnce is enough to keep GraphQL's batches full, and to find the
// links of one repository near each other.
const gitHubChecksAtOnce = 1000

// A gitHubChecker checks the targets on GitHub.
type gitHubChecker struct {
	*github.Checker
	hasToken bool
}

func (r *remoteChecks) newGitHubChecker() gitHubChecker {
	return gitHubChecker{github.New(r.client, github.Options{Token: r.opts.Token, Drift: r.opts.Drift, Warn: r.opts.Warn}), r.opts.Token != ""}
}

// check also reports whether a visitor would have learned the same.
func (g gitHubChecker) check(ctx context.Context, address extract.GitHubAddress, _ time.Time) (v verdict.Verdict, isPublic bool) {
	v = g.Check(ctx, address)
	return v, !strings.Contains(v.Detail, v.Repo+" is private,")
}

// stoppedEarly returns an error that wraps ErrRateLimited if the rest of GitHub's links were given up on.
func (g gitHubChecker) stoppedEarly() error { return nil }

// rateLimitAdvice says what to do about the links that came back rate-limited.
func (g gitHubChecker) rateLimitAdvice() string {
	if g.hasToken {
		return "a token does not lift the limit on its pages, so try later, with --cache"
	}
	return "set GITHUB_TOKEN, or log in with gh, to lift it"
}

func (o *Options) gitHubDependsOnDate(string) bool { return false }

// isCacheableOnGitHub leaves out drift, which is about today's default branch.
func (o *Options) isCacheableOnGitHub(address extract.GitHubAddress) bool {
	return !o.Drift || address.Kind != extract.KindPermalink
}

// gitHubLimits returns the limits for one of GitHub's hosts.
func gitHubLimits(hostname string) (fetch.Limits, bool) {
	limits, ok := github.Limits[hostname]
	return limits, ok
}
