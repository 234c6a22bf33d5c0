package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/sanitize"
)

// A change is what has happened to a target between two runs.
type change string

const (
	died    change = "died"
	revived change = "revived"
	changed change = "changed"
	added   change = "added"
	removed change = "removed"
)

// changes are in the order in which they are listed.
var changes = []change{died, revived, changed, added, removed}

// A difference has a zero standing for the run that lacks its target.
type difference struct {
	target        string
	before, after standing
}

func (s standing) isDead() bool { return isDead(s.status) }

func isDead(status verdict.Status) bool { return status == verdict.Broken || status == verdict.Suspect }

// gains reports whether another of a masked target's links matches than before. Unless the
// two runs have equally many, the links cannot be paired and are only counted.
func (d *difference) gains(matches func(verdict.Status) bool) bool {
	before, after := d.before.statuses, d.after.statuses
	gained := 0
	for i, status := range after {
		if matches(status) {
			if len(before) == len(after) && !matches(before[i]) {
				return true
			}
			gained++
		}
	}
	for _, status := range before {
		if matches(status) {
			gained--
		}
	}
	return gained > 0
}

// change is empty if there is none. A link that could not be checked has not come back to life.
func (d *difference) change() change {
	before, after := d.before, d.after
	switch {
	case before.links == 0:
		return added
	case after.links == 0:
		return removed
	case after.isDead() && !before.isDead(), d.gains(isDead):
		return died
	case before.isDead() && !after.isDead() && after.status != verdict.Unverified && after.status != verdict.Skipped:
		return revived
	case before.status != after.status, differ(before.reason, after.reason), differ(before.drift, after.drift):
		return changed
	}
	return ""
}

// differ allows for a report that lacks the column.
func differ[T ~string](a, b T) bool { return a != b && a != "" && b != "" }

// A Diff is the targets whose verdicts differ between two runs. It goes by target, so a link may move between files.
type Diff struct {
	differences []difference
}

// Compare returns what has changed from one run to a later one.
func Compare(before, after *Snapshot) Diff {
	var all []difference
	for target, now := range after.targets {
		if d := (difference{target, before.targets[target], now}); d.change() != "" {
			all = append(all, d)
		}
	}
	for target, then := range before.targets {
		if _, remains := after.targets[target]; !remains {
			all = append(all, difference{target: target, before: then})
		}
	}
	slices.SortFunc(all, func(a, b difference) int {
		return cmp.Or(slices.Index(changes, a.change())-slices.Index(changes, b.change()),
			urgency(a.after.status)-urgency(b.after.status), b.links()-a.links(), strings.Compare(a.target, b.target))
	})
	return Diff{all}
}

func (d *difference) links() int { return cmp.Or(d.after.links, d.before.links) }

// Fails reports whether a target newly matches what r fails on.
func (d Diff) Fails(r *Report) bool {
	fails := func(s standing) bool { return r.FailsOn(Failure(s.status)) || r.FailsOn(Failure(s.drift)) }
	statusFails := func(status verdict.Status) bool { return r.FailsOn(Failure(status)) }
	return slices.ContainsFunc(d.differences, func(d difference) bool {
		return fails(d.after) && !fails(d.before) || d.gains(statusFails)
	})
}

// Write writes the diff as [CSV] or [Text]. Unless r is verbose, the text only counts the
// targets that were removed, and those that were added and need no attention.
func (d Diff) Write(w io.Writer, format Format, r *Report) error {
	out := bufio.NewWriterSize(w, bufferBytes)
	var err error
	switch cmp.Or(format, Text) {
	case CSV:
		err = d.writeTable(out)
	case Text:
		d.writeText(out, r)
	default:
		err = fmt.Errorf("a diff cannot be written as %s: use text or csv", format)
	}
	return cmp.Or(err, out.Flush())
}

func (d Diff) writeTable(out *bufio.Writer) error {
	t, err := newTable(out, []Column{"change", "url", "old_status", "status", "reason", "links"})
	for i := 0; i < len(d.differences) && err == nil; i++ {
		row := &d.differences[i]
		for _, cell := range []string{
			string(row.change()), row.target, string(row.before.status), string(row.after.status),
			sanitize.Clean(string(row.after.reason)), strconv.Itoa(row.links()),
		} {
			t.addCell(cell)
		}
		err = t.endRow()
	}
	return err
}

func (d Diff) writeText(out *bufio.Writer, r *Report) {
	counts := map[change]int{}
	for _, row := range d.differences {
		counts[row.change()]++
	}
	var parts []string
	for _, c := range changes {
		parts = append(parts, fmt.Sprintf("%d %s", counts[c], c))
	}
	fmt.Fprintln(out, "Targets: "+strings.Join(parts, ", "))
	for _, row := range d.differences {
		c := row.change()
		if r.Verbose || c != removed && (c != added || row.after.status.NeedsAttention()) {
			fmt.Fprintf(out, "%s %s\n    %s\n", r.paint(bold, string(c)),
				sanitize.Line(row.target), sanitize.Line(row.story()))
		}
	}
}

// story gives, for example, "was ok, now broken [not-found]; 3 links".
func (d *difference) story() string {
	var parts []string
	if d.before.links > 0 {
		parts = append(parts, "was "+d.before.String())
	}
	if d.after.links > 0 {
		parts = append(parts, "now "+d.after.String())
	}
	return strings.Join(parts, ", ") + "; " + plural(d.links(), "link")
}

func (s standing) String() string {
	r := row{Verdict: verdict.Verdict{Reason: s.reason, Drift: s.drift}}
	return strings.TrimSpace(string(s.status) + " " + r.evidence())
}
