package report

import (
	"bufio"
	"fmt"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

// statusCounts are in the order of byUrgency.
type statusCounts [len(byUrgency)]int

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

// A summary counts the findings of a report.
type summary struct {
	report                 *Report
	links, known, newLinks int
	statuses               statusCounts
	drift                  map[verdict.Drift]int
	onGitHub, gists, blogs int
	// targets has the urgency of each, by a hash of its name, which is far smaller.
	targets map[uint64]uint8
	seed    maphash.Seed
}

func newSummary(r *Report) *summary {
	return &summary{report: r, drift: map[verdict.Drift]int{}, targets: map[uint64]uint8{}, seed: maphash.MakeSeed()}
}

func (s *summary) add(f *check.Finding, r *row) {
	s.links++
	s.statuses[urgency(f.Status)]++
	if f.Known {
		s.known++
	} else if s.report.isNew(f) {
		s.newLinks++
	}
	switch {
	case f.Kind == extract.KindGist:
		s.gists++
	case f.Kind == extract.KindBlog:
		s.blogs++
	case f.Kind.IsOnGitHub():
		s.onGitHub++
	}
	if f.Drift != "" {
		s.drift[f.Drift]++
	}
	target := maphash.String(s.seed, r.target())
	rank := uint8(urgency(f.Status)) //nolint:gosec // There are seven.
	if earlier, seen := s.targets[target]; !seen || rank < earlier {
		s.targets[target] = rank
	}
}

// line counts every status, and drift if any link was compared. decorate may colour each status's count.
func (s *summary) line(decorate func(status verdict.Status, text string) string) string {
	parts := make([]string, len(byUrgency))
	for i, status := range byUrgency {
		parts[i] = fmt.Sprintf("%d %s", s.statuses[i], status)
		if s.statuses[i] > 0 && decorate != nil {
			parts[i] = decorate(status, parts[i])
		}
	}
	line := s.report.linksInFiles(s.links) + ": " + strings.Join(parts, ", ")
	if s.known > 0 {
		line += fmt.Sprintf("; %d new, %d known", s.newLinks, s.known)
	}
	if len(s.drift) > 0 {
		line += fmt.Sprintf("; drift: %d shifted, %d changed, %d removed",
			s.drift[verdict.Shifted], s.drift[verdict.Changed], s.drift[verdict.Removed])
	}
	return line + s.distinct()
}

// distinct counts each target once, however many links lead to it.
func (s *summary) distinct() string {
	var counts statusCounts
	for _, rank := range s.targets {
		counts[rank]++
	}
	var parts []string
	for i, status := range byUrgency {
		if counts[i] > 0 && status.NeedsAttention() {
			parts = append(parts, fmt.Sprintf("%d %s", counts[i], status))
		}
	}
	return textIf(s.links > 0,
		"; "+plural(len(s.targets), "distinct target")+textIf(parts != nil, " ("+strings.Join(parts, ", ")+")"))
}

// kinds says where the links lead.
func (s *summary) kinds() string {
	return fmt.Sprintf("%d GitHub, %d gist, %d blog and %d other links",
		s.onGitHub, s.gists, s.blogs, s.links-s.onGitHub-s.gists-s.blogs)
}

// linksInFiles gives, for example, "22 links in 5 files".
func (r *Report) linksInFiles(links int) string {
	return plural(links, "link") + textIf(r.Files > 0, " in "+plural(r.Files, "file"))
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// A digest is what the text, Markdown and GitHub formats keep of a run: its counts, and what there is to do.
type digest struct {
	out *bufio.Writer
	*summary
	work worklist
}

func newDigest(out *bufio.Writer, r *Report, format func(*item) string) digest {
	return digest{out: out, summary: newSummary(r), work: worklist{format: format, byCause: map[cause]*item{}}}
}

func (d *digest) add(f *check.Finding) error { //nolint:unparam // Encoders get this method by embedding.
	r := d.report.rowOf(f)
	d.summary.add(f, &r)
	if d.report.isListed(f) {
		d.work.add(&r, d.report.Fails(f))
	}
	return nil
}
