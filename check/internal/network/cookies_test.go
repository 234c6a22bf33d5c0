package network

import (
	"net/http"
	"strings"
	"testing"
)

func TestCookiesComeBackAsTheyWereSet(t *testing.T) {
	const longAgo, aMinuteLater = "Mon, 01 Jan 2001 00:00:00 GMT", "Mon, 01 Jan 2001 00:01:00 GMT"
	u, _ := Parse("https://www.a.org/docs/x")
	for lines, want := range map[string]string{
		`prefs={"region":"eu", "n":1}; Path=/`: `prefs={"region":"eu", "n":1}`,
		"visit[seen] = 1":                      "visit[seen]=1",
		`city=Köln\x`:                          `city=Köln\x`,
		`quoted="a b"`:                         `quoted="a b"`,
		"nameless":                             "nameless",
		"a=1\na=2\nb=; Domain=a.org":           "a=2; b=",
		"slow=1; Expires=" + aMinuteLater:      "slow=1",

		"a=1\na=; Max-Age=0": "", "a=1; Path=/shop": "", "a=1; Domain=b.org": "", "a=1; Domain=org": "", "a=\x01": "",
		"a=1; Expires=Thu, 01 Jan 1970 00:00:00 GMT": "", "a=" + strings.Repeat("x", maxCookieBytes): "",
	} {
		var jar cookieJar
		jar.keep(u, http.Header{"Set-Cookie": strings.Split(lines, "\n"), "Date": {longAgo}})
		if got := jar.headerFor(u); got != want {
			t.Errorf("%.60q comes back as %q, want %q", lines, got, want)
		}
	}
}
