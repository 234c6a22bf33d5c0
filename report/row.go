package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/ghlink"
	"github.com/linkvet/linkvet/internal/lazyregexp"
	"github.com/linkvet/linkvet/internal/sanitize"
)

// A linkRow is a link as it may be shown. Every format goes through it or
// through row, which is what keeps secrets and control characters out.
type linkRow struct {
	File       string            `json:"file"`
	Line       int               `json:"line"`
	Column     int               `json:"column"`
	Text       string            `json:"text"`
	Kind       extract.Kind      `json:"kind"`
	URL        string            `json:"url"`
	Record     string            `json:"record,omitempty"`
	RecordRepo string            `json:"record_repo,omitempty"`
	Field      string            `json:"field,omitempty"`
	Label      string            `json:"label,omitempty"`
	Context    string            `json:"context,omitempty"`
	Kept       map[string]string `json:"kept,omitempty"`
}

// A row is a finding as it may be shown.
type row struct {
	linkRow
	verdict.Verdict
	Known bool `json:"known,omitempty"`
	// Lack stores the verdict's Uncompared.
	Lack verdict.Lack `json:"uncompared,omitempty"`
	// CrawlOrder is stored only by a shard, so that a crawl's shards can be merged in order.
	CrawlOrder int `json:"crawl_order,omitempty"`
	// Root is what a leading "/" means in the link, as a path from the working folder.
	Root string `json:"root,omitempty"`
}

// linkRowOf cleans a file's name once for all the links that follow one another in it.
func (w *Writer) linkRowOf(l *extract.Link) linkRow {
	if l.File != w.file {
		w.file, w.cleanFile = l.File, sanitize.Clean(l.File)
	}
	r := linkRow{
		File: w.cleanFile, Line: l.Line, Column: l.Column, Kind: l.Kind, URL: sanitize.Clean(l.URL),
		Record: sanitize.Clean(l.Record), RecordRepo: sanitize.Clean(l.RecordRepo), Field: sanitize.Clean(l.Field),
		Label: sanitize.Clean(l.Label), Context: sanitize.Clean(l.Context),
	}
	for name, value := range l.Kept {
		if r.Kept == nil {
			r.Kept = make(map[string]string, len(l.Kept))
		}
		r.Kept[name] = sanitize.CleanProse(value)
	}
	r.Text = r.URL
	if l.Text != l.URL {
		r.Text = sanitize.Clean(l.Text)
	}
	if r.URL != l.URL {
		if strings.Count(r.Text, sanitize.Placeholder) < strings.Count(r.URL, sanitize.Placeholder) {
			// The source's escapes hid a secret from the mask.
			r.Text = r.URL
			r.Context = textIf(r.Context != "", r.URL)
		}
		r.Label = sanitize.MaskQuotes(r.Label, l.URL)
		r.Context = sanitize.MaskQuotes(r.Context, l.URL)
	}
	return r
}

// rowOf returns a row that is valid until the next call.
func (w *Writer) rowOf(f *check.Finding) *row {
	r := &w.row
	r.linkRow = w.linkRowOf(&f.Link)
	if !w.hasVerdicts {
		return r
	}
	*r = row{linkRow: r.linkRow, Verdict: f.Verdict, Known: f.Known, Lack: f.Uncompared, Root: w.report.rootOf(&f.Link)}
	for _, field := range [...]*string{
		&r.ResolvedURL, &r.Repo, &r.ArchivedAt, &r.PushedAt, &r.Title, &r.DriftURL, &r.Suggestion, &r.Detail,
	} {
		*field = sanitize.Clean(*field)
		if r.URL != f.URL {
			*field = sanitize.MaskQuotes(*field, f.URL)
		}
	}
	if r.Excerpt != nil {
		excerpt := *r.Excerpt // Other findings share the original.
		excerpt.Then.Text = sanitize.CleanProse(excerpt.Then.Text)
		excerpt.Now.Text = sanitize.CleanProse(excerpt.Now.Text)
		r.Excerpt = &excerpt
	}
	return r
}

// finding masks the prose again, since the release that stored the row may have masked less.
func (r *row) finding() check.Finding {
	link := extract.Link{
		File: r.File, Line: r.Line, Column: r.Column, Text: r.Text, Kind: r.Kind, URL: r.URL,
		Record: r.Record, RecordRepo: r.RecordRepo, Field: r.Field, Kept: r.Kept, Root: r.Root, CrawlOrder: r.CrawlOrder,
		Label: sanitize.CleanProse(r.Label), Context: sanitize.CleanProse(r.Context), GitHub: ghlink.Of(r.URL),
	}
	f := check.Finding{Link: link, Verdict: r.Verdict, Known: r.Known}
	f.Uncompared = r.Lack
	return f
}

// address is the URL, or the reference itself if it has none.
func (r *linkRow) address() string { return cmp.Or(r.URL, r.Text) }

func (r *linkRow) position() string { return fmt.Sprintf("%s:%d:%d", r.File, r.Line, r.Column) }

func (r *row) host() string { return address.Hostname(r.URL) }

// repo goes by a repository's present name, where that is known.
func (r *row) repo() string { return cmp.Or(r.Repo, r.writtenRepo()) }

func (r *row) writtenRepo() string {
	written, _ := ghlink.Parse(r.URL)
	return written.Repo
}

// inRecord names the link's record, if it is in one.
func (r *linkRow) inRecord() string { return textIf(r.Record != "", "record "+r.Record) }

// detail also says why cited lines were not compared, for a format that has no other place for that.
func (r *row) detail() string {
	if r.Lack == verdict.LacksNothing {
		return r.Detail
	}
	return joinNonEmpty("; ", r.Detail, "the cited lines were not compared, since "+causeOfLack(r.Lack))
}

// place is the position, and the record that is there.
func (r *linkRow) place() string { return r.position() + textIf(r.Record != "", " ("+r.inRecord()+")") }

// evidence is the detail, with the reason and any drift after it.
func (r *row) evidence() string {
	tags := joinNonEmpty(", ", string(r.Reason), textIf(r.Drift != "", "drift: "+string(r.Drift)), textIf(r.Known, "known"))
	if tags == "" {
		return r.Detail
	}
	return strings.TrimSpace(r.Detail + " [" + tags + "]")
}

// subject says what a working link leads to: a thread's title and state, or a commit's headline and full SHA.
func (r *row) subject() string {
	return joinNonEmpty(" ", textIf(r.Kind.IsOnGitHub(), fullSHA().FindString(r.ResolvedURL)),
		textIf(r.Title != "", `"`+r.Title+`"`), textIf(r.State != "", "("+string(r.State)+")"))
}

var fullSHA = lazyregexp.New(`\b[0-9a-f]{40}\b`)

// message says everything about a finding in one line.
func (r *row) message() string {
	message := fmt.Sprintf("%s %s%s: %s", r.Status, r.Text, textIf(r.Record != "", " in "+r.inRecord()), r.evidence())
	if r.Suggestion != "" {
		message += "; use " + r.Suggestion
	}
	return sanitize.LineOfMasked(message)
}
