package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/report"
)

// A validator collects what is wrong with a Config.
type validator struct {
	*Config
	errs []error
}

func (c *Config) validate() error {
	v := validator{Config: c}
	v.checkValues()
	v.checkHosts()
	v.checkCombinations()
	v.checkCrawl()
	return errors.Join(v.errs...)
}

// refuseIf is for flags that do not go together.
func (v *validator) refuseIf(isWrong bool, message string) {
	if isWrong {
		v.errs = append(v.errs, errors.New(message))
	}
}

// require is for the value of one setting. The error names its flag, or its key and line if the config file set it.
func (v *validator) require(key string, holds bool, problem string) {
	name := "--" + key
	if place := v.fileKeys[key]; place != "" && !v.IsGiven(key) {
		name = place + ": " + key
	}
	v.refuseIf(!holds, name+problem)
}

func (v *validator) checkValues() {
	v.require("timeout", v.Timeout.Duration > 0, " must be more than 0")
	v.require("cache-ttl", v.CacheTTL.Duration > 0, " must be more than 0")
	v.require("retries", v.Retries >= 0, " cannot be negative")
	v.require("max-wait", v.MaxWait.Duration >= 0, " cannot be negative")
	v.require("cache-broken", v.CacheBroken.Duration >= 0, " cannot be negative")
	v.require("concurrency", v.Concurrency > 0, " must be at least 1")
	v.require("host-concurrency", v.HostConcurrency > 0, " must be at least 1")
	hasNoMaxPages := v.MaxPages == 0 && !v.IsGiven("max-pages")
	v.require("max-pages", v.MaxPages > 0 || hasNoMaxPages, " must be at least 1")
	v.require("fail-on", len(v.FailOn) > 0, " needs at least one status, or none")
	v.require("fail-on", len(v.FailOn) < 2 || !slices.Contains(v.FailOn, failure{report.NoFailure}),
		" takes none only alone")
	v.require("update-baseline", !v.UpdateBaseline || v.Baseline != "", " needs --baseline FILE")
	v.require("user-agent", httpguts.ValidHeaderFieldValue(v.UserAgent), " cannot hold control characters")

	// A TOML table in place of a string gets past UnmarshalText.
	const takesStrings = " takes a list of strings"
	v.require("exclude", !slices.Contains(v.Exclude, pattern{}), takesStrings)
	v.require("only", !slices.Contains(v.Only, pattern{}), takesStrings)
	v.require("ignore-anchor", !slices.Contains(v.IgnoreAnchor, pattern{}), takesStrings)
	v.require("fail-on", !slices.Contains(v.FailOn, failure{}), takesStrings)
	v.require("columns", !slices.Contains(v.Columns, column{}), takesStrings)
	isShard := v.Shard.Index >= 1 && v.Shard.Index <= v.Shard.Count
	v.require("shard", isShard || v.Shard == check.Shard{}, ` takes a string such as "1/3"`)

	for _, name := range v.CSVColumns(false) {
		err := new(report.Column).UnmarshalText([]byte(name))
		mayBeKept := v.Command == Merge // Only the reports say which fields were.
		v.require("columns", err == nil || name == "" || mayBeKept, fmt.Sprint(": ", err))
	}
	for _, name := range v.Output {
		_, err := report.FormatOf(name)
		v.require("output", err == nil, fmt.Sprint(": ", err))
	}
	if v.Root != "" && v.Command != Merge && v.Command != Diff {
		info, err := os.Stat(v.Root)
		v.require("root", err == nil && info.IsDir(), ": "+v.Root+" is not a folder")
	}
}

func (v *validator) checkHosts() {
	isNoStatus := func(code int) bool { return code < 100 || code > 999 }
	for _, name := range slices.Sorted(maps.Keys(v.Hosts)) {
		host := v.Hosts[name]
		place := cmp.Or(v.fileKeys["hosts."+name], v.fileKeys["hosts"], fileName) + ": "
		v.refuseIf(host.Concurrency < 0 || host.Interval.Duration < 0,
			place+"the limits for the host "+name+" cannot be negative")
		v.refuseIf(strings.Contains(name, "/"), place+"the host "+name+" must be a name alone, such as go.dev")
		v.refuseIf(slices.ContainsFunc(host.Accept, isNoStatus), place+"the host "+name+" can accept only HTTP statuses")
	}
}

func (v *validator) checkCombinations() {
	v.refuseIf(v.IsGiven("columns") && v.IsGiven("group-by"),
		"--group-by has columns of its own, so it cannot be given with --columns")
	v.refuseIf(v.typed["keep-field"] && v.typed["group-by"] && !slices.Contains(v.Formats(), report.JSON),
		"--group-by has columns of its own, so it cannot be given with --keep-field")
	v.refuseIf(v.typed["search"] && v.Offline, "--search has to ask GitHub, so it cannot be given with --offline")
	v.refuseIf(v.Write && v.To != "", "--write repairs the inputs, and --to leaves them alone: give one of the two")
	v.refuseIf(v.To != "" && v.Shard != check.Shard{},
		"--to copies whole files, so one shard would undo another's repairs: run it without --shard, with the shards' --cache")
	v.refuseIf(v.Pin && v.Offline, "--pin has to ask GitHub, so it cannot be given with --offline")
	checksForDrift := v.typed["fail-on"] && v.FailsOnDrift() && v.Command != Merge
	needsNetwork := v.typed["drift"] || v.typed["wayback"] || checksForDrift
	v.refuseIf(needsNetwork && v.typed["offline"],
		"drift and captures have to be asked for on the network, so they cannot be given with --offline")
	tunesCache := v.typed["cache-ttl"] || v.typed["cache-broken"]
	v.refuseIf(tunesCache && v.Cache == "", "--cache-ttl and --cache-broken need --cache FILE")
	v.refuseIf(v.typed["input-format"] && !slices.Contains(v.Inputs, "-"),
		"--input-format is for standard input: add - to the inputs")
}

func (v *validator) checkCrawl() {
	tunesCrawl := v.typed["max-pages"] || v.typed["ignore-robots"]
	v.refuseIf(tunesCrawl && !v.Crawl, "--max-pages and --ignore-robots need --crawl")
	// A config file's crawl = true is for those of its runs that have a page.
	if v.Command == Check && v.Crawl && v.IsGiven("crawl") {
		v.refuseIf(v.Offline, "--crawl has to fetch pages, so it cannot be given with --offline")
		v.refuseIf(!slices.ContainsFunc(v.Inputs, address.IsHTTP),
			"--crawl needs a page to start from, such as https://example.org/docs/")
	}
}
