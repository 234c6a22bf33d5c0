package crawl

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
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
	rules    []rule
	sitemaps []string
}

type rule struct {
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
		key, value = strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)
		switch key {
		case "user-agent":
			if hasRules {
				group, hasRules = nil, false
			}
			name, _, _ := strings.Cut(strings.ToLower(value), "/")
			if (name == agent || name == "*") && !slices.Contains(group, name) {
				group = append(group, name)
				byAgent[name] = slices.Clip(byAgent[name]) // Even a group with no rule counts.
			}
		case "allow", "disallow":
			hasRules = true
			for _, name := range group {
				if value != "" {
					byAgent[name] = append(byAgent[name], rule{normalise(value), key == "allow"})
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
	return r
}

var escapeWildcards = strings.NewReplacer("*", "%2A", "$", "%24")

// allows goes by the longest rule that matches a path and query. Of two as long, the one that
// allows wins (section 2.2.2).
func (r robots) allows(target string) bool {
	target = normalise(escapeWildcards.Replace(target))
	best := rule{allows: true}
	for _, next := range r.rules {
		if (len(next.pattern) > len(best.pattern) || len(next.pattern) == len(best.pattern) && next.allows) &&
			matches(next.pattern, target) {
			best = next
		}
	}
	return best.allows
}

// matches starts at the root. A * stands for anything, and a final $ for the end (section 2.2.3).
func matches(pattern, target string) bool {
	pattern, mustEnd := strings.CutSuffix(pattern, "$")
	parts := strings.Split(strings.ReplaceAll(pattern, "$", "%24"), "*")
	rest, ok := strings.CutPrefix(target, parts[0])
	for i := 1; ok && i < len(parts); i++ {
		if mustEnd && i == len(parts)-1 {
			return strings.HasSuffix(rest, parts[i])
		}
		_, rest, ok = strings.Cut(rest, parts[i])
	}
	return ok && (!mustEnd || rest == "")
}

// normalise gives each octet one spelling: an escape for what is reserved or not ASCII, and none for the rest.
func normalise(text string) string {
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		c, wasEscaped := text[i], false
		decoded, err := hex.DecodeString(text[min(i+1, len(text)):min(i+3, len(text))])
		if c == '%' && err == nil && len(decoded) == 1 {
			c, wasEscaped, i = decoded[0], true, i+2
		}
		if ascii.IsWord(c) || ascii.IsOneOf(c, "-.~") || !wasEscaped && ascii.IsOneOf(c, ":/?@!$&'()*+,;=") {
			out.WriteByte(c)
		} else {
			fmt.Fprintf(&out, "%%%02X", c)
		}
	}
	return out.String()
}
