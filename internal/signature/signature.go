// Package signature tells from a file's first bytes whether linkvet wrote it,
// and in which role.
//
// An old report must not be read as an input, where it would keep a repaired
// link broken for ever, and a user's file must not be replaced as if it were a
// report. So a file counts as linkvet's only if it has the exact shape. One that
// merely resembles it, such as another tool's log, is the user's.
package signature

import (
	"bytes"

	"github.com/linkvet/linkvet/internal/lazyregexp"
	"github.com/linkvet/linkvet/internal/textio"
)

// A Role is what linkvet wrote a file as.
type Role string

// The roles of a file.
const (
	None     Role = ""              // linkvet did not write it, or it is empty
	Report   Role = "report"        // findings, in any format
	Links    Role = "list of links" // what the extract command writes
	Baseline Role = "baseline"
	Cache    Role = "cache"
)

const (
	// HeadBytes is how much of a file [Of] needs.
	HeadBytes = 8 << 10
	// Comment opens a report in Markdown, and follows the declaration in HTML and XML.
	Comment = "<!-- linkvet report -->"
)

// Of returns the role of a file, given its first HeadBytes, or all of it if it is shorter.
func Of(head []byte) Role {
	isCut := len(head) >= HeadBytes
	head = bytes.TrimLeft(head[:min(len(head), HeadBytes)], textio.UTF8BOM+" \t\r\n")
	if isCut && bytes.IndexByte(head, '\n') >= 0 {
		head = head[:bytes.LastIndexByte(head, '\n')]
	}
	if len(head) == 0 {
		return None
	}
	if role := ofMarked(head); role != None {
		return role
	}
	if role := ofTable(head); role != None {
		return role
	}
	return ofText(head, isCut)
}

var (
	jsonHeader = lazyregexp.New(`\A\{\s*"format":\s*"linkvet-(\w+)",\s*"version":\s*\d`)
	jsonRoles  = map[string]Role{"report": Report, "links": Links, "baseline": Baseline, "cache": Cache}

	markedReport = lazyregexp.New(`\A(?:(?i:<!doctype html>\s*|<\?xml.*\?>\s*)?` + Comment +
		`|\{[^\[]*"runs":\s*\[\s*\{\s*"tool":\s*\{\s*"driver":\s*\{\s*"name":\s*"linkvet")`) // SARIF
)

// ofMarked knows the formats that name linkvet at their start.
func ofMarked(head []byte) Role {
	if head[0] != '{' && head[0] != '<' || !bytes.Contains(head, []byte("linkvet")) {
		return None
	}
	if match := jsonHeader().FindSubmatch(head); match != nil {
		return jsonRoles[string(match[1])]
	}
	if markedReport().Match(head) {
		return Report
	}
	return None
}
