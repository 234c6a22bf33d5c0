// Package prose finds the links in plain text, source code, reStructuredText and AsciiDoc.
package prose

import (
	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/ghlink"
)

// Plain scans prose that may hold scraps of Markdown, cut off anywhere.
// Its code hides references and scheme-less addresses, but never a full URL.
type Plain struct {
	fences fences
}

// ScanLines takes the next lines of a text.
func (p *Plain) ScanLines(s *scan.Scanner) { p.scan(s, scan.Span{}) }

// ScanValue takes one whole, decoded value of a data file. A hex string that is
// the whole value is some record's id or colour far more often than it is a commit.
func ScanValue(s *scan.Scanner) {
	first, value := len(s.Hits), s.Trimmed(s.All())
	(&Plain{fences{isWholeText: true}}).scan(s, value)
	s.DropHits(first, func(found scan.Hit) bool {
		isColour := found.Form == scan.IssueRef && found.End-found.Start == len("#rrggbb") && s.HasAt(found.Start, "#")
		return found.Span == value && (isBareSHA(found) || isColour)
	})
}

// scan is given the trimmed span of the text if that is a value in a data file.
func (p *Plain) scan(s *scan.Scanner, value scan.Span) {
	first := len(s.Hits)
	s.ScanText(s.All(), scan.Style{Prose: true, Entities: true, Value: value})
	if len(s.Hits) == first && p.fences.isWholeText {
		return
	}
	known := len(s.Code)
	s.Code = p.fences.codeIn(s.Text, s.Code)
	if len(s.Hits) == first {
		return
	}
	hideInCode(s, first, s.Code[known:])
	applyLabels(s, first)
}

// HideFencedReferences is for a value that was read as Markdown, though its fences may have lost their lines.
func HideFencedReferences(s *scan.Scanner) {
	hideInCode(s, 0, (&fences{isWholeText: true}).codeIn(s.Text, nil))
}

func hideInCode(s *scan.Scanner, first int, code scan.Spans) {
	s.DropHits(first, func(found scan.Hit) bool {
		return found.Form != scan.Absolute && code.Cover(found.Start) && !isQuotedCommit(s.Text, found)
	})
	for i := first; i < len(s.Hits); i++ {
		s.Hits[i].Fenced = code.Cover(s.Hits[i].Start)
	}
}

func isBareSHA(found scan.Hit) bool { return found.Form == scan.CommitRef && found.Repo == "" }

// isQuotedCommit is true of a SHA in code that is called a commit, or that a sentence sets in backquotes.
func isQuotedCommit(text scan.Text, found scan.Hit) bool {
	if found.Form != scan.CommitRef {
		return false
	}
	clue := text.ClueBefore(found.Start)
	alone := text.HasBefore(found.Start, "`") && text.HasAt(found.End, "`")
	isLikelyCommit := clue == scan.FitsCommit || len(found.Target) == ghlink.MaxSHADigits
	return clue == scan.NamesCommit || alone && isLikelyCommit
}

// ScanSource takes a program or its configuration, where only full URLs are links.
func ScanSource(s *scan.Scanner) { s.ScanText(s.All(), scan.Style{}) }
