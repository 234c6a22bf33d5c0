package extract

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/linkvet/linkvet/extract/internal/scan"
)

func around(before, link, after string) string {
	return excerptAround(scan.Text(before+link+after), scan.Between(len(before), len(before)+len(link)))
}

func TestAround(t *testing.T) {
	many := strings.Repeat
	for name, c := range map[string]struct{ got, want string }{
		"centred": {
			around(many("é", 200), "#1", many("ü", 200)), "…" + many("é", 78) + "#1" + many("ü", 78) + "…",
		},
		"at the start":        {around("above\n", "#1", many("ü", 200)), "#1" + many("ü", 157) + "…"},
		"at the end":          {around(many("é", 200), "#1", "\nbelow"), "…" + many("é", 157) + "#1"},
		"long link":           {around("see ", many("a", 200), " now"), many("a", 159) + "…"},
		"link that just fits": {around("see ", many("a", 160), " now"), many("a", 160)},
		"whole words": {
			around(many("kettles ", 30), "#1", many(" kettles", 30)),
			"…" + many("kettles ", 9) + "#1" + many(" kettles", 9) + "…",
		},
		"whole line": {around("a\r\nsee ", "#1", " now\r\nb"), "see #1 now"},
		"long label": {labelExcerpt(many("kettles ", 30)), many("kettles ", 19) + "kettles…"},
		"stray byte": {around("\xff ", "#1", ""), "\ufffd #1"},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %q, want %q", name, c.got, c.want)
		}
	}
}

func TestNoCutShowsASecret(t *testing.T) {
	for _, address := range []string{
		"https://me:ZZZZZZZZZZZZ@a.org/x", "https://a.org/?token=ZZZZZZZZZZZZ",
		"https://a.org/?token=" + strings.Repeat("Z", 2000),
	} {
		for gap := 1; gap < 200; gap++ {
			filler := strings.Repeat(".", gap-1) + " "
			for _, got := range []string{
				around(address+" "+filler, "#1", ""), around("", "#1", " "+filler+address),
				around(filler, address, ""), labelExcerpt(filler + address),
			} {
				if strings.Contains(got, "Z") || utf8.RuneCountInString(got) > 160 {
					t.Fatalf("got %q", got)
				}
			}
		}
	}
}

func TestLabelIsOneLine(t *testing.T) {
	if got := labelExcerpt(" the\n  guide "); got != "the guide" {
		t.Errorf("got %q", got)
	}
}
