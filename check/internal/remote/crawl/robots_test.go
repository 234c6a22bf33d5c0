package crawl

import (
	"maps"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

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

func TestRulesMatchAsTheirRegularExpressionsDo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // The seed makes the test repeatable.
	text := func(alphabet string) string {
		word := []byte("/")
		for range random.IntN(6) {
			word = append(word, alphabet[random.IntN(len(alphabet))])
		}
		return string(word)
	}
	for range 500 {
		file, target := "User-agent: *", text("ab/")
		want := map[string]bool{}
		for range 8 {
			pattern := text("ab/*") + "$"[:random.IntN(2)]
			file += "\nDisallow: " + pattern
			if regexp.MustCompile("^" + strings.ReplaceAll(pattern, "*", ".*")).MatchString(target) {
				want[pattern] = true
			}
		}
		got := map[string]bool{}
		for _, matched := range parseRobots(file).matching(target) {
			got[matched.pattern] = true
		}
		if !maps.Equal(got, want) {
			t.Fatalf("%s in %q matches %v, want %v", target, file, got, want)
		}
	}
}
