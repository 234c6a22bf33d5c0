package fix_test

import (
	"bytes"
	"compress/gzip"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/cmd/linkvet/internal/clitest"
	"github.com/linkvet/linkvet/cmd/linkvet/internal/fix"
	"github.com/linkvet/linkvet/extract"
)

// read finds the links in a file, and suggests "new" wherever one says "old".
func read(t *testing.T, name string) (*fix.Planner, []check.Finding) {
	t.Helper()
	var planner fix.Planner
	var findings []check.Finding
	for link, err := range extract.Files(t.Context(), []string{name}, extract.Options{OnFile: planner.Watch}) {
		clitest.Must(t, err)
		if f := (check.Finding{Link: link}); strings.Contains(link.URL, "old") {
			f.Suggestion = strings.Replace(link.URL, "old", "newer", 1)
			findings = append(findings, f)
		}
	}
	return &planner, findings
}

func TestFileThatChangedBeforeThePlanIsLeft(t *testing.T) {
	// The link stays where it was, so only the file's size or time can tell.
	for edited, later := range map[string]time.Duration{
		"https://a.org/old one more": 0, "https://a.org/old two": time.Hour,
	} {
		clitest.InProject(t, clitest.Files{"a.md": "https://a.org/old one"})
		before, err := os.Stat("a.md")
		clitest.Must(t, err)
		planner, findings := read(t, "a.md")
		clitest.Files{"a.md": edited}.Write(t)
		clitest.Must(t, os.Chtimes("a.md", time.Time{}, before.ModTime().Add(later)))
		patches, skipped := planner.Plan(findings)
		if len(patches) > 0 || len(skipped) != 1 || !strings.Contains(skipped[0].Why, "has changed") {
			t.Errorf("%q: %d patches, and skipped %v", edited, len(patches), skipped)
		}
	}
}

func TestFileThatChangedAfterThePlanIsLeft(t *testing.T) {
	const edited = "https://a.org/old two"
	clitest.InProject(t, clitest.Files{"a.md": "https://a.org/old one"})
	planner, findings := read(t, "a.md")
	patches, _ := planner.Plan(findings)
	clitest.Files{"a.md": edited}.Write(t)
	clitest.Fails(t, patches[0].Apply(), "has changed")
	clitest.Equal(t, clitest.ReadFile(t, "a.md"), edited)
	clitest.Equal(t, clitest.Listing(t), []string{"a.md"})
}

func TestLabelMovesWithTheAddressThatItRepeats(t *testing.T) {
	// A % stands where "old" must become "newer", and a + for an escaped space.
	for _, c := range [][2]string{
		{"a.md", "[https://a.org/%](https://a.org/%) [a.org/%](https://a.org/%/#x) [**https://a.org/%**](<https://a.org/%>)"},
		{"a.md", "[`%.md`](%.md#top) [%.md](./%.md) [the old one](%.md) [old](%.md) [b.org/old](https://a.org/%)"},
		{"a.md", "[https://a.org/%][r] and [a.org/%][R], not [a.org/old][s]\n\n[r]: https://a.org/%\n[s]: https://b.org/\n"},
		{
			"a.html",
			`<a href="https://www.a.org/%" rel=x>a.org/%</a> <a href='https://a.org/%'><code>https://a.org/%</code></a>`,
		},
		{"a.md", `[my %.md](./my+%.md) [my old notes](my+%.md) <a href="my+%.md"> my %.md </a>`},
		{"a.rst", "`https://a.org/% <https://a.org/%>`_\n"},
		{"a.adoc", "https://a.org/%[a.org/%]\n"},
		{"a.jsonl", `{"text": "<https://a.org/%|https://a.org/%> <https://a.org/%|a.org/%> [a.org/%|https://a.org/%]"}`},
	} {
		clitest.InProject(t, clitest.Files{c[0]: strings.NewReplacer("%", "old", "+", "%20").Replace(c[1])})
		planner, findings := read(t, c[0])
		patches, skipped := planner.Plan(findings)
		clitest.Equal(t, skipped, nil)
		clitest.Must(t, patches[0].Apply())
		clitest.Equal(t, clitest.ReadFile(t, c[0]), strings.NewReplacer("%", "newer", "+", "%20").Replace(c[1]))
	}
}

func TestCompressedFileIsLeft(t *testing.T) {
	var packed bytes.Buffer
	clitest.Must(t, gzip.NewWriter(&packed).Close())
	clitest.InProject(t, clitest.Files{"a.txt": packed.String()})
	var planner fix.Planner
	planner.Watch("a.txt")
	f := check.Finding{Link: extract.NewLink("https://a.org/old")}
	f.File, f.Suggestion = "a.txt", "https://a.org/new"
	_, skipped := planner.Plan([]check.Finding{f})
	clitest.Equal(t, skipped, []fix.Skip{{Finding: f, Why: "the file is compressed, so only --to repairs it"}})
}

func TestSignedAddressIsNotWritten(t *testing.T) {
	clitest.InProject(t, clitest.Files{"a.md": "https://a.org/old"})
	planner, findings := read(t, "a.md")
	findings[0].Suggestion += "?X-Amz-Signature=abc"
	_, skipped := planner.Plan(findings)
	clitest.Equal(t, skipped, []fix.Skip{{Finding: findings[0], Why: "the suggestion holds a secret"}})
}

func TestRepairChangesNothingButItsLink(t *testing.T) {
	// A % stands where "old" must become "newer". Everywhere else it stays.
	for _, c := range [][2]string{
		{"a.md", "## [old.md](%.md)\n\n## See https://a.org/old\n\n[%.md](%.md)\n"},
		{"a.md", "[a.org/%][r]\n\n```\n[a.org/old][r]\n```\n\n`[a.org/old][r]`\n\n[r]: https://a.org/%\n"},
		{"a.rst", "See `old.md <%.md>`_, and again `old.md`_.\n\nhttps://a.org/old\n=================\n"},
		{
			"a.rst",
			"=================  ====\nhttps://a.org/old  x\ny                  https://a.org/%\n" +
				"=================  ====\n\nhttps://a.org/% z\n",
		},
		{"a.adoc", "== https://a.org/old[Tools]\n\nhttps://a.org/%[Tools]\n"},
	} {
		clitest.InProject(t, clitest.Files{c[0]: strings.ReplaceAll(c[1], "%", "old")})
		planner, findings := read(t, c[0])
		patches, _ := planner.Plan(findings)
		clitest.Must(t, patches[0].Apply())
		clitest.Equal(t, clitest.ReadFile(t, c[0]), strings.ReplaceAll(c[1], "%", "newer"))
	}
}

func TestLocalLinkIsNotRepairedFromAnotherFolder(t *testing.T) {
	clitest.InProject(t, clitest.Files{"a.md": "[a](old.md) https://a.org/old", "docs/b.md": ""})
	clitest.Symlink(t, "../a.md", "docs/a.md")
	planner, findings := read(t, "docs/a.md")
	patches, _ := planner.Plan(findings)
	clitest.Must(t, patches[0].Apply())
	clitest.Equal(t, clitest.ReadFile(t, "a.md"), "[a](old.md) https://a.org/newer")
}

func TestRepairNeverLeavesHTTPS(t *testing.T) {
	clitest.InProject(t, clitest.Files{"a.md": "https://a.org/old"})
	planner, findings := read(t, "a.md")
	findings[0].Suggestion = "http://a.org/new"
	patches, skipped := planner.Plan(findings)
	clitest.Equal(t, len(patches), 0)
	clitest.Equal(t, skipped[0].Why, "the suggestion is not https")
}
