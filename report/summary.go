package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
)

// byUrgency lists the statuses as a reader wants them: what needs attention first.
var byUrgency = []verdict.Status{
	verdict.Broken, verdict.Suspect, verdict.Archived, verdict.Unverified, verdict.Moved, verdict.OK, verdict.Skipped,
}

func (r *Report) counts() map[verdict.Status]int {
	counts := map[verdict.Status]int{}
	for _, status := range byUrgency {
		counts[status] = 0
	}
	for i := range r.Findings {
		counts[r.Findings[i].Status]++
	}
	return counts
}

// scope says how much was looked at, as in "22 links in 5 files".
func (r *Report) scope() string {
	if r.Files == 0 {
		return plural(len(r.Findings), "link")
	}
	return plural(len(r.Findings), "link") + " in " + plural(r.Files, "file")
}

// summary counts every status. decorate may colour each count.
func (r *Report) summary(decorate func(status verdict.Status, text string) string) string {
	counts, known := r.counts(), 0
	for i := range r.Findings {
		if r.Findings[i].Known {
			known++
		}
	}
	parts := make([]string, len(byUrgency))
	for i, status := range byUrgency {
		if parts[i] = fmt.Sprintf("%d %s", counts[status], status); counts[status] > 0 && decorate != nil {
			parts[i] = decorate(status, parts[i])
		}
	}
	summary := r.scope() + ": " + strings.Join(parts, ", ")
	if known > 0 {
		summary += fmt.Sprintf(" (%d known from the baseline)", known)
	}
	return summary
}

// needsAttention counts drift too, which leaves the status as it was.
func needsAttention(v *verdict.Verdict) bool {
	return v.Status.NeedsAttention() || v.Drift != "" && v.Drift != verdict.Current
}

// notable returns the findings worth a reader's time: first those that fail
// the run, then new before known, then by urgency. Formats with a size limit
// can so cut from the end.
func (r *Report) notable() []*check.Finding {
	var found []*check.Finding
	for i := range r.Findings {
		if f := &r.Findings[i]; r.fails(f) || needsAttention(&f.Verdict) {
			found = append(found, f)
		}
	}
	tier := func(f *check.Finding) int {
		switch {
		case r.fails(f):
			return 0
		case !f.Known:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(found, func(a, b *check.Finding) int {
		return cmp.Or(tier(a)-tier(b), slices.Index(byUrgency, a.Status)-slices.Index(byUrgency, b.Status))
	})
	return found
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
