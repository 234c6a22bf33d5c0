package stored

import (
	"bytes"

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

	colorSequence = lazyregexp.New(`\x1b\[[\d;]*m`)
)

// roleOfText recognises what linkvet prints on a terminal or in a workflow's log.
func roleOfText(head []byte, isCut bool) Role {
	first, _, _ := bytes.Cut(head, []byte("\n"))
	if bytes.HasPrefix(first, []byte("Targets: ")) && diffSummaryLine().Match(first) {
		return ReportRole
	}
	if !mayStartOutput(first) {
		return NoRole
	}
	lines := bytes.Split(colorSequence().ReplaceAll(head, nil), []byte("\n"))
	for i, line := range lines {
		lines[i] = bytes.TrimSuffix(line, []byte("\r"))
	}
	switch {
	case isList(lines):
		return LinksRole
	case isReport(lines, isCut):
		return ReportRole
	}
	return NoRole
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

func isList(lines [][]byte) bool {
	for _, line := range lines {
		if len(line) > 0 && !listedLink().Match(line) {
			return false
		}
	}
	return true
}

// isReport wants every line to belong in a report, and one that proves it.
// "a.c:3:1: broken pipe" has the shape of a finding, so findings alone prove
// nothing, unless they fill the whole head.
func isReport(lines [][]byte, isCut bool) bool {
	proven := false
	findings := 0
	for i, line := range lines {
		switch {
		case summaryLine().Match(line) || annotationLine().Match(line):
			proven = true
		case findingLine().Match(line):
			findings++
		case bytes.HasPrefix(line, []byte("    ")) && findings > 0:
			if isCut && evidenceLine().Match(line) {
				proven = true
			}
		case len(line) > 0 && !isNote(line, i == 0):
			return false
		}
	}
	isFullOfFindings := isCut && findings > len(lines)/2
	return proven || isFullOfFindings
}

// isNote matches the sentences around the summary, which hold no address.
// Those before it start with a count, as in "3 links could not be checked".
func isNote(line []byte, isFirst bool) bool {
	if isFirst && !ascii.IsDigit(line[0]) {
		return false
	}
	return !bytes.Contains(line, []byte("://"))
}
