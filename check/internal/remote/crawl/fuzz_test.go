package crawl

import (
	"testing"
	"unicode/utf8"
)

func FuzzRobotsAndSitemaps(f *testing.F) {
	f.Add("User-agent: *\nDisallow: /a*b$\nAllow: /%7Ea\nSitemap: https://a.org/s.xml", "/a/b?c")
	f.Add(`<urlset><url><loc>https://a.org/a</loc></url></urlset>`, "/")
	f.Fuzz(func(t *testing.T, text, target string) {
		rules := parseRobots(text)
		if rules.allows(target) != parseRobots("# a comment\n"+text+"\n").allows(target) && text[0] < utf8.RuneSelf {
			t.Errorf("a comment changes what %q says of %q", text, target)
		}
		_, _ = parseSitemap([]byte(text)) // Any error will do, but no panic.
	})
}
