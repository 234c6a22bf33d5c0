package address

import (
	"strconv"
	"strings"

	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// A Refresh is the instruction in a Refresh header or a meta refresh.
type Refresh struct {
	Seconds int
	Target  string
	// Offset is where Target starts in the instruction.
	Offset int
}

// IsPrompt tells a page that stands in for another from one that leaves time to read it, or that times out.
func (r Refresh) IsPrompt() bool {
	const mostSeconds = 10
	return r.Seconds <= mostSeconds
}

var refreshPattern = lazyregexp.New(
	`(?i)^\s*(?:(\d+)|\.)[\d.]*(?:\s*[;,]|\s)\s*(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.*))`)

// ParseRefresh follows the HTML standard's declarative refresh steps, in which
// a quote ends the target only if it began with one. It reports false for an
// instruction that leads nowhere.
func ParseRefresh(content string) (Refresh, bool) {
	match := refreshPattern().FindStringSubmatchIndex(content)
	if match == nil {
		return Refresh{}, false
	}
	var refresh Refresh
	if match[2] >= 0 {
		// On overflow Atoi returns the largest int, which is as good as never.
		refresh.Seconds, _ = strconv.Atoi(content[match[2]:match[3]])
	}
	// The target is in whichever of the last three groups matched.
	refresh.Offset = max(match[4], match[6], match[8])
	refresh.Target = strings.TrimRight(content[refresh.Offset:match[1]], " \t\r\n")
	return refresh, refresh.Target != ""
}
