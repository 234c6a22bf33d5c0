package report

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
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

	entries  sorter
	counts   map[change]int
	problems []string
}

// Diff holds the last run against the earlier ones. Of r it uses only FailOn.
func (h *History) Diff(r *Report) (*Diff, error) {
	if len(h.problems) < 2 {
		return nil, errors.New("a diff needs at least two reports, the oldest first")
	}
	diff := &Diff{counts: map[change]int{}, problems: h.problems[len(h.problems)-1]}
	err := h.eachPage(func(page *pageTimeline) {
		for _, d := range h.differencesOf(page) {
			if c := d.change(); c != unchanged {
				diff.Fails = diff.Fails || d.fails(r)
				diff.add(c, &d)
			}
		}
	})
	if err != nil {
		diff.Close()
		return nil, err
	}
	return diff, nil
}

// Close frees what the diff holds.
func (d *Diff) Close() { d.entries.close() }

// A diffEntry is a difference as it is shown.
type diffEntry struct {
	change            change
	target            string
	oldStatus, status verdict.Status
	reason, links     string
	// story is, for example, "was ok, now broken [not-found]; 3 links".
	story string
	// places are where the target is cited, or was. The last may be a count of the rest.
	places []string
}

// add sorts by the kind of change, then by urgency, and then puts the most cited target first.
func (d *Diff) add(c change, difference *difference) {
	d.counts[c]++
	old := &difference.old
	now := &difference.now
	cited := now
	if c == removed {
		cited = &difference.previous
	}
	var story []string
	if old.links > 0 {
		story = append(story, "was "+old.String())
	}
	if now.links > 0 {
		story = append(story, "now "+now.String())
	}
	fields := []string{
		strconv.Itoa(slices.Index(changes, c)), strconv.Itoa(urgency(now.status)), descending(cited.links),
		difference.target, string(c), string(old.status), string(now.status), string(now.reason), strconv.Itoa(cited.links),
		strings.Join(story, ", ") + "; " + plural(cited.links, "link"),
	}
	fields = append(fields, cited.places...)
	if cited.placed > 0 && cited.links > cited.placed {
		fields = append(fields, fmt.Sprintf("and %d more", cited.links-cited.placed))
	}
	d.entries.add(fields...)
}

func (d *Diff) each(use func(*diffEntry) error) error {
	return d.entries.each(func(f []string) error {
		return use(&diffEntry{
			target: f[3], change: change(f[4]), oldStatus: verdict.Status(f[5]), status: verdict.Status(f[6]),
			reason: f[7], links: f[8], story: f[9], places: f[10:],
		})
	})
}

func (o *outcome) String() string {
	status := string(o.status)
	if o.isPresumedDead {
		status = fmt.Sprintf("unreachable in %d runs in a row", maxUnreachableRuns)
	}
	r := row{Verdict: verdict.Verdict{Reason: o.reason, Drift: o.drift}}
	return strings.TrimSpace(status + " " + r.evidence())
}

// Write writes the diff as [Text], [Markdown] or [CSV]. Unless r is verbose, the first two only
// count the targets that were removed, and those that were added and need no attention.
func (d *Diff) Write(w io.Writer, format Format, r *Report) error {
	out := bufio.NewWriterSize(w, bufferBytes)
	var err error
	switch cmp.Or(format, Text) {
	case Text:
		err = d.writeText(out, r)
	case Markdown:
		err = d.writeMarkdown(out, r)
	case CSV:
		err = d.writeTable(out)
	default:
		err = fmt.Errorf("a diff cannot be written as %s: use text, markdown or csv", format)
	}
	return cmp.Or(err, out.Flush())
}

func (e *diffEntry) isListed(r *Report) bool {
	isFineAddition := e.change == added && !e.status.NeedsAttention()
	isRoutine := isFineAddition || e.change == removed
	return r.Verbose || !isRoutine
}

func (d *Diff) summary() string {
	var parts []string
	for _, c := range changes {
		parts = append(parts, fmt.Sprintf("%d %s", d.counts[c], c))
	}
	return "Targets: " + strings.Join(parts, ", ")
}

func (d *Diff) writeText(out *bufio.Writer, r *Report) error {
	fmt.Fprintln(out, d.summary())
	return d.each(func(e *diffEntry) error {
		if !e.isListed(r) {
			return nil
		}
		fmt.Fprintf(out, "%s %s\n    %s\n", r.paint(bold, string(e.change)), sanitize.Line(e.target), sanitize.Line(e.story))
		if len(e.places) > 0 {
			fmt.Fprintf(out, "    at %s\n", sanitize.Line(strings.Join(e.places, ", ")))
		}
		return nil
	})
}

// maxIssueBytes is as much as GitHub takes for the body of an issue or a comment.
const maxIssueBytes = 65_536

// writeMarkdown keeps to the size of an issue, unless r is verbose.
func (d *Diff) writeMarkdown(out *bufio.Writer, r *Report) error {
	page := markdownPage{out: out, maxBytes: maxIssueBytes}
	if r.Verbose {
		page.maxBytes = 0
	}
	page.write(signature + "## Changes to links\n\n" + d.summary() + "\n")
	page.writeProblems(d.problems)
	err := d.each(func(e *diffEntry) error {
		if e.isListed(r) {
			heading := strings.ToUpper(string(e.change[:1])) + string(e.change[1:])
			places := textIf(len(e.places) > 0, "  - at "+code(strings.Join(e.places, ", "))+"\n")
			page.writeItem(heading, "- "+code(e.target)+"\n  - "+code(e.story)+"\n"+places)
		}
		return nil
	})
	page.end("more target")
	return err
}

func (d *Diff) writeTable(out *bufio.Writer) error {
	t, err := newTable(out, []Column{"change", "url", "old_status", "status", "reason", "links", "places"})
	if err != nil {
		return err
	}
	return d.each(func(e *diffEntry) error {
		for _, cell := range []string{
			string(e.change), e.target, string(e.oldStatus), string(e.status), e.reason, e.links, strings.Join(e.places, ", "),
		} {
			t.addCell(sanitize.Clean(cell))
		}
		return t.endRow()
	})
}
