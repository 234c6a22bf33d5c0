package config

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/address"
)

const maxRepoMapBytes = 64 << 20

// ExtractOptions returns the settings for finding links. The caller adds the callbacks.
func (c *Config) ExtractOptions() (extract.Options, error) {
	repoMap, err := c.readRepoMap()
	if err != nil {
		return extract.Options{}, fmt.Errorf("--repo-map: %w", err)
	}
	include := c.Include
	if c.Site || slices.ContainsFunc(c.Remap, leadsToFolder) {
		include = append(slices.Clone(include), "*.css") // A built site's style sheets have links too.
	}
	return extract.Options{
		Format:       c.InputFormat.Format,
		Repos:        c.Repo,
		RepoMap:      repoMap,
		Include:      include,
		ExcludePaths: c.ExcludePath,
		ForceExclude: c.ForceExclude,
		Tracked:      c.Tracked,
		Root:         c.Root,
		Site:         c.Site,
		Describe:     c.ShowsDescriptions(c.CSVColumns(false)),
		Flawed:       c.Command == Check,
		TextFields:   c.TextField,
		RepoFields:   c.RepoField,
		IDFields:     c.IDField,
		DateFields:   c.DateField,
		KeepFields:   c.KeepField,
	}, nil
}

func (c *Config) readRepoMap() (repos map[string]string, err error) {
	if c.RepoMap == "" {
		return map[string]string{}, nil
	}
	content, err := c.Project.ReadFile(c.RepoMap, maxRepoMapBytes)
	if err != nil {
		return nil, err
	}
	if repos, err = extract.ReadRepoMap(bytes.NewReader(content)); err != nil {
		return nil, fmt.Errorf("%s: %w", c.RepoMap, err)
	}
	return repos, nil
}

// CheckOptions returns the settings for checking links. The caller adds the token, the cache and the callbacks.
func (c *Config) CheckOptions() check.Options {
	opts := check.Options{
		Exclude:         c.exclude,
		Only:            c.only,
		IgnoreAnchors:   c.ignoreAnchor,
		IncludeCode:     c.IncludeCode,
		Offline:         c.Offline,
		Site:            c.Site,
		Tracked:         c.Tracked,
		ExcludePaths:    c.ExcludePath,
		Remaps:          c.Remap,
		Self:            c.Self,
		Timeout:         c.Timeout.Duration,
		Retries:         zeroAsNone(c.Retries),
		MaxWait:         zeroAsNone(c.MaxWait.Duration),
		Concurrency:     c.Concurrency,
		HostConcurrency: c.HostConcurrency,
		Hosts:           map[string]check.Host{},
		AllowPrivate:    c.AllowPrivate,
		Headers:         c.headers,
		UserAgent:       c.UserAgent,
		CacheTTL:        c.CacheTTL.Duration,
		CacheBroken:     c.CacheBroken.Duration,
		Drift:           c.Command == Check && (c.Drift || c.FailsOnDrift()),
		Repair:          c.Command == Fix,
		Pin:             c.Pin,
		Wayback:         c.Wayback,
		Search:          c.Search,
	}
	for _, set := range c.Kind {
		opts.Kinds = append(opts.Kinds, set.kinds...)
	}
	for name, host := range c.Hosts {
		opts.Hosts[strings.ToLower(name)] = check.Host{
			Concurrency: host.Concurrency, Interval: host.Interval.Duration, Accept: host.Accept,
		}
	}
	return opts
}

// FailsOnDrift reports whether --fail-on names a kind of drift, which a check then has to look for.
func (c *Config) FailsOnDrift() bool {
	return slices.ContainsFunc(c.FailOn, failure.IsDrift)
}

// SplitInputs returns the pages at which a crawl starts, if there is to be one, and the other inputs.
func (c *Config) SplitInputs() (startPages, others []string) {
	for _, input := range c.Inputs {
		if c.Command == Check && c.Crawl && !c.Offline && address.IsHTTP(input) {
			startPages = append(startPages, input)
		} else {
			others = append(others, input)
		}
	}
	return startPages, others
}

// IsCheckedOnDisk reports whether a link is local, or --self or --remap may lead it to a file.
func (c *Config) IsCheckedOnDisk(link *extract.Link) bool {
	isOwnFile := func(self check.Self) bool {
		return link.Kind == extract.KindFile && strings.EqualFold(link.GitHub.Repo, self.Repo)
	}
	isInFolder := func(remap check.Remap) bool {
		return leadsToFolder(remap) &&
			strings.HasPrefix(strings.ToLower(link.URL), strings.ToLower(strings.TrimSuffix(remap.Prefix, "/")))
	}
	return link.Kind == extract.KindLocal || slices.ContainsFunc(c.Self, isOwnFile) ||
		slices.ContainsFunc(c.Remap, isInFolder)
}

func leadsToFolder(remap check.Remap) bool { return !address.IsHTTP(remap.Target) }

// zeroAsNone translates a flag's 0 for the library, to which zero means the default and a negative number none.
func zeroAsNone[T int | time.Duration](value T) T {
	if value == 0 {
		return -1
	}
	return value
}

// GlobOf returns the glob that matches one file alone.
func (p Project) GlobOf(name string) string { return literalGlob(p.Absolute(name)) }
