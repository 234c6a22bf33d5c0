package report

import (
	"fmt"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
)

// statusCounts are in the order of byUrgency.
type statusCounts [len(byUrgency)]int

func (c *statusCounts) of(status verdict.Status) int { return c[urgency(status)] }

// byUrgency lists the statuses as a reader wants them: what needs attention first.
var byUrgency = [...]verdict.Status{
	verdict.Broken, verdict.Suspect, verdict.Archived, verdict.Unverified, verdict.Moved, verdict.OK, verdict.Skipped,
}

// urgency is a status's place in byUrgency. One that is not there says as little as unverified does.
func urgency(status verdict.Status) int {
	if i := slices.Index(byUrgency[:], status); i >= 0 {
		return i
	}
	return urgency(verdict.Unverified)
}

// driftUrgency orders the kinds of drift as urgency does the statuses. No drift at all comes last.
func driftUrgency(drift verdict.Drift) int {
	order := []verdict.Drift{verdict.Removed, verdict.Changed, verdict.Shifted, verdict.Current}
	if i := slices.Index(order, drift); i >= 0 {
		return i
	}
	return len(order)
}

func hasDrifted(v *verdict.Verdict) bool { return v.Drift != "" && v.Drift != verdict.Current }

// needsAttention counts drift too, which leaves the status as it was.
func needsAttention(v *verdict.Verdict) bool {
	return v.Status.NeedsAttention() || hasDrifted(v)
}

// isListed reports whether a finding is on the list of things to do.
func (r *Report) isListed(f *check.Finding) bool {
	isOpen := needsAttention(&f.Verdict) && !f.Known
	return isOpen || r.Fails(f)
}

// counts are of all the findings that a [Writer] has been given.
type counts struct {
	links, known, new int
	statuses          statusCounts
	drift             map[verdict.Drift]int
	// targets has the urgency of each, by a hash of its name, which is far smaller. Only some formats count them.
	targets map[uint64]uint8
}

var hashSeed = maphash.MakeSeed()

func (c *counts) add(f *check.Finding, r *Report) {
	c.links++
	c.statuses[urgency(f.Status)]++
	if f.Drift != "" {
		c.drift[f.Drift]++
	}
	if f.Known {
		c.known++
	} else if r.isNew(f) {
		c.new++
	}
}

func (c *counts) addTarget(r *row) {
	target := maphash.String(hashSeed, r.target())
	rank := uint8(urgency(r.Status)) //nolint:gosec // There are seven.
	if earlier, seen := c.targets[target]; !seen || rank < earlier {
		c.targets[target] = rank
	}
}

// newAndKnown is empty without a baseline that lists some finding.
func (c *counts) newAndKnown(prefix string) string {
	return textIf(c.known > 0, fmt.Sprintf("%s%d new, %d known", prefix, c.new, c.known))
}

// summary counts every status, and drift if any link was compared. decorate may colour each status's count.
func (w *Writer) summary(decorate func(status verdict.Status, text string) string) string {
	c := &w.counts
	parts := make([]string, len(byUrgency))
	for i, status := range byUrgency {
		parts[i] = fmt.Sprintf("%d %s", c.statuses[i], status)
		if c.statuses[i] > 0 && decorate != nil {
			parts[i] = decorate(status, parts[i])
		}
	}
	line := w.report.linksInFiles(c.links) + ": " + strings.Join(parts, ", ") + c.newAndKnown("; ")
	if len(c.drift) > 0 {
		line += fmt.Sprintf("; drift: %d shifted, %d changed, %d removed",
			c.drift[verdict.Shifted], c.drift[verdict.Changed], c.drift[verdict.Removed])
	}
	return line + textIf(c.links > 0, "; "+c.distinct())
}

// distinct counts each target once, however many links lead to it.
func (c *counts) distinct() string {
	var targets statusCounts
	for _, rank := range c.targets {
		targets[rank]++
	}
	var parts []string
	for i, status := range byUrgency {
		if targets[i] > 0 && status.NeedsAttention() {
			parts = append(parts, fmt.Sprintf("%d %s", targets[i], status))
		}
	}
	return plural(len(c.targets), "distinct target") + textIf(parts != nil, " ("+strings.Join(parts, ", ")+")")
}

// linksInFiles gives, for example, "22 links in 5 files".
func (r *Report) linksInFiles(links int) string {
	return plural(links, "link") + textIf(r.Files > 0, " in "+plural(r.Files, "file"))
}
