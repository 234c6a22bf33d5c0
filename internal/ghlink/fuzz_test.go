package ghlink_test

import (
	"testing"

	"github.com/linkvet/linkvet/internal/ghlink"
)

func FuzzParse(f *testing.F) {
	f.Add("https://github.com/o/r.git/blob/main/a%20b.go?plain=1#L1C2-L5")
	f.Add("https://api.github.com/repos/o/r/issues/comments/1")
	f.Add("https://raw.githubusercontent.com/o/r/refs/heads/main/a")
	f.Fuzz(func(t *testing.T, url string) {
		parsed, _ := ghlink.Parse(url)
		if lines, ok := ghlink.ParseLines(parsed.Fragment); ok && (lines.First < 1 || lines.Last < lines.First) {
			t.Errorf("%q cites the lines %v", url, lines)
		}
		if parsed.Repo == "" {
			return
		}
		if renamed, _ := ghlink.Parse(parsed.WithRepo("acme/tool")); renamed.Repo != "acme/tool" {
			t.Errorf("%q was renamed to %q", url, renamed.URL)
		}
	})
}
