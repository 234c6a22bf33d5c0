package main

import (
	"context"
	"errors"
	"iter"
	"os"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// checkInputs passes each finding to use, in order, until that returns false. use must not keep the pointer.
// An error means that the run cannot be trusted, not that it had no findings.
func checkInputs(ctx context.Context, in *invocation, inputs *inputReader, use func(*check.Finding) bool) error {
	opts := in.config.CheckOptions()
	opts.Transport, opts.CacheFile = in.transport, in.outputs.CacheFile()
	dates := &dater{in: in, opts: &opts, lacking: map[verdict.Lack]int{}}
	opts.Warn, opts.Note = in.console.Warn, in.console.Say
	opts.Progress, opts.Waiting = in.console.Progress, in.console.Waiting
	if !opts.Offline {
		opts.Token = tokenForGitHub(in)
	}
	checker, err := check.New(opts)
	if err != nil {
		return err
	}
	defer in.console.ShowProgress()()

	var errs []error
	var f check.Finding // One for all the findings, since use takes its address.
	for f, err = range findingsOf(ctx, in, inputs, checker, dates) {
		if err != nil {
			errs = append(errs, err)
			continue
		}
		dates.count(&f)
		if !use(&f) {
			break
		}
	}
	err = checker.Close() //nolint:contextcheck // The cache is saved even after an interrupt.
	// It can fail again for the reason that the stream has given.
	if err != nil && !slices.ContainsFunc(errs, func(earlier error) bool { return earlier.Error() == err.Error() }) {
		errs = append(errs, err)
	}
	return errors.Join(append(errs, dates.finish())...)
}

// findingsOf checks the inputs, and then crawls from the pages among them if that was asked for.
func findingsOf(
	ctx context.Context, in *invocation, inputs *inputReader, checker *check.Checker, dates *dater,
) iter.Seq2[check.Finding, error] {
	if !in.config.Offline {
		inputs.options.OpenPage = checker.OpenPage
	}
	startPages, others := in.config.SplitInputs()
	return func(yield func(check.Finding, error) bool) {
		if len(others) > 0 {
			for f, err := range checker.Stream(ctx, dates.add(ctx, inputs.links(ctx, others))) {
				if !yield(f, err) {
					return
				}
			}
		}
		if len(startPages) > 0 && ctx.Err() == nil {
			checker.Crawl(ctx, startPages, check.CrawlOptions{
				MaxPages: in.config.MaxPages, IgnoreRobots: in.config.IgnoreRobots, Shard: in.config.Shard, Extract: inputs.options,
			})(yield)
		}
	}
}

// tokenForGitHub withholds the token that another server gives to its jobs, which is not github.com's to see.
// GitHub Enterprise, Forgejo and Gitea all put theirs in GITHUB_TOKEN.
func tokenForGitHub(in *invocation) string {
	token, server := strings.TrimSpace(in.token()), strings.TrimSuffix(os.Getenv("GITHUB_SERVER_URL"), "/")
	isJobs := strings.HasPrefix(token, "ghs_") ||
		token == strings.TrimSpace(os.Getenv("GITHUB_TOKEN")) && !personalToken().MatchString(token)
	if server != "" && server != "https://github.com" && token != "" && isJobs {
		in.console.Warn("the job's token belongs to " + server +
			", so it is not used; set GH_TOKEN to a personal token for github.com")
		return ""
	}
	return token
}

var personalToken = lazyregexp.New(`^(?:gh[pou]_|github_pat_)`)
