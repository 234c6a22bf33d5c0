//go:build live

package platform_test

import (
	"strings"
	"testing"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/checktest"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

// TestLive confirms, on the real APIs, what their documentation says:
//
//	go test -tags live -run Live ./check/internal/web/platform
func TestLive(t *testing.T) {
	want := map[string]verdict.Reason{
		"https://www.youtube.com/watch?v=jNQXAC9IVRw":  "",
		"https://www.youtube.com/watch?v=linkvet0000":  verdict.NotListed,
		"https://stackoverflow.com/questions/11227809": "",
		"https://stackoverflow.com/a/11227902":         "",
		"https://stackoverflow.com/q/999999999":        verdict.NotListed,
		"https://crates.io/crates/serde":               "",
		"https://crates.io/crates/serde/1.0.100":       "",
		"https://crates.io/crates/serde/0.0.999":       verdict.NotFound,
		"https://crates.io/crates/no-such-crate-5c1f":  verdict.NotFound,
		"https://doi.org/10.1000/182":                  "",
		"https://doi.org/10.1000/no-such-name-5c1f":    verdict.NotFound,
	}
	var text strings.Builder
	for link := range want {
		text.WriteString(link + "\n")
	}
	findings, err := check.Links(t.Context(),
		extract.Read(strings.NewReader(text.String()), "live.txt", extract.Options{}), check.Options{})
	if err != nil {
		t.Fatal(err)
	}
	checktest.AssertEqual(t, len(findings), len(want))
	for _, f := range findings {
		if f.Reason != want[f.Text] {
			t.Errorf("%s is %s (%s), want %q", f.Text, checktest.VerdictOf(f), f.Detail, want[f.Text])
		}
	}
}
