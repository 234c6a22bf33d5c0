package crawl

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"sort"
	"strings"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/lazyregexp"
	"github.com/linkvet/linkvet/internal/textio"
)

const (
	// agent is the name by which robots.txt can single linkvet out.
	agent = "linkvet"
	// maxRobotsBytes is above the 500 KiB that RFC 9309 asks a crawler to read.
	maxRobotsBytes = 1 << 20
)

// robots is what a robots.txt says to linkvet.
type robots struct {
	rules    []rule // sorted by pattern
	sitemaps []string
}

type rule struct {
	// In pattern, a * stands for anything, and a final $ for the end (section 2.2.3).
	pattern string
	allows  bool
}

// readRobots follows RFC 9309, section 2.3.1: a file that is not there allows everything, and one
// that cannot be had is an error.
func (c *crawler) readRobots(ctx context.Context, u *url.URL) (robots, error) {
	resp, v := c.file(ctx, u, maxRobotsBytes)
	isUnanswered := resp == nil && v.Reason != verdict.RedirectLoop
	switch {
	case isUnanswered || v.Reason.IsTransient():
		return robots{}, errors.New(v.Detail)
	case v.Status != verdict.OK:
		return robots{}, nil
	case resp.BrokeOff:
		return robots{}, errors.New("it broke off")
	}
	return parseRobots(string(textio.Decode(resp.Body))), nil
}

// parseRobots passes over the lines that it does not understand, and keeps the rest (section 2.3.1.5).
func parseRobots(text string) (r robots) {
	byAgent := map[string][]rule{}
	var group []string // the agents that the next rule is for
	hasRules := false
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line, _, _ = strings.Cut(line, "#")
		key, value, _ := strings.Cut(line, ":")
		key = strings.ToLower(strings.TrimSpace(key))
		value = strings.TrimSpace(value)
		switch key {
		case "user-agent":
			if hasRules {
				group = nil
				hasRules = false
			}
			name, _, _ := strings.Cut(strings.ToLower(value), "/")
			if applies := name == agent || name == "*"; applies && !slices.Contains(group, name) {
				group = append(group, name)
				byAgent[name] = slices.Clip(byAgent[name]) // Even a group with no rule counts.
			}
		case "allow", "disallow":
			hasRules = true
			for _, name := range group {
				if value != "" {
					byAgent[name] = append(byAgent[name], rule{patternOf(value), key == "allow"})
				}
			}
		case "sitemap":
			r.sitemaps = append(r.sitemaps, value)
		}
	}
	own, isNamed := byAgent[agent]
	r.rules = own
	if !isNamed {
		r.rules = byAgent["*"]
	}
	slices.SortFunc(r.rules, func(a, b rule) int { return strings.Compare(a.pattern, b.pattern) })
	return r
}

// patternOf escapes each $ that is not at the end.
func patternOf(value string) string {
	value = normalise(value)
	last := len(value) - 1
	return strings.ReplaceAll(value[:last], "$", "%24") + value[last:]
}

var escapeWildcards = strings.NewReplacer("*", "%2A", "$", "%24")

// allows goes by the longest rule that matches a path and query. Of two as long, the one that
// allows wins (section 2.2.2).
func (r robots) allows(target string) bool {
	best := rule{allows: true}
	for _, next := range r.matching(normalise(escapeWildcards.Replace(target))) {
		winsTie := len(next.pattern) == len(best.pattern) && next.allows
		if len(next.pattern) > len(best.pattern) || winsTie {
			best = next
		}
	}
	return best.allows
}

// A prefix is a node in the trie that the sorted rules form: those whose patterns share their first length bytes.
type prefix struct {
	rules  []rule
	length int
}

// child returns the prefix that is longer by c, which may have no rules.
func (p prefix) child(c byte) prefix {
	firstFrom := func(least int) int {
		return sort.Search(len(p.rules), func(i int) bool {
			pattern := p.rules[i].pattern
			return len(pattern) > p.length && int(pattern[p.length]) >= least
		})
	}
	return prefix{p.rules[firstFrom(int(c)):firstFrom(int(c)+1)], p.length + 1}
}

// matching returns the rules that match a target. It follows all patterns at once, so that
// its time depends on those that match in part, and hardly on how many there are.
func (r robots) matching(target string) (matched []rule) {
	// literals match the target so far. wildcards end in a *, and so go on matching whatever follows.
	var literals, wildcards []prefix
	isWildcard := map[string]bool{}
	var reach func(p prefix, list *[]prefix)
	reach = func(p prefix, list *[]prefix) {
		if len(p.rules) == 0 {
			return
		}
		*list = append(*list, p)
		for i := 0; i < len(p.rules) && len(p.rules[i].pattern) == p.length; i++ {
			matched = append(matched, p.rules[i])
		}
		if star := p.child('*'); len(star.rules) > 0 && !isWildcard[star.text()] {
			isWildcard[star.text()] = true
			reach(star, &wildcards)
		}
	}
	reach(prefix{rules: r.rules}, &literals)
	for _, c := range []byte(target + "$") {
		active := slices.Concat(literals, wildcards)
		literals = nil
		for _, p := range active {
			reach(p.child(c), &literals)
		}
	}
	return matched
}

func (p prefix) text() string { return p.rules[0].pattern[:p.length] }

// spelledFreely matches an escape, and a character that is neither unreserved nor a delimiter.
var spelledFreely = lazyregexp.New(`%[[:xdigit:]]{2}|[^\w.~:/?@!$&'()*+,;=-]`)

// normalise gives each octet one spelling: an escape for what is reserved or not ASCII, and none for the rest.
func normalise(text string) string {
	return spelledFreely().ReplaceAllStringFunc(text, func(written string) string {
		return strings.ReplaceAll(url.QueryEscape(address.Unescape(written)), "+", "%20")
	})
}
