package main

import (
	"context"
	"errors"
	"iter"
	"os"
	"strings"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/cmd/linkvet/internal/config"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/lazyregexp"
	"github.com/linkvet/linkvet/report"
)

// checkInputs passes each finding to use, in order, until that returns false. use must not keep the pointer.
// An error means that the run cannot be trusted, not that it had no findings.
func checkInputs(ctx context.Context, in *invocation, inputs *inputReader, use func(*check.Finding) bool) error {
	opts := in.config.CheckOptions()
	opts.Transport = in.transport
	opts.CacheFile = in.outputs.CacheFile()
	opts.Warn = in.console.Warn
	opts.Note = in.console.Say
	opts.Progress = in.console.Progress
	opts.Waiting = in.console.Waiting
	if !opts.Offline {
		opts.Token = tokenForGitHub(in)
	}
	checker, err := check.New(opts)
	if err != nil {
		return err
	}
	defer in.console.ShowProgress()()

	var errs []error
	var citations report.Citations
	var f check.Finding // One for all the findings, since use takes its address.
	for f, err = range findingsOf(ctx, in, inputs, checker) {
		if err != nil {
			errs = append(errs, err)
			continue
		}
		if f.Reason == verdict.NoRepository {
			f.AddDetail(howToPlace(&f.Link, in.config))
		}
		citations.Add(&f)
		if !use(&f) {
			break
		}
	}
	err = checker.Close() // The cache is saved even after an interrupt.
	return errors.Join(append(errs, err, tellUncompared(in, &citations, opts.Drift && in.config.FailsOnDrift()))...)
}

// tellUncompared warns of the citations that were not compared. If they are most of them, a gate on drift gets an error.
func tellUncompared(in *invocation, citations *report.Citations, isGate bool) error {
	var errs []error
	for _, note := range citations.Notes() {
		if isGate && citations.MostlyUncompared() {
			errs = append(errs, errors.New(note))
		} else {
			in.console.Warn(note)
		}
	}
	return errors.Join(errs...)
}

// howToPlace says how to give a repository to a reference that has none, in the way that fits its input.
func howToPlace(link *extract.Link, c *config.Config) string {
	advice := "name the repository with --repo OWNER/NAME or --repo-map"
	if link.Record != "" {
		advice = "name the field that has the repository with --repo-field, or pass --repo OWNER/NAME"
	}
	if !c.Search {
		advice += ", or have GitHub find it with --search"
	}
	return advice
}

// findingsOf checks the inputs, and then crawls from the pages among them if that was asked for.
func findingsOf(
	ctx context.Context, in *invocation, inputs *inputReader, checker *check.Checker,
) iter.Seq2[check.Finding, error] {
	if !in.config.Offline {
		inputs.options.OpenPage = checker.OpenPage
	}
	startPages, others := in.config.SplitInputs()
	return func(yield func(check.Finding, error) bool) {
		if len(others) > 0 {
			for f, err := range checker.Stream(ctx, inputs.links(ctx, others)) {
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
	token := strings.TrimSpace(in.token())
	server := strings.TrimSuffix(os.Getenv("GITHUB_SERVER_URL"), "/")
	if token == "" || server == "" || server == "https://github.com" {
		return token
	}
	isInJobsVariable := token == strings.TrimSpace(os.Getenv("GITHUB_TOKEN"))
	mayBeJobs := isInJobsVariable && !personalToken().MatchString(token)
	if mayBeJobs || strings.HasPrefix(token, "ghs_") {
		in.console.Warn("the job's token belongs to " + server +
			", so it is not used; set GH_TOKEN to a personal token for github.com")
		return ""
	}
	return token
}

var personalToken = lazyregexp.New(`^(?:gh[pou]_|github_pat_)`)
