package data

import (
	"bytes"
	"strings"

	"github.com/linkvet/linkvet/extract/internal/html"
	"github.com/linkvet/linkvet/extract/internal/markdown"
	"github.com/linkvet/linkvet/extract/internal/prose"
	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// A markup is the syntax that a value is read in.
type markup uint8

const (
	plainText markup = iota
	// loneAddress is an address and nothing else, which may be metadata.
	loneAddress
	// gitHubBody is Markdown as GitHub shows it in a thread.
	gitHubBody
	markdownText
	// inlineHTML is text or Markdown with tags in it, and wholeHTML what forums and feeds store.
	inlineHTML
	wholeHTML
	// patch is the hunk that a review's comment is about.
	patch
	// quotedJSON is an object that an export has stored as a string.
	quotedJSON
	// brokenJSON is what follows a syntax error, where only full URLs count.
	brokenJSON
)

var (
	htmlTag   = lazyregexp.New(`</(?i:a|p|pre|code|div|span|li|td|blockquote)>|<!--`)
	htmlStart = lazyregexp.New(`(?i)^<(?:!doctype|html|body|p|div|pre|ul|ol|h\d|table|blockquote|aside)\b`)
)

func markupOf(text []byte) markup {
	text = bytes.TrimSpace(text)
	hasTags := bytes.IndexByte(text, '<') >= 0 && htmlTag().Match(text)
	switch {
	case bytes.HasPrefix(text, []byte("@@ -")):
		return patch
	case bytes.HasPrefix(text, []byte(`{"`)) && bytes.HasSuffix(text, []byte("}")):
		return quotedJSON
	case hasTags && text[len(text)-1] == '>' && htmlStart().Match(text) && !bytes.Contains(text, []byte("```")):
		return wholeHTML
	case hasTags:
		return inlineHTML
	case bytes.Contains(text, []byte("](")):
		return markdownText
	}
	return plainText
}

func (m markup) scan(s *scan.Scanner) {
	switch m {
	case plainText, loneAddress:
		prose.ScanValue(s)
	case brokenJSON:
		prose.ScanSource(s)
	case patch:
		s.ScanCode(s.All())
	case quotedJSON:
		s.ScanDecoded([]scan.Span{s.All()}, jsonEscapes, prose.ScanValue)
	case gitHubBody:
		_ = markdown.Scan(s) // Any text is Markdown.
		s.DropLocalHits()
	case wholeHTML:
		new(html.State).Scan(s)
		asScraped(s)
	case markdownText, inlineHTML:
		_ = markdown.Scan(s)
		prose.HideFencedReferences(s)
		asScraped(s)
	}
}

// asScraped is for markup of unknown origin. It may have been cut off or have lost its line breaks, so
// its code hides references but no full address.
func asScraped(s *scan.Scanner) {
	s.DropLocalHits()
	for i := range s.Hits {
		hit := &s.Hits[i]
		// Markdown takes all of Slack's <address|label> for the address.
		if bar := bytes.IndexByte(s.Slice(hit.Span), '|'); bar > 0 && s.HasBefore(hit.Start, "<") {
			hit.End = hit.Start + bar
			hit.Target, _, _ = strings.Cut(hit.Target, "|")
		}
		if hit.Place != scan.InComment {
			hit.Fenced = hit.Fenced || hit.Place == scan.InCode
			hit.Place = scan.InBody
		}
	}
}
