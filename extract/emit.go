package extract

import (
	"bytes"
	"cmp"
	"net/url"
	"slices"
	"unicode/utf8"
)

// An emitter turns the hits in consecutive pieces of one input into Links.
type emitter struct {
	syntax  syntax
	file    string
	root    string
	repo    string   // what bare references mean, if known
	pageURL *url.URL // what relative links resolve against, for a fetched page
	yield   func(Link) bool

	// offset and line are where the next piece begins.
	offset  int64
	line    int
	ignored ignoredLines
}

// emit yields the hits in a piece that starts a line, and reports whether to go on.
func (e *emitter) emit(s *scanner) bool {
	if e.ignored.opener != nil {
		e.ignored.read(s, e.line)
	}
	slices.SortStableFunc(s.hits, func(a, b hit) int { return cmp.Compare(a.start, b.start) })
	counted, column := 0, 1
	for _, found := range s.hits {
		link, ok := e.link(found)
		if !ok {
			continue
		}
		passed := s.text[counted:found.start]
		if lastBreak := bytes.LastIndexByte(passed, '\n'); lastBreak >= 0 {
			e.line += bytes.Count(passed, []byte{'\n'})
			passed, column = passed[lastBreak+1:], 1
		}
		counted, column = found.start, column+utf8.RuneCount(passed)

		link.Line, link.Column = e.line, column
		link.Start, link.End = e.offset+int64(found.start), e.offset+int64(found.end)
		if link.Text = link.URL; link.Text != string(s.slice(found.span)) {
			link.Text = string(s.slice(found.span))
		}
		if e.ignored.lines.cover(e.line) {
			link.Place = InIgnoredLines
		}
		if !e.yield(link) {
			return false
		}
	}
	e.line += bytes.Count(s.text[counted:], []byte{'\n'})
	e.offset += int64(len(s.text))
	return true
}

// link says what a hit points at, and whether it deserves a row.
func (e *emitter) link(found hit) (Link, bool) {
	if e.pageURL != nil {
		found.resolve(e.pageURL)
	}
	link := Link{File: e.file, URL: found.target, Kind: KindWeb, Place: found.place, Truncated: found.truncated}
	switch found.form {
	case formRelative:
		link.Kind, link.Root = KindLocal, e.root
		return link, e.pageURL == nil
	case formIssue:
		link.Kind, link.URL = KindIssueRef, e.referenceURL(found, ViewIssues)
	case formCommit:
		link.Kind, link.URL = KindCommitRef, e.referenceURL(found, ViewCommit)
	case formAbsolute, formSchemeless:
		if address, ok := ParseGitHub(link.URL); ok {
			link.Kind = address.Kind
		}
	}
	return link, link.URL != "" || e.syntax.scraped
}

func (e *emitter) referenceURL(found hit, view View) string {
	repo := cmp.Or(found.repo, e.repo)
	if repo == "" {
		return ""
	}
	return "https://github.com/" + repo + "/" + string(view) + "/" + found.target
}
