package report

import (
	"bufio"
	"fmt"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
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
	{verdict.NoRepository, "reference", "could not be looked up: name the repository with --repo OWNER/NAME"},
	{verdict.NoNetwork, "link", "could not be checked: there is no network"},
	{verdict.Interrupted, "link", "had not been checked when the run was stopped"},
}

func (r *Report) paint(color ansi, text string) string {
	if !r.Color {
		return text
	}
	return "\x1b[" + string(color) + "m" + text + "\x1b[0m"
}

func writeText(out *bufio.Writer, r *Report) error {
	hinted := map[verdict.Reason]int{}
	for _, hint := range hints {
		hinted[hint.reason] = 0
	}
	var previous *check.Finding
	for i := range r.Findings {
		f := &r.Findings[i]
		_, hasHint := hinted[f.Reason]
		if hasHint {
			hinted[f.Reason]++
		}
		if !r.Verbose && !r.fails(f) && (hasHint || !needsAttention(&f.Verdict)) {
			continue
		}
		if previous != nil && previous.File != f.File {
			out.WriteByte('\n')
		}
		previous = f
		r.writeFinding(out, rowOf(f))
	}
	if previous != nil {
		out.WriteByte('\n')
	}
	for _, hint := range hints {
		if n := hinted[hint.reason]; n > 0 {
			fmt.Fprintln(out, plural(n, hint.noun), hint.text)
		}
	}
	fmt.Fprintln(out, r.summary(func(status verdict.Status, text string) string { return r.paint(statusColors[status], text) }))
	return nil
}

func (r *Report) writeFinding(out *bufio.Writer, row row) {
	status := r.paint(statusColors[row.Status], string(row.Status))
	fmt.Fprintf(out, "%s: %s %s\n", r.paint(bold, Printable(row.position())), status, Printable(row.Text))
	if evidence := row.evidence(); evidence != "" {
		fmt.Fprintf(out, "    %s\n", r.paint(dim, Printable(evidence)))
	}
	if row.Suggestion != "" {
		fmt.Fprintf(out, "    use %s\n", Printable(row.Suggestion))
	}
}
