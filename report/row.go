package report

import (
	"fmt"
	"strings"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

// A linkRow is a link as it may be shown. Every format goes through it or
// through row, which is what keeps passwords and control characters out.
type linkRow struct {
	File   string       `json:"file"`
	Line   int          `json:"line"`
	Column int          `json:"column"`
	Text   string       `json:"text"`
	Kind   extract.Kind `json:"kind"`
	URL    string       `json:"url"`
}

type row struct {
	linkRow
	verdict.Verdict
	Known bool `json:"known,omitempty"`
}

func linkRowOf(l *extract.Link) linkRow {
	r := linkRow{clean(l.File), l.Line, l.Column, clean(l.Text), l.Kind, clean(l.URL)}
	if r.URL != l.URL && strings.Contains(r.URL, mask) && !strings.Contains(r.Text, mask) {
		r.Text = r.URL // The source's escapes hid the password from the pattern.
	}
	return r
}

func rowOf(f *check.Finding) row {
	v := f.Verdict
	for _, field := range []*string{&v.ResolvedURL, &v.Repo, &v.ArchivedAt, &v.Title, &v.Suggestion, &v.Detail} {
		*field = clean(*field)
	}
	return row{linkRowOf(&f.Link), v, f.Known}
}

func (r *row) finding() check.Finding {
	link := extract.Link{File: r.File, Line: r.Line, Column: r.Column, Text: r.Text, Kind: r.Kind, URL: r.URL}
	return check.Finding{Link: link, Verdict: r.Verdict, Known: r.Known}
}

func (r *linkRow) position() string { return fmt.Sprintf("%s:%d:%d", r.File, r.Line, r.Column) }

// evidence is the detail, with the reason and any drift after it.
func (r *row) evidence() string {
	var tags []string
	if r.Reason != "" {
		tags = append(tags, string(r.Reason))
	}
	if r.Drift != "" {
		tags = append(tags, "drift: "+string(r.Drift))
	}
	if r.Known {
		tags = append(tags, "known")
	}
	if len(tags) == 0 {
		return r.Detail
	}
	return strings.TrimSpace(r.Detail + " [" + strings.Join(tags, ", ") + "]")
}

// message says everything about a finding in one line.
func (r *row) message() string {
	message := fmt.Sprintf("%s %s: %s", r.Status, r.Text, r.evidence())
	if r.Suggestion != "" {
		message += "; use " + r.Suggestion
	}
	return Printable(message)
}
