package extract

import (
	"bytes"
	"cmp"
	"errors"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/linkvet/linkvet/extract/internal/data"
	"github.com/linkvet/linkvet/extract/internal/origin"
	"github.com/linkvet/linkvet/extract/internal/scan"
)

// errStopped means that the consumer wants no more links.
var errStopped = errors.New("stopped")

// emit yields the links in a passage.
func (in *source) emit(p *data.Passage) error {
	// An address in the last word of a text that was cut off may have been longer.
	lastWord := len(p.Text)
	if p.IsCut {
		lastWord = bytes.LastIndexAny(p.Text, " \t\r\n\"<>") + 1
	}
	position := p.Start
	counted := 0
	for _, found := range p.Hits {
		found.Truncated = found.Truncated || found.End > lastWord
		link, ok := in.link(p, found)
		if !ok {
			continue
		}
		start := p.Source.Seek(found.Start)
		ends := p.Source // Hits can overlap.
		written := p.Source.Source[start:ends.Seek(found.End)]
		if passed := p.Source.Source[counted:start]; in.format == FormatParquet {
			position.Column += utf8.RuneCount(passed)
		} else {
			position.Advance(passed)
			link.Start = position.Offset
			link.End = position.Offset + int64(len(written))
		}
		counted = start
		link.Line = position.Line
		link.Column = position.Column
		link.Text = found.Target
		if link.Text != string(written) {
			link.Text = string(written)
		}
		if in.ignored.Cover(link.Line) {
			link.Place = InIgnoredLines
		}
		if !in.yield(link) {
			return errStopped
		}
	}
	return nil
}

// emitValue is emit for a record's value, which may be a whole scraped page with a header of its own.
func (in *source) emitValue(p *data.Passage) error {
	in.header = origin.Header{Repo: p.OwnRepo}
	isPlaced := cmp.Or(p.Repo, in.repo, p.OwnRepo) != ""
	if !isPlaced && slices.ContainsFunc(p.Hits, func(found scan.Hit) bool { return found.IsBareReference() }) {
		in.header = origin.Of(p.Text)
	}
	return in.emit(p)
}

var places = [...]Place{
	scan.InBody: InBody, scan.InCode: InCode, scan.InComment: InComment, scan.InUnusedDefinition: InUnusedDefinition,
}

// forms has what a hit's form says of its link. The address gives the kind of any other.
var forms = [...]struct {
	kind Kind
	flaw Flaw
}{
	scan.Relative:       {KindLocal, NoFlaw},
	scan.UndefinedLabel: {KindLocal, UndefinedLabel},
	scan.EmptyAddress:   {KindLocal, EmptyAddress},
	scan.OwnDisk:        {KindLocal, OwnDisk},
	scan.MistypedScheme: {KindWeb, MistypedScheme},
	scan.IssueRef:       {KindIssueRef, NoFlaw},
	scan.CommitRef:      {KindCommitRef, NoFlaw},
}

// link says what a hit points at, and whether it deserves a row.
func (in *source) link(p *data.Passage, found scan.Hit) (Link, bool) {
	if in.pageURL != nil {
		found.Resolve(in.pageURL)
	}
	hasNamedFields := p.Record != "" && in.fields.AreNamed()
	link := Link{
		File: in.name, URL: found.Target, Kind: forms[found.Form].kind, Flaw: forms[found.Form].flaw,
		Place: places[found.Place], Truncated: found.Truncated, Fenced: found.Fenced, NoFollow: found.NoFollow,
		AnchorEnd: found.AnchorEnd, InHTML: found.InHTML, LacksScheme: found.Form == scan.Schemeless,
		Record: p.Record, Field: p.Field, RecordRepo: cmp.Or(p.Repo, p.OwnRepo), Date: p.Date, Kept: p.Kept,
		InFixture: in.isFixture, InDump: hasNamedFields || p.OwnRepo != "",
	}
	if found.Garbled {
		link.Flaw = cmp.Or(link.Flaw, Undecodable)
	}
	if in.Describe {
		link.Label = labelExcerpt(found.Label)
		link.Context = excerptAround(p.Text, found.Span)
	}
	switch {
	case found.Form == scan.Relative && in.pageURL != nil:
		// It is a template, or malformed. As an address on the page's site it gets a row that says so.
		link.Kind = KindWeb
		link.URL = joinUnparsed(in.pageURL, link.URL)
	case link.Kind == KindLocal:
		link.Root = in.root
		wantsFlawed := in.Flawed && in.pageURL == nil
		return link, link.URL != "" || wantsFlawed
	case link.Kind.IsReference():
		return in.reference(link, p, found)
	case link.Kind == "":
		link = link.WithURL(link.URL)
		if link.Kind == KindLocal {
			link.Kind = KindWeb // Even a malformed address is none of a file's.
		}
	}
	// Go's import paths look like addresses, and mean their repository.
	if link.LacksScheme && link.GitHub != nil {
		if repo, isImport := link.GitHub.ImportedRepo(); isImport {
			link = link.WithURL("https://github.com/" + repo)
		}
	}
	return link, true
}

// reference gives a link the nearest repository, or else the clues to one. In a project's own document it then has no row.
func (in *source) reference(link Link, p *data.Passage, found scan.Hit) (Link, bool) {
	isPlacedByUser := cmp.Or(p.Repo, in.repo) != ""
	if p.IsFromOtherForge && !isPlacedByUser && !found.IsBareReference() {
		return link.asReference("", found.Target), true
	}
	header := &in.header
	if link = link.asReference(cmp.Or(found.Repo, p.Repo, in.repo, header.Repo), found.Target); link.URL != "" {
		return link, true
	}
	if !in.syntax.scraped && header.Title == "" {
		if !in.isFixture && link.Place == InBody {
			in.unplaced.Add(1)
		}
		return link, false
	}
	if in.NoClues {
		return link, true
	}
	link.Clues = &Clues{
		Archived: header.Archive.Archived, ArchivedAt: header.Archive.Day, Title: header.Title, Number: header.Number,
		Before: string(p.Text.Before(found.Start, origin.ContextBytes)), Reference: string(p.Text.Slice(found.Span)),
		After: string(p.Text.After(found.End, origin.ContextBytes)),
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
