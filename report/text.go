package report

import (
	"fmt"
	"slices"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/sanitize"
)

// An ansi is the parameter of a terminal's colour sequence.
type ansi string

const (
	bold ansi = "1"
	dim  ansi = "2"
)

var statusColors = map[verdict.Status]ansi{
	verdict.Broken: "1;31", verdict.Suspect: "1;33", verdict.Archived: "35", verdict.Unverified: "36",
	verdict.Moved: "34", verdict.OK: "32", verdict.Skipped: dim,
}

func (color ansi) paint(text string, isOn bool) string {
	if !isOn {
		return text
	}
	return "\x1b[" + string(color) + "m" + text + "\x1b[0m"
}

// A hint stands in for the findings that would all say the same.
type hint struct {
	reason     verdict.Reason
	noun, text string
}

var hints = [...]hint{
	{verdict.NoRepository, "reference", "could not be looked up, since their repository is unknown"},
	{verdict.NoNetwork, "link", "could not be checked: there is no network"},
	{verdict.Interrupted, "link", "had not been checked when the run was stopped"},
}

// A textEncoder lists what needs attention, file by file, as it comes. What may
// share a cause with other findings follows at the end, before the summary.
type textEncoder struct {
	*worklist
	hinted                 [len(hints)]int
	onGitHub, gists, blogs int
	// lastFile is that of the last finding that was listed, if one was.
	lastFile *string
}

func newTextEncoder(w *Writer) encoder {
	e := &textEncoder{worklist: newWorklist(w, w.textOf)}
	e.putsSharedLast = true // There a terminal still shows them.
	return encoder{e.add, e.finish}
}

func (e *textEncoder) add(f *check.Finding) {
	r := e.rowOf(f)
	e.counts.addTarget(r)
	switch {
	case f.Kind == extract.KindGist:
		e.gists++
	case f.Kind == extract.KindBlog:
		e.blogs++
	case f.Kind.IsOnGitHub():
		e.onGitHub++
	}
	hintIsEnough := false
	if i := slices.IndexFunc(hints[:], func(h hint) bool { return h.reason == f.Reason }); i >= 0 {
		e.hinted[i]++
		hintIsEnough = f.ArchivedAt == "" && !e.report.Fails(f) // The hint does not say that a repository is archived.
	}
	switch {
	case e.report.Verbose:
	case !e.report.isListed(f) || hintIsEnough:
		return
	case causeOf(r) != cause{}:
		e.list(r, e.report.Fails(f))
		return
	}
	if e.lastFile != nil && *e.lastFile != f.File {
		e.out.WriteByte('\n')
	}
	e.lastFile = new(f.File)
	e.out.WriteString(e.textOf(&item{row: *r, links: 1}))
}

func (e *textEncoder) finish() error {
	e.out.WriteString(textIf(e.lastFile != nil, "\n"))
	err := e.drain(func(text string, _ bool) { e.out.WriteString(text) })
	e.out.WriteString(textIf(len(e.byCause) > 0, "\n"))
	for i, hint := range hints {
		if e.hinted[i] > 0 {
			fmt.Fprintln(e.out, plural(e.hinted[i], hint.noun), hint.text)
		}
	}
	e.out.WriteString(lines("", append(e.citations.Notes(), e.report.PassedOver.String())...))
	fmt.Fprintf(e.out, "%d GitHub, %d gist, %d blog and %d other links\n",
		e.onGitHub, e.gists, e.blogs, e.counts.links-e.onGitHub-e.gists-e.blogs)
	paint := func(status verdict.Status, text string) string { return statusColors[status].paint(text, e.Color) }
	fmt.Fprintln(e.out, e.summary(paint))
	return err
}

func (w *Writer) textOf(i *item) string {
	position := bold.paint(sanitize.Line(i.position()), w.Color)
	status := statusColors[i.Status].paint(string(i.Status), w.Color)
	return fmt.Sprintf("%s: %s %s\n", position, status, sanitize.Line(i.Text)) + lines("    ",
		textIf(i.Record != "", sanitize.Line("in "+i.inRecord())),
		textIf(w.report.Verbose, sanitize.Line(i.subject())),
		textIf(i.evidence() != "", dim.paint(sanitize.Line(i.evidence()), w.Color)),
		textIf(i.Suggestion != "", sanitize.Line("use "+i.Suggestion)),
		i.rest(sanitize.Line),
	)
}
