package stored

import (
	"bytes"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/internal/ascii"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

const (
	statuses = `broken|suspect|archived|unverified|moved|skipped|ok`
	kinds    = `repo|permalink|file|commit|issue|release|gist|profile|github-page|blog|web|local|issue-ref|commit-ref`

	position = `.+:\d+:\d+: `
	// An address has no spaces, except within a template's hole.
	webAddress = `(?i:https?://)(?:\S|\{.*\}|<.*>)+`
	// A path may have spaces, but then no address follows one.
	anyAddress = `(?:\S+|` + webAddress + `|[^:]+)`
)

var (
	listedLink = lazyregexp.New(`^` + position + `(?:\[(?:` + kinds + `)\] (?:` + webAddress +
		`|\S*[#@]\w+|(?i:gh-\d+|[\da-f]+))|\[local\] ` + anyAddress + `)$`)

	findingLine     = lazyregexp.New(`^` + position + `(?:` + statuses + `) ` + anyAddress + `$`)
	evidenceLine    = lazyregexp.New(`^    (?:.* )?\[(?:[a-z\d]+(?:-[a-z\d]+)*|drift: \w+)(?:, [a-z: ]+)*\]$`)
	summaryLine     = lazyregexp.New(`^\d+ links?(?: in \d+ files?)?: \d+ broken, \d+ suspect, \d+ archived, `)
	diffSummaryLine = lazyregexp.New(`^Targets: \d+ died, \d+ revived, \d+ changed, \d+ added, \d+ removed\r?$`)
	annotationLine  = lazyregexp.New(`^::(?:error|warning|notice) (?:file=.*,)?title=linkvet(?:%3A \w+)?::`)

	colorCode = lazyregexp.New(`\x1b\[[\d;]*m`)
)

// isOwnText recognises what linkvet prints on a terminal or in a workflow's log.
func isOwnText(head []byte, isCut bool) bool {
	first, _, _ := bytes.Cut(head, []byte("\n"))
	if bytes.HasPrefix(first, []byte("Targets: ")) && diffSummaryLine().Match(first) {
		return true
	}
	if !mayStartOutput(first) {
		return false
	}
	lines := strings.Split(colorCode().ReplaceAllString(string(head), ""), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSuffix(line, "\r")
	}
	isForeignToList := func(line string) bool { return line != "" && !listedLink().MatchString(line) }
	return !slices.ContainsFunc(lines, isForeignToList) || isReport(lines, isCut)
}

// mayStartOutput is a quick test that nearly every other file fails. A line of linkvet's
// starts with a count or a workflow command, or has a position.
func mayStartOutput(line []byte) bool {
	if ascii.IsDigit(line[0]) || line[0] == ':' || line[0] == '\x1b' {
		return true
	}
	for i := 1; i < len(line)-1; i++ {
		if line[i] == ':' && line[i+1] == ' ' && ascii.IsDigit(line[i-1]) {
			return true
		}
	}
	return false
}

// isReport wants every line to belong in a report, and one that proves it.
// "a.c:3:1: broken pipe" has the shape of a finding, so findings alone prove
// nothing, unless they fill the whole head.
func isReport(lines []string, isCut bool) bool {
	proven := false
	findings := 0
	for i, line := range lines {
		switch {
		case summaryLine().MatchString(line) || annotationLine().MatchString(line):
			proven = true
		case findingLine().MatchString(line):
			findings++
		case strings.HasPrefix(line, "    ") && findings > 0:
			if isCut && evidenceLine().MatchString(line) {
				proven = true
			}
		case line != "" && !isNote(line, i == 0):
			return false
		}
	}
	isFullOfFindings := isCut && findings > len(lines)/2
	return proven || isFullOfFindings
}

// isNote matches the sentences around the summary, which hold no address.
// Those before it start with a count, as in "3 links could not be checked".
func isNote(line string, isFirst bool) bool {
	if isFirst && !ascii.IsDigit(line[0]) {
		return false
	}
	return !strings.Contains(line, "://")
}
