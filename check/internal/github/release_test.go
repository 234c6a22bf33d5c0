package github_test

import (
	"testing"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/checktest"
	"github.com/linkvet/linkvet/check/internal/github/githubtest"
)

func TestTheNextReleaseOfOnesOwnRepositoryIsNotBroken(t *testing.T) {
	const coming, missing = "unverified unreleased", "broken missing-revision"
	want := map[string]string{
		tool + "/releases/tag/v1.1":               coming,
		tool + "/releases/tag/v1.0.1":             coming,
		tool + "/releases/tag/v2.0-rc.1":          coming,
		tool + "/releases/download/v1.1/tool.zip": coming,
		tool + "/compare/v1.0...v1.1":             coming,
		tool + "/compare/v1.1...HEAD":             coming,
		tool + "/archive/refs/tags/v1.1.tar.gz":   coming,
		tool + "/blob/v1.1/README.md":             coming,

		tool + "/releases/tag/v1.0":               "ok",
		tool + "/releases/tag/v12.0.0":            missing,
		tool + "/compare/v1.0...v1.11":            missing,
		tool + "/releases/tag/v0.9":               missing,
		tool + "/releases/tag/v1.0-rc.1":          missing,
		tool + "/releases/tag/1.1":                missing,
		tool + "/releases/tag/next":               missing,
		tool + "/compare/v0.9...v1.1":             missing,
		tool + "/releases/download/v1.0/none.zip": "broken not-found",
		gh + "acme/Other/releases/tag/v1.1":       missing,
	}
	for _, token := range []string{githubtest.Token, ""} {
		for _, contrary := range []bool{false, true} {
			opts := check.Options{Token: token, Self: []check.Self{{Repo: "ACME/tool"}}}
			checktest.Expect(t, githubtest.GitHub{Contrary: contrary}.Network(nil), opts, want)
		}
	}
}
