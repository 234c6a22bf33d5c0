package extract

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/linkvet/linkvet/extract/internal/input"
	"github.com/linkvet/linkvet/extract/internal/origin"
	"github.com/linkvet/linkvet/extract/internal/scan"
)

// An emitter turns the hits in consecutive pieces of one input into Links.
type emitter struct {
	source
	syntax syntax
	opts   *Options
	// repo is what bare references mean by the options, and header what the input says of itself.
	repo   string
	header origin.Header
	yield  func(Link) bool

	// position is where the next piece begins.
	position input.Position
	ignored  scan.IgnoredLines
}

// emit yields the hits in a piece that starts a line, and reports whether to go on.
func (e *emitter) emit(s *scan.Scanner) bool {
	if e.ignored.Opener != nil {
		e.ignored.Read(s, e.position.Line)
	}
	s.SortHits()
	counted := 0
	for _, found := range s.Hits {
		link, ok := e.link(s.Text, found, e.header)
		if !ok {
			continue
		}
		e.position.Advance(s.Text[counted:found.Start])
		counted = found.Start

		link.Line = e.position.Line
		link.Column = e.position.Column
		link.Start = e.position.Offset
		link.End = e.position.Offset + int64(found.End-found.Start)
		link.Text = link.URL
		if link.Text != string(s.Slice(found.Span)) {
			link.Text = string(s.Slice(found.Span))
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

var referenceKinds = [...]Kind{scan.IssueRef: KindIssueRef, scan.CommitRef: KindCommitRef}

// link says what a hit points at, and whether it deserves a row.
func (e *emitter) link(text scan.Text, found scan.Hit, header origin.Header) (Link, bool) {
	if e.pageURL != nil {
		found.Resolve(e.pageURL)
	}
	link := Link{
		File: e.Name, URL: found.Target, Place: places[found.Place],
		Truncated: found.Truncated, Fenced: found.Fenced, NoFollow: found.NoFollow,
		AnchorEnd: found.AnchorEnd, InHTML: found.InHTML, InFixture: e.IsFixture,
	}
	if found.Garbled {
		link.Flaw = Undecodable
	}
	if e.opts.Describe {
		link.Label = labelExcerpt(found.Label)
		link.Context = excerptAround(text, found.Span)
	}
	switch found.Form {
	case scan.Relative:
		link.Kind = KindLocal
		link.Root = e.Root
		if e.pageURL != nil {
			// It is a template, or malformed. As an address on the page's site it gets a row that says so.
			link.Kind = KindWeb
			link.Root = ""
			link.URL = joinUnparsed(e.pageURL, link.URL)
		}
	case scan.UndefinedLabel, scan.EmptyAddress:
		link.Kind = KindLocal
		link.Root = e.Root
		link.Flaw = flaws[found.Form]
		return link, e.opts.Flawed && e.pageURL == nil
	case scan.MistypedScheme:
		link.Kind = KindWeb
		link.Flaw = MistypedScheme
	case scan.OwnDisk:
		link.Kind = KindLocal
		link.Root = e.Root
		link.Flaw = OwnDisk
	case scan.IssueRef, scan.CommitRef:
		link.Kind = referenceKinds[found.Form]
		link = link.asReference(cmp.Or(found.Repo, e.repo, header.Repo), found.Target)
		if link.URL == "" {
			link.Clues = cluesTo(text, found, header)
		}
	case scan.Absolute:
		// Even a malformed address is none of a file's.
		link = link.WithURL(link.URL)
		if link.Kind == KindLocal {
			link.Kind = KindWeb
		}
	case scan.Schemeless:
		link = withoutPackage(link.WithURL(link.URL))
		link.LacksScheme = true
	}
	if link.URL == "" && !e.syntax.scraped && header.Title == "" {
		if !e.IsFixture && link.Place == InBody {
			e.unplaced.Add(1)
		}
		return link, false
	}
	return link, true
}

// joinUnparsed puts a relative link after its page's origin or folder, and escapes nothing.
func joinUnparsed(page *url.URL, target string) string {
	if strings.HasPrefix(target, "/") {
		return page.ResolveReference(&url.URL{Path: "/"}).String() + target[1:]
	}
	return page.ResolveReference(&url.URL{Path: "./"}).String() + target
}

func cluesTo(text scan.Text, found scan.Hit, header origin.Header) *Clues {
	start := max(0, found.Start-origin.ContextBytes)
	around := string(text[start:min(len(text), found.End+origin.ContextBytes)])
	return &Clues{
		Archived: header.Archive.Archived, ArchivedAt: header.Archive.Day, Title: header.Title, Number: header.Number,
		Before: around[:found.Start-start], Reference: around[found.Start-start : found.End-start], After: around[found.End-start:],
	}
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
