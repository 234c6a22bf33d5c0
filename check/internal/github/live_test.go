//go:build live

package github_test

import (
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/checktest"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

// These tests confirm, on real GitHub, what the fake assumes:
//
//	GITHUB_TOKEN=$(gh auth token) go test -tags live -run Live ./check/internal/github

const (
	hello    = gh + "octocat/Hello-World"
	helloSHA = "7fd1a60b01f91b314f59955a4e4d4e80d8edf11d" // the head of master since 2012
)

// liveByAPI are the links for which a token needs no page.
var liveByAPI = map[string]verdict.Reason{
	hello:                     "",
	hello + "/commit/7fd1a60": "",
	hello + "/blob/" + helloSHA + "/README#L1":                   "",
	hello + "/blob/" + helloSHA + "/README#L2":                   verdict.LineOutOfRange,
	hello + "/blob/" + helloSHA + "/no-such-file":                verdict.MissingPath,
	hello + "/tree/no-such-branch-5c1f":                          verdict.MissingRevision,
	hello + "/issues/2000000000":                                 verdict.MissingIssue,
	hello + "/pull/6/commits/0000aaa0000aaa":                     verdict.MissingRevision,
	gh + "golang/go/issues/1":                                    "",
	gh + "golang/go/issues/1#issuecomment-1":                     verdict.MissingComment,
	gh + "golang/go/releases/tag/go1.21.0":                       "",
	gh + "golang/go#contributing":                                "",
	gh + "golang/go#no-such-heading":                             verdict.MissingAnchor,
	gh + "golang/dep":                                            verdict.ArchivedRepository,
	gh + "docker/docker":                                         verdict.Renamed,
	gh + "nodejs/node/tree/master/lib":                           verdict.Renamed,
	gh + "golang/go/tree/master/src/cmd/compile#no-such-heading": verdict.MissingAnchor,
	gh + "microsoft/vscode/tree/release/1.80/src":                "",
	gh + "octocat/no-such-repository-5c1f":                       verdict.MissingRepository,
	api + "repos/golang/go/issues/1/comments":                    "",
	api + "repos/golang/go/labels/no-such-5c1f":                  verdict.NotFound,
}

var liveByPage = map[string]verdict.Reason{
	hello + "/settings":                                            verdict.LoginRequired,
	gh + "koalaman/shellcheck/wiki/Home.md":                        "",
	gh + "koalaman/shellcheck/wiki/No-such-page":                   verdict.NotFound,
	gist + "octocat/6cad326836d38bd3a7ae#file-hello_world-rb-L1":   "",
	gist + "octocat/6cad326836d38bd3a7ae#file-hello_world-rb-L900": verdict.LineOutOfRange,
}

func liveOptions(t *testing.T, needsToken bool) check.Options {
	t.Helper()
	// A warning would mean that GraphQL refused a query, and something else covered for it.
	opts := check.Options{Warn: func(message string) { t.Error(message) }}
	if needsToken {
		opts.Token = os.Getenv("GITHUB_TOKEN")
		if opts.Token == "" {
			t.Skip("GITHUB_TOKEN is not set")
		}
	}
	return opts
}

func checkLive(t *testing.T, opts check.Options, links []extract.Link) []check.Finding {
	t.Helper()
	findings, err := check.Links(t.Context(), func(yield func(extract.Link, error) bool) {
		for _, link := range links {
			if !yield(link, nil) {
				return
			}
		}
	}, opts)
	if err != nil {
		t.Fatal(err)
	}
	return findings
}

func expectLive(t *testing.T, opts check.Options, want map[string]verdict.Reason) {
	t.Helper()
	for _, f := range checkLive(t, opts, writtenAt(time.Time{}, slices.Sorted(maps.Keys(want))...)) {
		if f.Reason != want[f.URL] {
			t.Errorf("%s is %s (%s), want %q", f.URL, checktest.VerdictOf(f), f.Detail, want[f.URL])
		}
	}
}

func TestLiveAsAVisitor(t *testing.T) {
	expectLive(t, liveOptions(t, false), liveByAPI)
	expectLive(t, liveOptions(t, false), liveByPage)
}

// apiOnly throttles everything but the API.
type apiOnly struct{}

func (apiOnly) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.URL.Host == "api.github.com" {
		return http.DefaultTransport.RoundTrip(r)
	}
	return &http.Response{StatusCode: http.StatusTooManyRequests, Header: http.Header{}, Body: http.NoBody}, nil
}

func TestLiveWithATokenAndNoPages(t *testing.T) {
	opts := liveOptions(t, true)
	opts.Transport = apiOnly{}
	expectLive(t, opts, liveByAPI)
}

func TestLiveFullBatches(t *testing.T) {
	links := writtenAt(time.Time{}, checktest.Numbered(gh+"golang/go/issues/1%03d", 350)...)
	for _, f := range checkLive(t, liveOptions(t, true), links) {
		if f.Status == verdict.Unverified {
			t.Errorf("%s is %s (%s)", f.URL, checktest.VerdictOf(f), f.Detail)
		}
	}
}

func TestLiveHistory(t *testing.T) {
	opts := liveOptions(t, true)
	opts.Drift, opts.Pin = true, true
	link := hello + "/blob/master/README#L1"
	early, late := time.Date(2011, time.June, 1, 0, 0, 0, 0, time.UTC), time.Date(2020, time.June, 1, 0, 0, 0, 0, time.UTC)
	// By December the next commit was written, but its pull request was not merged.
	findings := checkLive(t, opts,
		slices.Concat(writtenAt(early, link), writtenAt(early.AddDate(0, 6, 0), link), writtenAt(late, link)))
	if pin := findings[0].Suggestion; pin == "" || strings.Contains(pin, helloSHA) || findings[1].Suggestion != pin {
		t.Errorf("in 2011 the link is pinned to %q and %q (%s)", pin, findings[1].Suggestion, findings[0].Detail)
	}
	checktest.AssertEqual(t, findings[2].Suggestion, hello+"/blob/"+helloSHA+"/README#L1")
	checktest.AssertEqual(t, findings[2].Drift, verdict.Current)
}
