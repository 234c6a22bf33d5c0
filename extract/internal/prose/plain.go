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
func (p *Plain) ScanLines(s *scan.Scanner) {
	s.ScanText(s.All(), scan.Style{Prose: true, Entities: true})
	s.Code = p.fences.codeIn(s.Text, s.Code)
	if len(s.Hits) > 0 {
		hideInCode(s, s.Code)
		applyLabels(s)
	}
}

// ScanValue takes one whole, decoded value of a data file. A hex string that is
// the whole value is some record's id or colour far more often than it is a commit.
func ScanValue(s *scan.Scanner) {
	value := s.Trimmed(s.All())
	s.ScanText(value, scan.Style{Prose: true, Entities: true, Value: value})
	if len(s.Hits) == 0 {
		return
	}
	HideFencedReferences(s)
	applyLabels(s)
	s.DropHits(func(found scan.Hit) bool {
		isColour := found.End-found.Start == len("#rrggbb") && s.HasAt(found.Start, "#")
		return found.Span == value && found.IsBareReference() && (found.Form == scan.CommitRef || isColour)
	})
}

// HideFencedReferences is for a whole value, whose fences may have lost their lines.
func HideFencedReferences(s *scan.Scanner) {
	hideInCode(s, (&fences{isWholeText: true}).codeIn(s.Text, nil))
}

func hideInCode(s *scan.Scanner, code scan.Spans) {
	for i, found := range s.Hits {
		s.Hits[i].Fenced = code.Cover(found.Start)
	}
	s.DropHits(func(found scan.Hit) bool {
		return found.Fenced && found.Form != scan.Absolute && !isQuotedCommit(s.Text, found)
	})
}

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
