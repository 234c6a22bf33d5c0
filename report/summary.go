package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

const statusCount = 7

// byUrgency lists the statuses as a reader wants them: what needs attention first.
var byUrgency = []verdict.Status{
	verdict.Broken, verdict.Suspect, verdict.Archived, verdict.Unverified, verdict.Moved, verdict.OK, verdict.Skipped,
}

// urgency is a status's place in byUrgency. One that is not there says as little as unverified does.
func urgency(status verdict.Status) int {
	if i := slices.Index(byUrgency, status); i >= 0 {
		return i
	}
	return urgency(verdict.Unverified)
}

// totals are what the summary needs to know of the findings.
type totals struct {
	links, known           int
	statuses               [statusCount]int // in the order of byUrgency
	drift                  map[verdict.Drift]int
	onGitHub, gists, blogs int
}

func (t *totals) add(f *check.Finding) {
	t.links++
	t.statuses[urgency(f.Status)]++
	if f.Known {
		t.known++
	}
	switch {
	case f.Kind == extract.KindGist:
		t.gists++
	case f.Kind == extract.KindBlog:
		t.blogs++
	case f.Kind.IsOnGitHub():
		t.onGitHub++
	}
	if f.Drift != "" {
		if t.drift == nil {
			t.drift = map[verdict.Drift]int{}
		}
		t.drift[f.Drift]++
	}
}

func (r *Report) totals() *totals {
	var t totals
	for i := range r.Findings {
		t.add(&r.Findings[i])
	}
	return &t
}

func (r *Report) counts() map[verdict.Status]int {
	counts := map[verdict.Status]int{}
	for i, count := range r.totals().statuses {
		counts[byUrgency[i]] = count
	}
	return counts
}

// scope says how much was looked at and how much was not, for a heading.
func (r *Report) scope() string { return r.linksInFiles(len(r.Findings)) + r.passedOver() }

// linksInFiles gives, for example, "22 links in 5 files".
func (r *Report) linksInFiles(links int) string {
	return plural(links, "link") + textIf(r.Files > 0, " in "+plural(r.Files, "file"))
}

func (r *Report) passedOver() string {
	return textIf(r.PassedOver > 0, "; "+plural(r.PassedOver, "data file")+" passed over")
}

// summary counts every status, and drift if any link was compared. decorate may colour each status's count.
func (r *Report) summary(t *totals, decorate func(status verdict.Status, text string) string) string {
	parts := make([]string, len(byUrgency))
	for i, status := range byUrgency {
		parts[i] = fmt.Sprintf("%d %s", t.statuses[i], status)
		if t.statuses[i] > 0 && decorate != nil {
			parts[i] = decorate(status, parts[i])
		}
	}
	summary := r.linksInFiles(t.links) + ": " + strings.Join(parts, ", ")
	if t.known > 0 {
		summary += fmt.Sprintf(" (%d known from the baseline)", t.known)
	}
	if len(t.drift) > 0 {
		summary += fmt.Sprintf("; drift: %d shifted, %d changed, %d removed", t.drift[verdict.Shifted],
			t.drift[verdict.Changed], t.drift[verdict.Removed])
	}
	return summary + r.passedOver()
}

// kinds says where the links lead.
func (t *totals) kinds() string {
	return fmt.Sprintf("%d GitHub, %d gist, %d blog and %d other links", t.onGitHub,
		t.gists, t.blogs, t.links-t.onGitHub-t.gists-t.blogs)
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
		if f := &r.Findings[i]; r.Fails(f) || needsAttention(&f.Verdict) {
			found = append(found, f)
		}
	}
	tier := func(f *check.Finding) int {
		switch {
		case r.Fails(f):
			return 0
		case !f.Known:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(found, func(a, b *check.Finding) int {
		return cmp.Or(tier(a)-tier(b), urgency(a.Status)-urgency(b.Status))
	})
	return found
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
