//go:build live

package github_test

import (
	"os"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/checktest"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

// TestLive confirms, on real GitHub, what the fake assumes:
//
//	GITHUB_TOKEN=$(gh auth token) go test -tags live -run Live ./check/internal/github
func TestLive(t *testing.T) {
	const hello, pinned = gh + "octocat/Hello-World", gh + "octocat/Hello-World/blob/7fd1a60b01f91b314f59955a4e4d4e80d8edf11d"
	want := map[string]verdict.Reason{
		hello:                                    "",
		hello + "/commit/7fd1a60":                "",
		pinned + "/README#L1":                    "",
		pinned + "/README#L2":                    verdict.LineOutOfRange,
		pinned + "/no-such-file":                 verdict.MissingPath,
		hello + "/tree/no-such-branch-5c1f":      verdict.MissingRevision,
		hello + "/issues/2000000000":             verdict.MissingIssue,
		gh + "golang/go/issues/1":                "",
		gh + "golang/go/issues/1#issuecomment-1": verdict.MissingComment,
		gh + "golang/go/releases/tag/go1.21.0":   "",
		gh + "golang/go#contributing":            "",
		gh + "golang/go#no-such-heading":         verdict.MissingAnchor,
		gh + "octocat/no-such-repository-5c1f":   verdict.MissingRepository,
		gh + "golang/dep":                        verdict.ArchivedRepository,
		gh + "docker/docker":                     verdict.Renamed,
	}
	var text strings.Builder
	for link := range want {
		text.WriteString(link + "\n")
	}
	for name, token := range map[string]string{"visitor": "", "token": os.Getenv("GITHUB_TOKEN")} {
		t.Run(name, func(t *testing.T) {
			if name == "token" && token == "" {
				t.Skip("GITHUB_TOKEN is not set")
			}
			// A warning would mean that GraphQL refused a query, and pages covered for it.
			opts := check.Options{Token: token, Warn: func(message string) { t.Error(message) }}
			findings, err := check.Links(t.Context(), extract.Read(strings.NewReader(text.String()), "live.txt", extract.Options{}), opts)
			if err != nil {
				t.Fatal(err)
			}
			for _, f := range findings {
				if f.Reason != want[f.Text] {
					t.Errorf("%s is %s (%s), want %q", f.Text, checktest.VerdictOf(f), f.Detail, want[f.Text])
				}
			}
		})
	}
}
