package check

import (
	"context"
	"fmt"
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
	opts *Options
}

func (o *Options) gitHubCitations() github.Citations {
	return github.Citations{Drift: o.Drift, Pin: o.Pin}
}

func (r *remoteChecks) newGitHubChecker() gitHubChecker {
	return gitHubChecker{opts: &r.opts, Checker: github.New(r.client, github.Options{
		Token:     r.opts.Token,
		Citations: r.opts.gitHubCitations(),
		MaxWait:   r.opts.MaxWait,
		Remaining: func() int { return int(r.checkingOnGitHub.Load()) },
		Warn:      r.opts.Warn,
		Waiting:   r.opts.Waiting,
	})}
}

// check also reports whether a visitor would have learned the same.
func (g gitHubChecker) check(ctx context.Context, address extract.GitHubAddress, date time.Time) (v verdict.Verdict, isPublic bool) {
	v, isPrivate := g.Check(ctx, address, date)
	return v, !isPrivate
}

// stoppedEarly returns an error that wraps ErrRateLimited if the rest of GitHub's links were given up on.
func (g gitHubChecker) stoppedEarly() error {
	reset, stopped := g.StoppedUntil()
	if !stopped {
		return nil
	}
	resume := "run the same command again then, and --cache will spare it what is done"
	if g.opts.CacheFile == "" {
		resume = "run again then, with --cache FILE so that each run keeps what it has done"
	}
	return fmt.Errorf("%w: the token's quota is spent until %s, so the run stopped early; %s, or add --max-wait 1h to wait for the quota", ErrRateLimited, reset, resume)
}

// rateLimitAdvice says what to do about the links that came back rate-limited.
func (g gitHubChecker) rateLimitAdvice() string {
	if g.opts.Token != "" {
		return "try later, with --cache to keep what is done, or allow a longer --max-wait"
	}
	return "set GITHUB_TOKEN, or log in with gh, to lift it"
}

func (o *Options) gitHubDependsOnDate(url string) bool {
	if !o.Drift && !o.Pin {
		return false
	}
	address, _ := extract.ParseGitHub(url)
	return o.gitHubCitations().DependOnDate(address)
}

func (o *Options) isCacheableOnGitHub(address extract.GitHubAddress) bool {
	return !o.gitHubCitations().ApplyTo(address)
}

// gitHubLimits returns the limits for one of GitHub's hosts.
func gitHubLimits(hostname string) (fetch.Limits, bool) {
	limits, ok := github.Limits[hostname]
	return limits, ok
}
