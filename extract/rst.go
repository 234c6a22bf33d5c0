package extract

import (
	"bytes"
	"regexp"
	"strings"
)

var (
	rstTarget    = regexp.MustCompile("^(?:\\.\\. +_(?:`[^`]+`|(?:[^:\\\\]|\\\\.)+):|__)(?:\\s|$)")
	rstImage     = regexp.MustCompile(`^(?:\.\. +(?:\|[^|]+\| +)?(?:image|figure)::|:target:)\s`)
	rstCode      = regexp.MustCompile(`^\.\. +(?:code|code-block|sourcecode|doctest|testcode|math)::`)
	rstRawHTML   = regexp.MustCompile(`^\.\. +raw:: +html$`)
	rstDirective = regexp.MustCompile(`^\.\. +(?:\[[^\]]+\]|(?:\|[^|]+\| +)?[\w:.+-]+::)`)
	// rstInline matches a literal, or interpreted text with the underscores that make it a link.
	rstInline   = regexp.MustCompile("(?s)``.+?``|`[^`]+`_{0,2}")
	rstEmbedded = regexp.MustCompile("<([^<>]+)>`_{1,2}$")
)

// scanRST reads reStructuredText, whose blocks are told apart by indentation.
func scanRST(s *scanner) error {
	for offset := 0; offset < len(s.text); {
		offset = rstBlock(s, s.lineAt(offset))
	}
	return nil
}

// rstBlock scans the block that starts on line, and returns its end.
func rstBlock(s *scanner, line span) int {
	content := s.trimmed(line)
	text, indent := s.slice(content), content.start-line.start
	if len(text) == 0 {
		return line.end
	}
	if marker := rstTarget.Find(text); marker != nil {
		end := rstBody(s, line.end, indent, false)
		rstDestination(s, span{content.start + len(marker), end})
		return end
	}
	if marker := rstImage.Find(text); marker != nil {
		end := rstArgumentEnd(s, line, indent)
		rstDestination(s, span{content.start + len(marker), end})
		return end
	}
	if rstRawHTML.Match(text) {
		block := span{line.end, rstBody(s, line.end, indent, true)}
		var markup decodedText
		markup.add(s.slice(block), block)
		s.nested(&markup, new(htmlState).scan)
		return block.end
	}
	isMarkup := string(text) == ".." || bytes.HasPrefix(text, []byte(".. "))
	if isCode := rstCode.Match(text); isCode || isMarkup && !rstDirective.Match(text) {
		block := span{line.start, rstBody(s, line.end, indent, true)}
		if isCode {
			s.codeText(block)
		} else {
			s.running(block, style{place: InComment})
		}
		return block.end
	}
	last := rstParagraphEnd(s, line)
	rstText(s, span{content.start, last.end})
	if ending := s.trimmed(last); !isMarkup && s.hasBefore(ending.end, "::") {
		literal := span{last.end, rstBody(s, last.end, ending.start-last.start, true)}
		s.codeText(literal)
		return literal.end
	}
	return last.end
}

// rstParagraphEnd returns the last line of the paragraph that starts on line.
func rstParagraphEnd(s *scanner, line span) span {
	for {
		next := s.lineAt(line.end)
		text := s.slice(s.trimmed(next))
		if len(text) == 0 || bytes.HasPrefix(text, []byte(".. ")) || rstImage.Match(text) {
			return line
		}
		line = next
	}
}

// rstArgumentEnd returns the end of a directive's argument, which may wrap until its first option.
func rstArgumentEnd(s *scanner, line span, indent int) int {
	for end := rstBody(s, line.end, indent, false); line.end < end; {
		next := s.lineAt(line.end)
		if text := s.slice(s.trimmed(next)); text[0] == ':' || bytes.ContainsAny(text, " \t") {
			break
		}
		line = next
	}
	return line.end
}

// rstBody returns the end of the lines from offset that are indented past indent.
func rstBody(s *scanner, offset, indent int, acrossBlanks bool) int {
	for offset < len(s.text) {
		line := s.lineAt(offset)
		content := s.trimmed(line)
		if blank := content.start == content.end; blank && !acrossBlanks || !blank && content.start-line.start <= indent {
			break
		}
		offset = line.end
	}
	return offset
}

func rstText(s *scanner, paragraph span) {
	offset := paragraph.start
	for _, match := range rstInline.FindAllIndex(s.slice(paragraph), -1) {
		markup := span{paragraph.start + match[0], paragraph.start + match[1]}
		s.running(span{offset, markup.start}, style{prose: true})
		if s.hasAt(markup.start, "``") {
			s.codeText(markup)
		} else if target := rstEmbedded.FindSubmatchIndex(s.slice(markup)); target != nil {
			rstDestination(s, span{markup.start + target[2], markup.start + target[3]})
		} else {
			s.running(markup, style{})
		}
		offset = markup.end
	}
	s.running(span{offset, paragraph.end}, style{prose: true})
}

// rstDestination records an address, which may be wrapped over lines.
func rstDestination(s *scanner, at span) {
	at = s.trimmed(at)
	if s.hasBefore(at.end, "_") && !s.hasBefore(at.end, `\_`) && !isHTTP(string(s.slice(at))) {
		return // It names another target.
	}
	if first, _, wraps := bytes.Cut(s.slice(at), []byte("|")); wraps && bytes.IndexByte(s.slice(at), '\n') >= 0 {
		// It wraps in a table's cell, with the other columns between its parts.
		if found, ok := s.bareURL(at.start, at.start+len(first), style{}); ok {
			found.truncated = true
			s.hits = append(s.hits, found)
		}
		return
	}
	target := strings.Join(strings.Fields(string(s.slice(at))), "")
	if strings.Contains(target, "@") && !strings.ContainsAny(target, "/#") && !bytes.Contains(s.before(at.start, len(":: ")), []byte("::")) {
		return // It is an email address.
	}
	s.destination(at, strings.ReplaceAll(target, `\`, ""), InBody)
}
