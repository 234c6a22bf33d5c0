package extract

import (
	"bytes"
	"regexp"
)

// plainText scans prose that may hold scraps of Markdown, cut off anywhere.
// Its code hides references and scheme-less addresses, but never a full URL.
type plainText struct {
	inFence bool
}

func newPlainText([]byte) lineScanner { return &plainText{} }

func (p *plainText) scanLine(s *scanner) { p.scan(s, s.all(), span{}) }

func (*plainText) finish() error { return nil }

// scan takes one line, or a part of one. value is the trimmed field of a data file that it is in, if known.
func (p *plainText) scan(s *scanner, line, value span) {
	line = s.trimmed(line)
	if line.start == line.end {
		// Scraped text loses closing fences, so one cannot outlast its paragraph.
		p.inFence = false
		return
	}
	code := p.codeIn(s, line)
	s.code = append(s.code, code...)
	first := len(s.hits)
	s.running(line, style{prose: true, value: value})
	if len(s.hits) == first {
		return
	}
	labels, tagLabels := linkLabels(s, line), anchorLabels(s, line)
	s.dropHits(first, func(found hit) bool {
		inLabel := labels.cover(found.start) && !s.hasBefore(found.start, "](") || tagLabels.cover(found.start)
		return inLabel || found.form != formAbsolute && code.cover(found.start)
	})
}

// scanField takes a line of a value in a data file. A hex string that is the
// whole value is some record's id far more often than it is a commit.
func (p *plainText) scanField(s *scanner, line, value span) {
	first := len(s.hits)
	p.scan(s, line, value)
	s.dropHits(first, func(found hit) bool {
		return found.form == formCommit && found.repo == "" && found.span == s.trimmed(line)
	})
}

// codeIn returns the fenced and backquoted parts of a line. Fences open and
// close anywhere in it, since scraping joins lines.
func (p *plainText) codeIn(s *scanner, line span) (code spans) {
	if s.hasAt(line.start, "~~~") {
		p.inFence = !p.inFence
		return spans{line}
	}
	opened := line.start
	for run := s.backticks(line); run.start < line.end; run = s.backticks(span{run.end, line.end}) {
		switch {
		case run.end-run.start >= len("```"):
			if p.inFence {
				code = append(code, span{opened, run.end})
			}
			p.inFence, opened = !p.inFence, run.start
		case !p.inFence:
			if end, ok := s.closingBackticks(run, line.end); ok {
				code, run.end = append(code, span{run.start, end}), end
			}
		}
	}
	if p.inFence {
		code = append(code, span{opened, line.end})
	}
	return code
}

// backticks returns the first run of backticks, or an empty span at the end.
func (s *scanner) backticks(in span) span {
	n := bytes.IndexByte(s.slice(in), '`')
	if n < 0 {
		return span{in.end, in.end}
	}
	return span{in.start + n, s.skip(in.start+n, in.end, func(c byte) bool { return c == '`' })}
}

// closingBackticks returns the end of the next run as long as opening.
func (s *scanner) closingBackticks(opening span, limit int) (int, bool) {
	for run := s.backticks(span{opening.end, limit}); run.start < limit; run = s.backticks(span{run.end, limit}) {
		if run.end-run.start == opening.end-opening.start {
			return run.end, true
		}
	}
	return 0, false
}

// linkLabels returns the labels of "[label](url)" and "[label]: url" in a line.
func linkLabels(s *scanner, line span) (labels spans) {
	if bytes.IndexByte(s.slice(line), ']') < 0 {
		return nil
	}
	var open []int
	for i := line.start; i < line.end; i++ {
		if s.text[i] == '[' {
			open = append(open, i)
		} else if s.text[i] == ']' && len(open) > 0 {
			start := open[len(open)-1]
			open = open[:len(open)-1]
			if s.hasAt(i, "](") || s.hasAt(i, "]: http") {
				for len(labels) > 0 && labels[len(labels)-1].start > start {
					labels = labels[:len(labels)-1]
				}
				labels = append(labels, span{start, i})
			}
		}
	}
	return labels
}

var anchorElement = regexp.MustCompile(`<a [^<>]*href=["']?http[^<>]*>([^<]*)</a>`)

// anchorLabels returns the labels of HTML links in a line.
func anchorLabels(s *scanner, line span) (labels spans) {
	if !bytes.Contains(s.slice(line), []byte("</a>")) {
		return nil
	}
	for _, match := range anchorElement.FindAllSubmatchIndex(s.slice(line), -1) {
		labels = append(labels, span{line.start + match[2], line.start + match[3]})
	}
	return labels
}

// sourceCode scans programs and configuration, where only full URLs are links.
type sourceCode struct{}

func newSourceCode([]byte) lineScanner { return sourceCode{} }

func (sourceCode) scanLine(s *scanner) { s.running(s.all(), style{}) }

func (sourceCode) finish() error { return nil }
