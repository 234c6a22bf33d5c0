package stored

import (
	"bytes"

	"github.com/linkvet/linkvet/internal/lazyregexp"
	"github.com/linkvet/linkvet/internal/textio"
)

// A Role is what linkvet wrote a file as.
type Role string

// The roles of a file.
const (
	NoRole       Role = ""       // linkvet did not write it, or it is empty
	ReportRole   Role = "report" // findings or a list of links, in any format
	BaselineRole Role = "baseline"
	CacheRole    Role = "cache"
)

const (
	// HeadBytes is how much of a file [RoleOf] needs.
	HeadBytes = textio.HeadBytes
	// Comment opens a report in Markdown, and follows the declaration in HTML and XML.
	Comment = "<!-- linkvet report -->"
)

// RoleOf returns the role of a file, given its first HeadBytes, or all of it if it is shorter.
// It is given the reader for tables because package extract, which has that, imports this one.
func RoleOf(head []byte, readTable TableReader) Role {
	isCut := len(head) >= HeadBytes
	head = bytes.TrimLeft(head[:min(len(head), HeadBytes)], textio.UTF8BOM+" \t\r\n")
	if isCut && bytes.IndexByte(head, '\n') >= 0 {
		head = head[:bytes.LastIndexByte(head, '\n')]
	}
	if len(head) == 0 {
		return NoRole
	}
	if role := roleOfMarked(head); role != NoRole {
		return role
	}
	if isOwnTable(head, readTable) || isOwnText(head, isCut) {
		return ReportRole
	}
	return NoRole
}

var (
	jsonRoles = map[string]Role{
		Report.Format: ReportRole, Links.Format: ReportRole, Baseline.Format: BaselineRole, "linkvet-cache": CacheRole,
	}

	markedReport = lazyregexp.New(`\A(?:(?i:<!doctype html>\s*|<\?xml.*\?>\s*)?` + Comment +
		`|\{[^\[]*"runs":\s*\[\s*\{\s*"tool":\s*\{\s*"driver":\s*\{\s*"name":\s*"linkvet")`) // SARIF
)

// roleOfMarked recognises the formats that name linkvet at their start.
func roleOfMarked(head []byte) Role {
	isJSONOrMarkup := head[0] == '{' || head[0] == '<'
	if !isJSONOrMarkup || !bytes.Contains(head, []byte("linkvet")) {
		return NoRole
	}
	if match := headerPattern().FindSubmatch(head); match != nil {
		return jsonRoles[string(match[1])]
	}
	if markedReport().Match(head) {
		return ReportRole
	}
	return NoRole
}
