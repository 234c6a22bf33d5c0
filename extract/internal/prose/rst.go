package prose

import (
	"bytes"
	"strings"

	"github.com/linkvet/linkvet/extract/internal/html"
	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

var (
	rstTarget    = lazyregexp.New("^(?:\\.\\. +_(?:`[^`]+`|(?:[^:\\\\]|\\\\.)+):|__)(?:\\s|$)")
	rstImage     = lazyregexp.New(`^(?:\.\. +(?:\|[^|]+\| +)?(?:image|figure)::|:target:)\s`)
	rstCode      = lazyregexp.New(`^\.\. +(?:code|code-block|sourcecode|doctest|testcode|math)::`)
	rstRawHTML   = lazyregexp.New(`^\.\. +raw:: +html$`)
	rstDirective = lazyregexp.New(`^\.\. +(?:\[[^\]]+\]|(?:\|[^|]+\| +)?[\w:.+-]+::)`)
	// rstInline matches a literal, or interpreted text with the underscores that make it a link.
	rstInline   = lazyregexp.New("(?s)``.+?``|`[^`]+`_{0,2}")
	rstEmbedded = lazyregexp.New("<([^<>]+)>`_{1,2}$")
)

// ScanRST reads reStructuredText, whose blocks are told apart by indentation.
func ScanRST(s *scan.Scanner) error {
	for offset := 0; offset < len(s.Text); {
		offset = rstBlock(s, s.LineAt(offset))
	}
	return nil
}

// rstBlock scans the block that starts on line, and returns its end.
func rstBlock(s *scan.Scanner, line scan.Span) int {
	content := s.Trimmed(line)
	text, indent := s.Slice(content), content.Start-line.Start
	if len(text) == 0 {
		return line.End
	}
	if marker := rstTarget().Find(text); marker != nil {
		end := rstBody(s, line.End, indent, false)
		rstDestination(s, scan.Between(content.Start+len(marker), end))
		return end
	}
	if marker := rstImage().Find(text); marker != nil {
		end := rstArgumentEnd(s, line, indent)
		rstDestination(s, scan.Between(content.Start+len(marker), end))
		return end
	}
	if rstRawHTML().Match(text) {
		block := scan.Between(line.End, rstBody(s, line.End, indent, true))
		s.ScanDecoded([]scan.Span{block}, nil, new(html.State).Scan)
		return block.End
	}
	isMarkup := string(text) == ".." || bytes.HasPrefix(text, []byte(".. "))
	isComment := isMarkup && !rstDirective().Match(text)
	if isCode := rstCode().Match(text); isCode || isComment {
		block := scan.Between(line.Start, rstBody(s, line.End, indent, true))
		if isCode {
			s.ScanCode(block)
		} else {
			s.ScanText(block, scan.Style{Place: scan.InComment})
		}
		return block.End
	}
	last := rstParagraphEnd(s, line)
	rstText(s, scan.Between(content.Start, last.End))
	if ending := s.Trimmed(last); !isMarkup && s.HasBefore(ending.End, "::") {
		literal := scan.Between(last.End, rstBody(s, last.End, ending.Start-last.Start, true))
		s.ScanCode(literal)
		return literal.End
	}
	return last.End
}

// rstParagraphEnd returns the last line of the paragraph that starts on line.
func rstParagraphEnd(s *scan.Scanner, line scan.Span) scan.Span {
	for {
		next := s.LineAt(line.End)
		text := s.Slice(s.Trimmed(next))
		if len(text) == 0 || bytes.HasPrefix(text, []byte(".. ")) || rstImage().Match(text) {
			return line
		}
		line = next
	}
}

// rstArgumentEnd returns the end of a directive's argument, which may wrap until its first option.
func rstArgumentEnd(s *scan.Scanner, line scan.Span, indent int) int {
	for end := rstBody(s, line.End, indent, false); line.End < end; {
		next := s.LineAt(line.End)
		if text := s.Slice(s.Trimmed(next)); text[0] == ':' || bytes.ContainsAny(text, " \t") {
			break
		}
		line = next
	}
	return line.End
}

// rstBody returns the end of the lines from offset that are indented past indent.
func rstBody(s *scan.Scanner, offset, indent int, acrossBlanks bool) int {
	for offset < len(s.Text) {
		line := s.LineAt(offset)
		content := s.Trimmed(line)
		isInBody := content.Start-line.Start > indent
		if content.Start == content.End {
			isInBody = acrossBlanks
		}
		if !isInBody {
			break
		}
		offset = line.End
	}
	return offset
}

func rstText(s *scan.Scanner, paragraph scan.Span) {
	offset := paragraph.Start
	for _, match := range rstInline().FindAllIndex(s.Slice(paragraph), -1) {
		markup := scan.Between(paragraph.Start+match[0], paragraph.Start+match[1])
		s.ScanText(scan.Between(offset, markup.Start), scan.Style{Prose: true})
		if s.HasAt(markup.Start, "``") {
			s.ScanCode(markup)
		} else if target := rstEmbedded().FindSubmatchIndex(s.Slice(markup)); target != nil {
			rstDestination(s, scan.Between(markup.Start+target[2], markup.Start+target[3]))
		} else {
			s.ScanText(markup, scan.Style{})
		}
		offset = markup.End
	}
	s.ScanText(scan.Between(offset, paragraph.End), scan.Style{Prose: true})
}

// rstDestination records an address, which may be wrapped over lines.
func rstDestination(s *scan.Scanner, at scan.Span) {
	at = s.Trimmed(at)
	if s.HasBefore(at.End, "_") && !s.HasBefore(at.End, `\_`) && !address.IsHTTP(string(s.Slice(at))) {
		return // It names another target.
	}
	if first, _, wraps := bytes.Cut(s.Slice(at), []byte("|")); wraps && bytes.IndexByte(s.Slice(at), '\n') >= 0 {
		// It wraps in a table's cell, with the other columns between its parts.
		if found, ok := scan.BareAddress(s.Text, scan.Between(at.Start, at.Start+len(first))); ok {
			found.Truncated = true
			s.Add(found)
		}
		return
	}
	target := strings.Join(strings.Fields(string(s.Slice(at))), "")
	if strings.Contains(target, "@") && !strings.ContainsAny(target, "/#") &&
		!bytes.Contains(s.Before(at.Start, len(":: ")), []byte("::")) {
		return // It is an email address.
	}
	s.AddDestination(at, strings.ReplaceAll(target, `\`, ""), scan.InBody)
}
