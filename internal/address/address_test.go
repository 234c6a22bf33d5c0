package address_test

import (
	"testing"

	"github.com/linkvet/linkvet/internal/address"
)

func expect(t *testing.T, f func(string) string, cases map[string]string) {
	t.Helper()
	for input, want := range cases {
		if got := f(input); got != want {
			t.Errorf("%q gives %q, want %q", input, got, want)
		}
	}
}

func TestUnescape(t *testing.T) {
	expect(t, address.Unescape, map[string]string{"a%20b+c": "a b+c", "100%.md": "100%.md"})
}

func TestHostname(t *testing.T) {
	expect(t, address.Hostname, map[string]string{
		"https://me:a@b@A.org:8080/x@y": "a.org", "http://[::1]:80": "[::1]", `https://a.org\x`: "a.org",
		"docs/a.md": "", "a.md?from=https://a.org": "", "(https://a.org/x)": "", "git+ssh://a.org/x": "a.org",
	})
}

func TestHasScheme(t *testing.T) {
	for text, want := range map[string]bool{
		"mailto:a": true, "Git+ssh://a": true, "2024:a.md": false, "a/b:c": false, ":a": false, "a": false,
	} {
		if got := address.HasScheme(text); got != want {
			t.Errorf("%q gives %t", text, got)
		}
	}
}

func TestAnchorName(t *testing.T) {
	expect(t, address.AnchorName, map[string]string{
		"setup": "setup", "setup:~:text=a": "setup", "Lisp": "Lisp",
		"Top": "", "/route": "", "a=1": "", "L3-L5": "", "gh-dark-mode-only": "",
	})
}

func TestParseRefresh(t *testing.T) {
	for content, want := range map[string]address.Refresh{
		"0; url=/Moore's_law ": {Target: "/Moore's_law", Offset: 7},
		"5,URL = 'a b'; x":     {Seconds: 5, Target: "a b", Offset: 9},
		`1.5 "next`:            {Seconds: 1, Target: "next", Offset: 5},
		"30":                   {},
		"soon; url=next":       {},
	} {
		if got, ok := address.ParseRefresh(content); got != want || ok != (want.Target != "") {
			t.Errorf("%q gives %+v, %t", content, got, ok)
		}
	}
}
