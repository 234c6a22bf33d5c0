package config

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/report"
)

func (c *Config) validate() error {
	var errs []error
	require := func(holds bool, message string) {
		if !holds {
			errs = append(errs, errors.New(message))
		}
	}
	require(c.Timeout.Duration > 0, "--timeout must be more than 0")
	require(c.CacheTTL.Duration > 0, "--cache-ttl must be more than 0")
	require(c.Retries >= 0, "--retries cannot be negative")
	require(c.MaxWait.Duration >= 0, "--max-wait cannot be negative")
	require(c.CacheBroken.Duration >= 0, "--cache-broken cannot be negative")
	require(c.Concurrency > 0 && c.HostConcurrency > 0, "--concurrency and --host-concurrency must be at least 1")
	require(len(c.FailOn) > 0, "--fail-on needs at least one status")
	require(!c.UpdateBaseline || c.Baseline != "", "--update-baseline needs --baseline FILE")
	require(!c.IsGiven("columns") || !c.IsGiven("group-by"),
		"--group-by has columns of its own, so it cannot be given with --columns")
	require(!c.typed["keep-field"] || !c.typed["group-by"] || slices.Contains(c.Formats(), report.JSON),
		"--group-by has columns of its own, so it cannot be given with --keep-field")
	require(!c.typed["search"] || !c.Offline, "--search has to ask GitHub, so it cannot be given with --offline")
	require(!c.Write || c.To == "", "--write repairs the inputs, and --to leaves them alone: give one of the two")
	require(!c.Pin || !c.Offline, "--pin has to ask GitHub, so it cannot be given with --offline")
	checksForDrift := c.typed["fail-on"] && c.FailsOnDrift() && c.Command != Merge
	needsNetwork := c.typed["drift"] || c.typed["wayback"] || checksForDrift
	require(!c.typed["offline"] || !needsNetwork,
		"drift and captures have to be asked for on the network, so they cannot be given with --offline")
	require(!c.typed["max-pages"] && !c.typed["ignore-robots"] || c.Crawl, "--max-pages and --ignore-robots need --crawl")
	require(!c.typed["cache-ttl"] && !c.typed["cache-broken"] || c.Cache != "",
		"--cache-ttl and --cache-broken need --cache FILE")
	require(!c.typed["input-format"] || slices.Contains(c.Inputs, "-"),
		"--input-format is for standard input: add - to the inputs")
	require(c.MaxPages > 0 || c.MaxPages == 0 && !c.IsGiven("max-pages"), "--max-pages must be at least 1")
	// A config file's crawl = true is for those of its runs that have a page.
	if c.Command == Check && c.Crawl && c.IsGiven("crawl") {
		require(!c.Offline, "--crawl has to fetch pages, so it cannot be given with --offline")
		require(slices.ContainsFunc(c.Inputs, address.IsHTTP),
			"--crawl needs a page to start from, such as https://example.org/docs/")
	}
	require(httpguts.ValidHeaderFieldValue(c.UserAgent), "--user-agent cannot hold control characters")
	for name, host := range c.Hosts {
		require(host.Concurrency >= 0 && host.Interval.Duration >= 0, "the limits for the host "+name+" cannot be negative")
		require(!strings.Contains(name, "/"), "the host "+name+" must be a name alone, such as go.dev")
		require(!slices.ContainsFunc(host.Accept, func(code int) bool { return code < 100 || code > 999 }),
			"the host "+name+" can accept only HTTP statuses")
	}
	// A TOML table in place of a string gets past UnmarshalText.
	require(!slices.Contains(slices.Concat(c.Exclude, c.Only, c.IgnoreAnchor), pattern{}) &&
		!slices.Contains(c.FailOn, failure{}) && !slices.Contains(c.Columns, column{}),
		"exclude, only, ignore-anchor, fail-on and columns take lists of strings")
	require(c.Shard == check.Shard{} || c.Shard.Index >= 1 && c.Shard.Index <= c.Shard.Count,
		`shard takes a string such as "1/3"`)
	for _, name := range c.CSVColumns(false) {
		if err := new(report.Column).UnmarshalText([]byte(name)); err != nil && name != "" {
			errs = append(errs, fmt.Errorf("--columns: %w", err))
		}
	}
	for _, name := range c.Output {
		_, err := report.FormatOf(name)
		errs = append(errs, err)
	}
	if c.Root != "" && c.Command != Merge && c.Command != Diff {
		info, err := os.Stat(c.Root)
		require(err == nil && info.IsDir(), fmt.Sprintf("--root: %s is not a folder", c.Root))
	}
	return errors.Join(errs...)
}
