package report

import (
	"bufio"
	"fmt"
	"strings"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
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

// hints stand in for the findings that would all say the same.
var hints = []struct {
	reason     verdict.Reason
	noun, text string
}{
	{verdict.NoRepository, "reference", "could not be looked up, since their repository is unknown"},
	{verdict.NoNetwork, "link", "could not be checked: there is no network"},
	{verdict.Interrupted, "link", "had not been checked when the run was stopped"},
}

func (r *Report) paint(color ansi, text string) string {
	if !r.Color {
		return text
	}
	return "\x1b[" + string(color) + "m" + text + "\x1b[0m"
}

// A textEncoder lists what needs attention, file by file, as it comes. What may
// share a cause with other findings follows at the end, before the summary.
type textEncoder struct {
	digest
	// hinted counts the findings for each reason that has a hint.
	hinted map[verdict.Reason]int
	// lastFile is that of the last finding that was listed, if one was.
	lastFile *string
}

func newTextEncoder(out *bufio.Writer, r *Report) (encoder, error) {
	e := &textEncoder{digest: newDigest(out, r, r.textOf), hinted: map[verdict.Reason]int{}}
	e.work.putsSharedLast = true // There a terminal still shows them.
	for _, hint := range hints {
		e.hinted[hint.reason] = 0
	}
	return e, nil
}

func (e *textEncoder) add(f *check.Finding) error {
	r := e.report.rowOf(f)
	e.summary.add(f, &r)
	_, hasHint := e.hinted[f.Reason]
	if hasHint {
		e.hinted[f.Reason]++
	}
	// The hint does not say that a repository is archived.
	hintIsEnough := hasHint && f.ArchivedAt == "" && !e.report.Fails(f)
	switch {
	case e.report.Verbose:
	case !e.report.isListed(f) || hintIsEnough:
		return nil
	case causeOf(&r) != cause{}:
		e.work.add(&r, e.report.Fails(f))
		return nil
	}
	if e.lastFile != nil && *e.lastFile != f.File {
		e.out.WriteByte('\n')
	}
	e.lastFile = new(f.File)
	_, err := e.out.WriteString(e.report.textOf(&item{row: r, links: 1}))
	return err
}

func (e *textEncoder) finish(notes []string) error {
	if e.lastFile != nil {
		e.out.WriteByte('\n')
	}
	err := e.work.drain(func(text string, _ bool) { e.out.WriteString(text) })
	if e.work.added > 0 {
		e.out.WriteByte('\n')
	}
	for _, hint := range hints {
		if n := e.hinted[hint.reason]; n > 0 {
			fmt.Fprintln(e.out, plural(n, hint.noun), hint.text)
		}
	}
	for _, note := range notes {
		fmt.Fprintln(e.out, note)
	}
	if line := e.report.PassedOver.String(); line != "" {
		fmt.Fprintln(e.out, line)
	}
	fmt.Fprintln(e.out, e.kinds())
	paint := func(status verdict.Status, text string) string { return e.report.paint(statusColors[status], text) }
	fmt.Fprintln(e.out, e.line(paint))
	return err
}

func (r *Report) textOf(i *item) string {
	var text strings.Builder
	status := r.paint(statusColors[i.Status], string(i.Status))
	fmt.Fprintf(&text, "%s: %s %s\n", r.paint(bold, sanitize.Line(i.position())), status, sanitize.Line(i.Text))
	for _, line := range []string{
		textIf(i.Record != "", sanitize.Line("in "+i.inRecord())),
		textIf(r.Verbose, sanitize.Line(i.subject())),
		textIf(i.evidence() != "", r.paint(dim, sanitize.Line(i.evidence()))),
		textIf(i.Suggestion != "", sanitize.Line("use "+i.Suggestion)),
		i.rest(sanitize.Line),
	} {
		if line != "" {
			text.WriteString("    " + line + "\n")
		}
	}
	return text.String()
}
