package crawl

import "testing"

func TestRobotsFollowsRFC9309(t *testing.T) {
	for _, c := range []struct {
		rules, target string
		allowed       bool
	}{
		{"Disallow:", "/a", true},
		{"Disallow: /a\nAllow: /a/b", "/a/b/c", true},
		{"Allow: /a\nDisallow: /a/b", "/a/b/c", false},
		{"Disallow: /a\nAllow: /a", "/a", true},
		{"Disallow: /*.pdf$", "/a.pdf.pdf", false},
		{"Disallow: /*.pdf$", "/a.pdf?page=2", true},
		{"Disallow: /*?", "/a?b", false},
		{"Disallow: /%7Ea/é", "/~a/%C3%A9", false},
		{"Disallow: /a%2Fb", "/a/b", true},
		{"Disallow: /a # not /b", "/a", false},
		{"Disallow: /a\nUser-agent: other\nDisallow: /b\nUser-agent: *\nDisallow: /c", "/c", false},
		{"Disallow: /a\nUser-agent: other\nDisallow: /b", "/b", true},
		{"Disallow: /\nUser-agent: LinkVet/2", "/a", true},
		{"Disallow: /a\nUser-agent: link\nDisallow: /b", "/b", true},
	} {
		if got := parseRobots("User-agent: *\n" + c.rules).allows(c.target); got != c.allowed {
			t.Errorf("%q allows %s: %t", c.rules, c.target, got)
		}
	}
}
