package extract

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/extract/internal/directive"
	"github.com/linkvet/linkvet/extract/internal/excerpt"
	"github.com/linkvet/linkvet/extract/internal/input"
	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/ghlink"
)

// An emitter turns the hits in consecutive pieces of one input into Links.
type emitter struct {
	source
	syntax syntax
	repo   string // what bare references mean, if known
	flawed bool   // links with a flaw are wanted
	yield  func(Link) bool

	// position is where the next piece begins.
	position input.Position
	ignored  directive.IgnoredLines
}

// emit yields the hits in a piece that starts a line, and reports whether to go on.
func (e *emitter) emit(s *scan.Scanner) bool {
	if e.ignored.Opener != nil {
		e.ignored.Read(s, e.position.Line)
	}
	slices.SortStableFunc(s.Hits, func(a, b scan.Hit) int { return cmp.Compare(a.Start, b.Start) })
	counted := 0
	for _, found := range s.Hits {
		link, ok := e.link(found)
		if !ok {
			continue
		}
		e.position.Advance(s.Text[counted:found.Start])
		counted = found.Start

		link.Line, link.Column = e.position.Line, e.position.Column
		link.Start, link.End = e.position.Offset, e.position.Offset+int64(found.End-found.Start)
		link.Text = link.URL
		if link.Text != string(s.Slice(found.Span)) {
			link.Text = string(s.Slice(found.Span))
		}
		if s.Describe {
			link.Label, link.Context = excerpt.Label(found.Label), excerpt.Around(s.Text, found.Span)
		}
		if e.ignored.Cover(link.Line) {
			link.Place = InIgnoredLines
		}
		if !e.yield(link) {
			return false
		}
	}
	e.position.Advance(s.Text[counted:])
	return true
}

var places = [...]Place{
	scan.InBody: InBody, scan.InCode: InCode, scan.InComment: InComment, scan.InUnusedDefinition: InUnusedDefinition,
}

var flaws = map[scan.Form]Flaw{scan.UndefinedLabel: UndefinedLabel, scan.EmptyAddress: EmptyAddress}

// link says what a hit points at, and whether it deserves a row.
func (e *emitter) link(found scan.Hit) (Link, bool) {
	if e.pageURL != nil {
		found.Resolve(e.pageURL)
	}
	link := Link{
		File: e.Name, URL: found.Target, Place: places[found.Place],
		Truncated: found.Truncated, Fenced: found.Fenced, NoFollow: found.NoFollow,
	}
	if found.Garbled {
		link.Flaw = Undecodable
	}
	switch found.Form {
	case scan.Relative:
		link.Kind, link.Root = KindLocal, e.Root
		if e.pageURL != nil {
			// It is a template, or malformed. As an address on the page's site it gets a row that says so.
			link.Kind, link.Root, link.URL = KindWeb, "", joinUnparsed(e.pageURL, link.URL)
		}
	case scan.UndefinedLabel, scan.EmptyAddress:
		link.Kind, link.Root, link.Flaw = KindLocal, e.Root, flaws[found.Form]
		return link, e.flawed && e.pageURL == nil
	case scan.IssueRef:
		link = link.WithURL(e.referenceURL(found, ghlink.ViewIssues))
		link.Kind = KindIssueRef
	case scan.CommitRef:
		link = link.WithURL(e.referenceURL(found, ghlink.ViewCommit))
		link.Kind = KindCommitRef
	case scan.Absolute:
		// Even a malformed address is none of a file's.
		link = link.WithURL(link.URL)
		if link.Kind == KindLocal {
			link.Kind = KindWeb
		}
	case scan.Schemeless:
		link = withoutPackage(link.WithURL(link.URL))
	}
	return link, link.URL != "" || e.syntax.scraped
}

// joinUnparsed puts a relative link after its page's origin or folder, and escapes nothing.
func joinUnparsed(page *url.URL, target string) string {
	if strings.HasPrefix(target, "/") {
		return page.ResolveReference(&url.URL{Path: "/"}).String() + target[1:]
	}
	return page.ResolveReference(&url.URL{Path: "./"}).String() + target
}

func (e *emitter) referenceURL(found scan.Hit, view ghlink.View) string {
	repo := cmp.Or(found.Repo, e.repo)
	if repo == "" {
		return ""
	}
	return "https://github.com/" + repo + "/" + string(view) + "/" + found.Target
}

// withoutPackage is for an address that had no scheme. Go's import paths look like addresses, and
// mean their repository.
func withoutPackage(link Link) Link {
	if link.GitHub != nil {
		if repo, isImport := link.GitHub.ImportedRepo(); isImport {
			return link.WithURL("https://github.com/" + repo)
		}
	}
	return link
}
