package checktest

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/extract"
)

// An Outcome is all that a run gave.
type Outcome struct {
	Findings []check.Finding
	Err      error
	Warnings []string
	// Took is virtual time: waits and timeouts cost the tests nothing.
	Took time.Duration
}

// Run checks the links in lines of plain text.
func Run(t *testing.T, n *Network, opts check.Options, lines ...string) Outcome {
	t.Helper()
	return RunFor(t, 24*time.Hour, n, opts, lines...)
}

// RunFor interrupts the run after a while.
func RunFor(t *testing.T, while time.Duration, n *Network, opts check.Options, lines ...string) Outcome {
	t.Helper()
	text := strings.NewReader(strings.Join(lines, "\n"))
	o := runLinks(t, while, n, opts,
		extract.Read(text, "links.txt", extract.Options{Repos: []extract.RepoRule{{Repo: "acme/tool"}}}))
	if len(o.Findings) != len(lines) {
		t.Fatalf("%d findings for %d lines; error: %v", len(o.Findings), len(lines), o.Err)
	}
	return o
}

// RunLinks checks links that the test has made itself.
func RunLinks(t *testing.T, n *Network, opts check.Options, links ...extract.Link) Outcome {
	t.Helper()
	return runLinks(t, 24*time.Hour, n, opts, func(yield func(extract.Link, error) bool) {
		for _, link := range links {
			if !yield(link, nil) {
				return
			}
		}
	})
}

// RunWithHeadStart checks one address a second before the others, which would otherwise race it to its host.
func RunWithHeadStart(t *testing.T, n *Network, opts check.Options, first string, others ...string) Outcome {
	t.Helper()
	return runLinks(t, 24*time.Hour, n, opts, func(yield func(extract.Link, error) bool) {
		wantsMore := yield(extract.NewLink(first), nil)
		time.Sleep(time.Second)
		for _, address := range others {
			wantsMore = wantsMore && yield(extract.NewLink(address), nil)
		}
	})
}

func runLinks(
	t *testing.T, while time.Duration, n *Network, opts check.Options, links iter.Seq2[extract.Link, error],
) (o Outcome) {
	t.Helper()
	var mu sync.Mutex
	opts.Transport = n
	opts.Warn = func(message string) {
		mu.Lock()
		defer mu.Unlock()
		o.Warnings = append(o.Warnings, message)
	}
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		defer time.AfterFunc(while, cancel).Stop()
		start := time.Now()
		o.Findings, o.Err = check.Links(ctx, links, opts)
		o.Took = time.Since(start)
		time.Sleep(time.Minute) // Background work has to end on its own.
	})
	return o
}

// VerdictOf returns a finding's status, then its reason, then its suggestion.
func VerdictOf(f check.Finding) string {
	return strings.Join(strings.Fields(string(f.Status)+" "+string(f.Reason)+" "+f.Suggestion), " ")
}

// Verdicts returns [VerdictOf] each finding.
func (o Outcome) Verdicts() (all []string) {
	for _, f := range o.Findings {
		all = append(all, VerdictOf(f))
	}
	return all
}

// Tally counts the findings by verdict.
func (o Outcome) Tally() map[string]int {
	counts := map[string]int{}
	for _, v := range o.Verdicts() {
		counts[v]++
	}
	return counts
}

// Expect checks all the links in one run, and compares each verdict.
func Expect(t *testing.T, n *Network, opts check.Options, want map[string]string) Outcome {
	t.Helper()
	var links []string
	for link := range want {
		links = append(links, link)
	}
	slices.Sort(links)
	o := Run(t, n, opts, links...)
	for i, f := range o.Findings {
		if got := VerdictOf(f); got != want[links[i]] {
			t.Errorf("%s\n got %s (%s)\nwant %s", links[i], got, f.Detail, want[links[i]])
		}
	}
	return o
}

// AssertEqual reports the difference, if there is one.
func AssertEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// AssertOneWarning expects exactly one warning, which holds part.
func (o Outcome) AssertOneWarning(t *testing.T, part string) {
	t.Helper()
	if len(o.Warnings) != 1 || !strings.Contains(o.Warnings[0], part) {
		t.Errorf("warnings are %q, want one with %q", o.Warnings, part)
	}
}

// Numbered fills a format with the numbers from 0 up to count.
func Numbered(format string, count int) (links []string) {
	for i := range count {
		links = append(links, fmt.Sprintf(format, i))
	}
	return links
}
