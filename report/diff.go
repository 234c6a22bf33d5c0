package report

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/sanitize"
)

// A Diff is the targets whose verdicts have changed in the latest of several runs. It goes by
// target, so a link may move between files. Close it when done.
type Diff struct {
	// Fails reports whether a target newly matches what the report fails on.
	Fails bool
	// Color makes the text format use ANSI colours.
	Color bool

	verbose  bool
	entries  sorter
	counts   map[change]int
	problems []string
}

// Diff holds the last run against the earlier ones, and closes the history. Of r it uses only FailOn and Verbose.
func (h *History) Diff(r *Report) (*Diff, error) {
	if len(h.problems) < 2 {
		return nil, errors.New("a diff needs at least two reports, the oldest first")
	}
	diff := &Diff{verbose: r.Verbose, counts: map[change]int{}, problems: h.problems[len(h.problems)-1]}
	h.eachPage(func(page *pageTimeline) {
		for _, d := range h.differencesOf(page) {
			if c := d.change(); c != unchanged {
				diff.Fails = diff.Fails || d.fails(r)
				diff.add(c, &d)
			}
		}
	})
	if err := cmp.Or(h.close(), diff.entries.err); err != nil {
		diff.Close()
		return nil, err
	}
	return diff, nil
}

// Close frees what the diff holds.
func (d *Diff) Close() { _ = d.entries.close() }

// A diffEntry is a difference as it is shown.
type diffEntry struct {
	change change
	target string
	// places are where the target is cited, or was. story is, for example, "was ok, now broken [not-found]; 3 links".
	places, story string
	// cells are in the order of diffColumns.
	cells []string
}

var diffColumns = []Column{"change", "url", "old_status", "status", "reason", "links", "places"}

// add sorts by the kind of change, then by urgency, and then puts the most cited target first.
func (d *Diff) add(c change, difference *difference) {
	d.counts[c]++
	old := &difference.old
	now := &difference.now
	cited := now
	if c == removed {
		cited = &difference.previous
	}
	places := strings.Join(cited.places, ", ")
	if cited.placed > 0 && cited.links > cited.placed {
		places += fmt.Sprintf(", and %d more", cited.links-cited.placed)
	}
	story := joinNonEmpty(", ", old.describe("was "), now.describe("now ")) + "; " + plural(cited.links, "link")
	d.entries.add(strconv.Itoa(slices.Index(changes, c)), strconv.Itoa(urgency(now.status)), descending(cited.links),
		string(c), difference.target, string(old.status), string(now.status), string(now.reason), strconv.Itoa(cited.links),
		places, story)
}

// listed yields all the entries, or all but the targets that were removed and the added ones that need no attention.
func (d *Diff) listed(all bool) iter.Seq[diffEntry] {
	return func(yield func(diffEntry) bool) {
		for f := range d.entries.all {
			e := diffEntry{change: change(f[3]), target: f[4], places: f[9], story: f[10], cells: f[3:10]}
			isFineAddition := e.change == added && !verdict.Status(f[6]).NeedsAttention()
			isRoutine := isFineAddition || e.change == removed
			isListed := all || !isRoutine
			if isListed && !yield(e) {
				return
			}
		}
	}
}

// describe is empty if the run lacks the target.
func (o *outcome) describe(prefix string) string {
	status := string(o.status)
	if o.isPresumedDead {
		status = fmt.Sprintf("unreachable in %d runs in a row", maxUnreachableRuns)
	}
	r := row{Verdict: verdict.Verdict{Reason: o.reason, Drift: o.drift}}
	return textIf(o.links > 0, prefix+joinNonEmpty(" ", status, r.evidence()))
}

// Write writes the diff as [Text], [Markdown] or [CSV]. Unless it is verbose, the first two only
// count the targets that were removed, and those that were added and need no attention.
func (d *Diff) Write(w io.Writer, format Format) error {
	out := bufio.NewWriterSize(w, bufferBytes)
	switch cmp.Or(format, Text) {
	case Text:
		d.writeText(out)
	case Markdown:
		d.writeMarkdown(out)
	case CSV:
		d.writeTable(out)
	default:
		return fmt.Errorf("a diff cannot be written as %s: use text, markdown or csv", format)
	}
	return cmp.Or(d.entries.err, out.Flush())
}

func (d *Diff) summary() string {
	var parts []string
	for _, c := range changes {
		parts = append(parts, fmt.Sprintf("%d %s", d.counts[c], c))
	}
	return "Targets: " + strings.Join(parts, ", ") + "\n"
}

func (d *Diff) writeText(out *bufio.Writer) {
	out.WriteString(d.summary())
	for e := range d.listed(d.verbose) {
		fmt.Fprintln(out, bold.paint(string(e.change), d.Color), sanitize.Line(e.target))
		out.WriteString(lines("    ", sanitize.Line(e.story), textIf(e.places != "", "at "+sanitize.Line(e.places))))
	}
}

// maxIssueBytes is as much as GitHub takes for the body of an issue or a comment.
const maxIssueBytes = 65_536

// writeMarkdown keeps to the size of an issue, unless the diff is verbose.
func (d *Diff) writeMarkdown(out *bufio.Writer) {
	page := markdownPage{out: out}
	if !d.verbose {
		page.maxBytes = maxIssueBytes
	}
	page.write(signature + "## Changes to links\n\n" + d.summary())
	page.writeProblems(d.problems)
	for e := range d.listed(d.verbose) {
		details := lines("  - ", code(e.story), textIf(e.places != "", "at "+code(e.places)))
		page.writeItem(capitalized(string(e.change)), "- "+code(e.target)+"\n"+details)
	}
	page.end("more target")
}

func (d *Diff) writeTable(out *bufio.Writer) {
	t := newTable(out, diffColumns)
	for e := range d.listed(true) {
		for i, cell := range e.cells {
			e.cells[i] = sanitize.Clean(cell)
		}
		t.writeRow(e.cells)
	}
}
