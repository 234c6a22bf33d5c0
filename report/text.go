package report

import (
	"bufio"
	"fmt"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/printable"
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

// A textStream lists what needs attention, file by file, and ends with the summary.
type textStream struct {
	out    *bufio.Writer
	report *Report
	totals totals
	// hinted counts the findings for each reason that has a hint.
	hinted map[verdict.Reason]int
	// lastFile is that of the last finding that was listed, if one was.
	lastFile *string
}

func newTextStream(out *bufio.Writer, r *Report) (stream, error) {
	s := &textStream{out: out, report: r, hinted: map[verdict.Reason]int{}}
	for _, hint := range hints {
		s.hinted[hint.reason] = 0
	}
	return s, nil
}

func (s *textStream) add(f *check.Finding) error {
	s.totals.add(f)
	_, hasHint := s.hinted[f.Reason]
	hasHint = hasHint && f.ArchivedAt == "" // That is news of its own.
	if hasHint {
		s.hinted[f.Reason]++
	}
	if !s.report.Verbose && !s.report.Fails(f) && (hasHint || !needsAttention(&f.Verdict)) {
		return nil
	}
	if s.lastFile != nil && *s.lastFile != f.File {
		s.out.WriteByte('\n')
	}
	s.lastFile = new(f.File)
	s.report.writeFinding(s.out, rowOf(f))
	_, err := s.out.Write(nil) // This returns the error of any write before it.
	return err
}

func (s *textStream) finish() error {
	if s.lastFile != nil {
		s.out.WriteByte('\n')
	}
	for _, hint := range hints {
		if n := s.hinted[hint.reason]; n > 0 {
			fmt.Fprintln(s.out, plural(n, hint.noun), hint.text)
		}
	}
	fmt.Fprintln(s.out, s.totals.kinds())
	paint := func(status verdict.Status, text string) string { return s.report.paint(statusColors[status], text) }
	_, err := fmt.Fprintln(s.out, s.report.summary(&s.totals, paint))
	return err
}

func (r *Report) writeFinding(out *bufio.Writer, row row) {
	status := r.paint(statusColors[row.Status], string(row.Status))
	fmt.Fprintf(out, "%s: %s %s\n", r.paint(bold, printable.Line(row.position())), status, printable.Line(row.Text))
	if subject := row.subject(); r.Verbose && subject != "" {
		fmt.Fprintf(out, "    %s\n", printable.Line(subject))
	}
	if evidence := row.evidence(); evidence != "" {
		fmt.Fprintf(out, "    %s\n", r.paint(dim, printable.Line(evidence)))
	}
	if row.Suggestion != "" {
		fmt.Fprintf(out, "    use %s\n", printable.Line(row.Suggestion))
	}
}
