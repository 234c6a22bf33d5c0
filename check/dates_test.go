package check_test

import (
	"testing"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/checktest"
	"github.com/linkvet/linkvet/check/internal/github/githubtest"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/testkit"
)

func TestLinksAreDatedByGitOnlyWhereThatHelps(t *testing.T) {
	const cited, whole = "https://github.com/acme/tool/blob/main/a.go#L1", "https://github.com/acme/tool/blob/main/a.go"
	testkit.InRepository(t, testkit.Files{
		"post.md":    cited + "\n" + whole,
		"dump.jsonl": `{"html_url": "https://github.com/acme/tool/issues/1", "body": "` + cited + `"}`,
	}, "--date=2020-06-01T00:00:00Z")
	const undated = 1
	for name, c := range map[string]struct {
		file  string
		opts  check.Options
		years []int
	}{
		"drift":       {"post.md", check.Options{Drift: true}, []int{2020, undated}},
		"pin":         {"post.md", check.Options{Pin: true}, []int{2020, undated}},
		"plain check": {"post.md", check.Options{}, []int{undated, undated}},
		"a dump":      {"dump.jsonl", check.Options{Drift: true}, []int{undated}},
	} {
		t.Run(name, func(t *testing.T) {
			c.opts.Transport = githubtest.GitHub{}.Network(nil)
			findings, err := check.Links(t.Context(), extract.Files(t.Context(), []string{c.file}, extract.Options{}), c.opts)
			testkit.Must(t, err)
			var years []int
			for _, f := range findings {
				years = append(years, f.Date.Year())
			}
			checktest.AssertEqual(t, years, c.years)
		})
	}
}

func TestMissingDatesAreWarnedOfOnceIfTheyMatter(t *testing.T) {
	testkit.InProject(t, nil)
	const file = "https://github.com/acme/tool/blob/main/src/core.go"
	opts := check.Options{Token: githubtest.Token, Drift: true}
	checktest.Run(t, githubtest.GitHub{}.Network(nil), opts, file+"#L1", file+"#L2").
		AssertOneWarning(t, "it is not a file in a git repository")
	checktest.AssertEqual(t, len(checktest.Run(t, githubtest.GitHub{}.Network(nil), opts, file).Warnings), 0)
}
