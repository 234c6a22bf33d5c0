package main

import (
	"context"
	"fmt"
	"iter"
	"os"
	"strings"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/cmd/linkvet/internal/changes"
	"github.com/linkvet/linkvet/extract"
)

// links returns the links in the inputs that --since and --shard leave.
func (a *app) links(ctx context.Context, inputs []string, opts extract.Options) (iter.Seq2[extract.Link, error], error) {
	if a.Root != "" {
		if info, err := os.Stat(a.Root); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("--root: %s is not a folder", a.Root)
		}
	}
	var changed *changes.Set
	if a.Since != "" {
		var err error
		if changed, err = changes.Since(ctx, a.Since); err != nil {
			return nil, fmt.Errorf("--since: %w", err)
		}
	}
	wanted := func(link extract.Link) bool {
		// A deleted file breaks local links on lines that nobody touched.
		touched := changed == nil || link.Kind == extract.KindLocal ||
			changed.Touches(link.File, link.Line, link.Line+strings.Count(link.Text, "\n"))
		return touched && a.Shard.Contains(link)
	}
	return func(yield func(extract.Link, error) bool) {
		for link, err := range extract.Files(ctx, inputs, opts) {
			if err == nil {
				a.noteLinked(link.File)
			}
			if (err != nil || wanted(link)) && !yield(link, err) {
				return
			}
		}
	}, nil
}

// checkInputs runs the pipeline. It needs reading.OnFile set.
// Findings and an error can come together; nil findings mean that it never started.
func (a *app) checkInputs(ctx context.Context, inputs []string, reading extract.Options) ([]check.Finding, error) {
	checking := a.checkOptions()
	onFile := reading.OnFile
	reading.OnFile = func(name string) {
		a.console.files.Add(1)
		onFile(name)
	}
	if !a.Offline {
		reading.OpenPage = func(ctx context.Context, address string) (extract.Page, error) {
			return check.OpenPage(ctx, address, checking)
		}
	}
	links, err := a.links(ctx, inputs, reading)
	if err != nil {
		return nil, err
	}
	defer a.console.showProgress()()
	return check.Links(ctx, links, checking)
}

func (a *app) extractOptions() extract.Options {
	return extract.Options{
		Format:       a.InputFormat.Format,
		Repos:        a.Repo,
		Include:      a.Include,
		ExcludePaths: a.ExcludePath,
		Root:         a.Root,
		Stdin:        a.stdin,
		Warn:         a.console.warn,
	}
}

func (a *app) checkOptions() check.Options {
	opts := check.Options{
		IncludeCode:     a.IncludeCode,
		Offline:         a.Offline,
		Site:            a.Site,
		Transport:       a.transport,
		Timeout:         a.Timeout.Duration,
		Retries:         a.Retries,
		Concurrency:     a.Concurrency,
		HostConcurrency: a.HostConcurrency,
		Hosts:           map[string]check.Host{},
		AllowPrivate:    a.AllowPrivate,
		CacheFile:       a.Cache,
		CacheTTL:        a.CacheTTL.Duration,
		Drift:           a.Drift,
		Wayback:         a.Wayback,
		Warn:            a.console.warn,
		Progress:        a.console.progress,
	}
	if a.Retries == 0 {
		opts.Retries = -1 // To the library, zero means the default.
	}
	if !a.Offline {
		opts.Token = strings.TrimSpace(a.token())
	}
	for _, excluded := range a.Exclude {
		opts.Exclude = append(opts.Exclude, excluded.Regexp)
	}
	for _, set := range a.Kind {
		opts.Kinds = append(opts.Kinds, set.kinds...)
	}
	for name, host := range a.Hosts {
		opts.Hosts[strings.ToLower(name)] = check.Host{Concurrency: host.Concurrency, Interval: host.Interval.Duration, Accept: host.Accept}
	}
	return opts
}
