package crawl

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"sort"
	"strings"

	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/ascii"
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
func readRobots(ctx context.Context, source Source, u *url.URL) (robots, error) {
	resp, err := source.File(ctx, u, maxRobotsBytes)
	switch {
	case err != nil && network.Explain(err).Reason == verdict.RedirectLoop:
		return robots{}, nil
	case err != nil:
		return robots{}, errors.New(network.Explain(err).Detail)
	case resp.Status >= http.StatusInternalServerError || resp.Status == http.StatusTooManyRequests:
		return robots{}, errors.New(resp.Verdict().Detail)
	case resp.OK() && resp.BrokeOff:
		return robots{}, errors.New("it broke off")
	case resp.OK():
		return parseRobots(string(textio.Decode(resp.Body))), nil
	}
	return robots{}, nil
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

func patternOf(value string) string {
	pattern, mustEnd := strings.CutSuffix(normalise(value), "$")
	pattern = strings.ReplaceAll(pattern, "$", "%24")
	if mustEnd {
		return pattern + "$"
	}
	return pattern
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

// normalise gives each octet one spelling: an escape for what is reserved or not ASCII, and none for the rest.
func normalise(text string) string {
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		c := text[i]
		wasEscaped := false
		decoded, err := hex.DecodeString(text[min(i+1, len(text)):min(i+3, len(text))])
		if c == '%' && err == nil && len(decoded) == 1 {
			c = decoded[0]
			wasEscaped = true
			i += 2
		}
		isUnreserved := ascii.IsWord(c) || ascii.IsOneOf(c, "-.~")
		isDelimiter := !wasEscaped && ascii.IsOneOf(c, ":/?@!$&'()*+,;=")
		if isUnreserved || isDelimiter {
			out.WriteByte(c)
		} else {
			fmt.Fprintf(&out, "%%%02X", c)
		}
	}
	return out.String()
}
