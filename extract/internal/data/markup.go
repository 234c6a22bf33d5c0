package data

import (
	"bytes"

	"github.com/linkvet/linkvet/extract/internal/html"
	"github.com/linkvet/linkvet/extract/internal/markdown"
	"github.com/linkvet/linkvet/extract/internal/prose"
	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// scanGitHubBody reads Markdown as GitHub shows it in a thread.
func scanGitHubBody(s *scan.Scanner) {
	_ = markdown.Scan(s) // Any text is Markdown.
	s.DropLocalHits()
}

var (
	markup = lazyregexp.New(`\]\(|</(?i:a|p|pre|code|div|span|li|td|blockquote)>|<!--`)
	// wholeHTML is what forums and feeds store.
	wholeHTML = lazyregexp.New(`(?is)^\s*<(?:!doctype|html|body|p|div|pre|ul|ol|h\d|table|blockquote|aside)\b.*>\s*$`)
)

// scanValue reads a value of unknown origin by the markup that it shows. Such text may have been cut
// off or have lost its line breaks, so its code hides references but no full address.
func scanValue(s *scan.Scanner) {
	hasMarkup := bytes.Contains(s.Text, []byte("](")) || bytes.IndexByte(s.Text, '<') >= 0 && markup().Match(s.Text)
	switch {
	case !hasMarkup:
		prose.ScanValue(s)
		return
	case wholeHTML().Match(s.Text) && !bytes.Contains(s.Text, []byte("```")):
		new(html.State).Scan(s)
	default:
		_ = markdown.Scan(s) // Any text is Markdown.
		prose.HideFencedReferences(s)
	}
	s.DropLocalHits()
	for i, found := range s.Hits {
		if found.Place != scan.InComment {
			s.Hits[i].Place, s.Hits[i].Fenced = scan.InBody, found.Fenced || found.Place == scan.InCode
		}
	}
}
