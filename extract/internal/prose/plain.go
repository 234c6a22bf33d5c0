// Package prose finds the links in plain text, source code, reStructuredText and AsciiDoc.
package prose

import (
	"bytes"
	"regexp"

	"github.com/linkvet/linkvet/extract/internal/scan"
)

// Plain scans prose that may hold scraps of Markdown, cut off anywhere.
// Its code hides references and scheme-less addresses, but never a full URL.
type Plain struct {
	inFence bool
}

// ScanLine takes the next line of a text.
func (p *Plain) ScanLine(s *scan.Scanner) { p.scan(s, s.All(), scan.Span{}) }

// ScanValue takes one whole, decoded value of a data file.
func ScanValue(s *scan.Scanner) {
	var field Plain
	value := s.Trimmed(s.All())
	for line := s.LineAt(0); line.Start < line.End; line = s.LineAt(line.End) {
		field.ScanField(s, line, value)
	}
}

// scan takes one line, or a part of one. value is the trimmed field of a data file that it is in, if known.
func (p *Plain) scan(s *scan.Scanner, line, value scan.Span) {
	line = s.Trimmed(line)
	if line.Start == line.End {
		// Scraped text loses closing fences, so one cannot outlast its paragraph.
		p.inFence = false
		return
	}
	code := p.codeIn(s, line)
	s.Code = append(s.Code, code...)
	first := len(s.Hits)
	s.ScanText(line, scan.Style{Prose: true, Value: value})
	if len(s.Hits) == first {
		return
	}
	labels, tagLabels := linkLabels(s, line), anchorLabels(s, line)
	s.DropHits(first, func(found scan.Hit) bool {
		inLabel := labels.Cover(found.Start) && !s.HasBefore(found.Start, "](") || tagLabels.Cover(found.Start)
		return inLabel || found.Form != scan.Absolute && code.Cover(found.Start)
	})
}

// ScanField takes a line of a value in a data file. A hex string that is the
// whole value is some record's id far more often than it is a commit.
func (p *Plain) ScanField(s *scan.Scanner, line, value scan.Span) {
	first := len(s.Hits)
	p.scan(s, line, value)
	s.DropHits(first, func(found scan.Hit) bool {
		return found.Form == scan.CommitRef && found.Repo == "" && found.Span == s.Trimmed(line)
	})
}

// codeIn returns the fenced and backquoted parts of a line. Fences open and
// close anywhere in it, since scraping joins lines.
func (p *Plain) codeIn(s *scan.Scanner, line scan.Span) (code scan.Spans) {
	if s.HasAt(line.Start, "~~~") {
		p.inFence = !p.inFence
		return scan.Spans{line}
	}
	opened := line.Start
	for run := backticks(s.Text, line); run.Start < line.End; run = backticks(s.Text, scan.Between(run.End, line.End)) {
		switch {
		case run.End-run.Start >= len("```"):
			if p.inFence {
				code = append(code, scan.Between(opened, run.End))
			}
			p.inFence, opened = !p.inFence, run.Start
		case !p.inFence:
			if end, ok := closingBackticks(s.Text, run, line.End); ok {
				code, run.End = append(code, scan.Between(run.Start, end)), end
			}
		}
	}
	if p.inFence {
		code = append(code, scan.Between(opened, line.End))
	}
	return code
}

// backticks returns the first run of backticks, or an empty span at the end.
func backticks(s scan.Text, in scan.Span) scan.Span {
	n := bytes.IndexByte(s.Slice(in), '`')
	if n < 0 {
		return scan.Between(in.End, in.End)
	}
	return scan.Between(in.Start+n, s.Skip(in.Start+n, in.End, func(c byte) bool { return c == '`' }))
}

// closingBackticks returns the end of the next run as long as opening.
func closingBackticks(s scan.Text, opening scan.Span, limit int) (int, bool) {
	for run := backticks(s, scan.Between(opening.End, limit)); run.Start < limit; run = backticks(s, scan.Between(run.End, limit)) {
		if run.End-run.Start == opening.End-opening.Start {
			return run.End, true
		}
	}
	return 0, false
}

// linkLabels returns the labels of "[label](url)" and "[label]: url" in a line.
func linkLabels(s *scan.Scanner, line scan.Span) (labels scan.Spans) {
	if bytes.IndexByte(s.Slice(line), ']') < 0 {
		return nil
	}
	var open []int
	for i := line.Start; i < line.End; i++ {
		if s.Text[i] == '[' {
			open = append(open, i)
		} else if s.Text[i] == ']' && len(open) > 0 {
			start := open[len(open)-1]
			open = open[:len(open)-1]
			if s.HasAt(i, "](") || s.HasAt(i, "]: http") {
				for len(labels) > 0 && labels[len(labels)-1].Start > start {
					labels = labels[:len(labels)-1]
				}
				labels = append(labels, scan.Between(start, i))
			}
		}
	}
	return labels
}

var anchorElement = regexp.MustCompile(`<a [^<>]*href=["']?http[^<>]*>([^<]*)</a>`)

// anchorLabels returns the labels of HTML links in a line.
func anchorLabels(s *scan.Scanner, line scan.Span) (labels scan.Spans) {
	if !bytes.Contains(s.Slice(line), []byte("</a>")) {
		return nil
	}
	for _, match := range anchorElement.FindAllSubmatchIndex(s.Slice(line), -1) {
		labels = append(labels, scan.Between(line.Start+match[2], line.Start+match[3]))
	}
	return labels
}

// ScanSource takes a program or its configuration, where only full URLs are links.
func ScanSource(s *scan.Scanner) { s.ScanText(s.All(), scan.Style{}) }
