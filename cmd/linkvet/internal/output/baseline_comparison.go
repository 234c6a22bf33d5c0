package output

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/paths"
	"github.com/linkvet/linkvet/internal/sanitize"
	"github.com/linkvet/linkvet/report"
)

// A comparison compares a run with a baseline, one finding at a time. It
// remembers only the links that the baseline lists, or is to list.
type comparison struct {
	baseline *baselineFile
	report   *report.Report
	// today has a key for each listed link, with what this run found it to be.
	today map[fileAndAddress][]outcome
	// accepted is nil unless the baseline is to be updated.
	accepted map[baselineEntry]bool
	// masked has the listed addresses with a masked parameter, by their file and what precedes their query.
	masked map[fileAndAddress][]string
	// hasVariants has the listed entries that have a variant. The keys leave the variant out.
	hasVariants map[baselineEntry]bool
	// variantNumbers numbers the run's addresses that differ only in a secret with no digest, in the order in which they came.
	variantNumbers map[baselineEntry]map[string]int
}

// A fileAndAddress identifies a link, whatever its line.
type fileAndAddress struct{ file, address string }

func (e baselineEntry) link() fileAndAddress { return fileAndAddress{e.File, e.Address} }

// An outcome is what the run found one occurrence of a link to be.
type outcome struct {
	status  verdict.Status
	drift   verdict.Drift
	variant string
}

// compare starts a comparison with the run that r describes; r.Findings is
// ignored. With accept, the run's own findings count as known too, and
// [comparison.update] records them.
func (b *baselineFile) compare(r *report.Report, accept bool) *comparison {
	c := &comparison{
		baseline: b, report: r, today: map[fileAndAddress][]outcome{}, masked: map[fileAndAddress][]string{},
		hasVariants: map[baselineEntry]bool{}, variantNumbers: map[baselineEntry]map[string]int{},
	}
	if accept {
		c.accepted = map[baselineEntry]bool{}
	}
	for _, e := range b.sorted() {
		if page, query := address.CutPath(e.Address); strings.Contains(query, sanitize.Placeholder) {
			key := fileAndAddress{e.File, page}
			c.masked[key] = append(c.masked[key], e.Address)
		}
		if e.Variant != "" {
			c.hasVariants[e.withoutVariant()] = true
		}
		c.today[e.link()] = nil
		for _, reference := range referencesTo(e) {
			c.today[reference] = nil
		}
	}
	return c
}

// referencesTo lists the bare references that may stand for an entry's address.
// In a run that lacks their repository, they go by their own text.
func referencesTo(e baselineEntry) []fileAndAddress {
	number := path.Base(e.Address)
	return []fileAndAddress{{e.File, number}, {e.File, "#" + number}, {e.File, "GH-" + number}}
}

func (c *comparison) entryOf(f *check.Finding) baselineEntry {
	e := baselineEntry{File: c.nameOf(f.File), Address: sanitize.Clean(cmp.Or(f.URL, f.Text)), Status: f.Status}
	if e.Address != f.URL && sanitize.Mask(f.URL) != f.URL {
		e.Variant = c.variantOf(e, f.URL)
	}
	return e
}

// variantOf tells apart addresses that are masked alike. A digest would give away a
// secret that can be guessed, so those addresses are only numbered.
func (c *comparison) variantOf(e baselineEntry, url string) string {
	if digest := sanitize.Digest(url); digest != "" {
		return digest
	}
	if c.variantNumbers[e] == nil {
		c.variantNumbers[e] = map[string]int{}
	}
	numbers := c.variantNumbers[e]
	numbers[url] = cmp.Or(numbers[url], len(numbers)+1)
	return strconv.Itoa(numbers[url])
}

// mark takes note of a finding, and sets its Known.
func (c *comparison) mark(f *check.Finding) {
	statusEntry := c.asListed(c.entryOf(f))
	driftEntry := statusEntry
	driftEntry.Status = verdict.OK
	driftEntry.Drift = f.Drift

	link := statusEntry.link()
	found := outcome{f.Status, f.Drift, statusEntry.Variant}
	if outcomes, listed := c.today[link]; listed && !slices.Contains(outcomes, found) {
		c.today[link] = append(outcomes, found)
	}

	if c.accepted != nil {
		recordsStatus, recordsDrift := c.report.Recordable(f)
		if recordsStatus {
			c.accepted[statusEntry] = true
		}
		if recordsDrift {
			c.accepted[driftEntry] = true
		}
	}
	statusKnown := f.Status != verdict.OK && c.lists(statusEntry)
	driftKnown := f.Drift != "" && c.lists(driftEntry)
	statusFails := !statusKnown && c.report.FailsOn(report.Failure(f.Status))
	driftFails := !driftKnown && c.report.FailsOn(report.Failure(f.Drift))
	isListed := statusKnown || driftKnown
	f.Known = isListed && !statusFails && !driftFails
}

// asListed spells an address as the baseline does, whose release may have masked a value that is shown today.
func (c *comparison) asListed(e baselineEntry) baselineEntry {
	if _, listed := c.today[e.link()]; listed {
		return e
	}
	page, _ := address.CutPath(e.Address)
	for _, masked := range c.masked[fileAndAddress{e.File, page}] {
		if sanitize.Covers(masked, e.Address) {
			e.Address = masked
			break
		}
	}
	return e
}

// lists reports whether the baseline has the entry. A finding from a saved report
// has no variant, as its address is masked already, and so matches any.
func (c *comparison) lists(e baselineEntry) bool {
	return c.baseline.entries[e] || c.baseline.entries[e.withoutVariant()] || c.hasVariants[e] || c.accepted[e]
}

// staleEntries returns the entries that the run proves are no longer needed: their
// link now has another definite status or drift, or is gone from its file.
//
// A link's absence proves that only if the run saw all of its file, or the file
// is gone too. wholeInputs names the inputs that it did see all of, and is
// empty after a partial run.
func (c *comparison) staleEntries(wholeInputs []string) []baselineEntry {
	whole := map[string]bool{}
	for _, name := range wholeInputs {
		whole[c.nameOf(name)] = true
	}
	var stale []baselineEntry
	for _, e := range c.baseline.sorted() {
		if c.isStale(e, whole) {
			stale = append(stale, e)
		}
	}
	return stale
}

func (c *comparison) isStale(e baselineEntry, wholeFiles map[string]bool) bool {
	if outcomes := c.outcomesOf(e); len(outcomes) > 0 {
		return disproves(outcomes, e)
	}
	for _, reference := range referencesTo(e) {
		if slices.ContainsFunc(c.today[reference], outcome.isUnverified) {
			return false
		}
	}
	isFullRun := len(wholeFiles) > 0
	return wholeFiles[e.File] || (isFullRun && c.isDeleted(e.File))
}

// outcomesOf leaves out the occurrences that were checked and belong to another variant of the address.
func (c *comparison) outcomesOf(e baselineEntry) []outcome {
	return slices.DeleteFunc(slices.Clone(c.today[e.link()]), func(o outcome) bool {
		isOtherVariant := o.variant != e.Variant && o.variant != "" && e.Variant != ""
		return isOtherVariant && !o.isUnverified() && o.status != verdict.Skipped
	})
}

func (o outcome) isUnverified() bool { return o.status == verdict.Unverified }

// disproves reports whether the link's occurrences were checked, and none was found to be as the entry says.
func disproves(outcomes []outcome, e baselineEntry) bool {
	anyChecked := false
	for _, o := range outcomes {
		matches := o.status == e.Status
		wasChecked := o.status != verdict.Skipped
		if e.Drift != "" {
			matches = o.drift == e.Drift
			wasChecked = o.drift != ""
		}
		if matches || o.isUnverified() {
			return false
		}
		anyChecked = anyChecked || wasChecked
	}
	return anyChecked
}

func (c *comparison) isDeleted(file string) bool {
	if !paths.IsFile(file) || filepath.IsAbs(file) {
		return false
	}
	_, err := os.Lstat(filepath.Join(c.report.Root, file))
	return errors.Is(err, fs.ErrNotExist)
}

// update drops the stale entries from b, and adds the findings that were
// accepted. b may be a later state of the baseline that was compared, so that
// what another run has added meanwhile is kept.
func (c *comparison) update(b *baselineFile, stale []baselineEntry) {
	if b.entries == nil {
		b.entries = map[baselineEntry]bool{}
	}
	for _, e := range stale {
		delete(b.entries, e)
	}
	for e := range c.accepted {
		if !c.hasVariants[e] {
			delete(b.entries, e.withoutVariant())
			b.entries[e] = true
		}
	}
}

func (c *comparison) nameOf(input string) string {
	return paths.FromRoot(c.report.Root, c.report.Dir, sanitize.Clean(input))
}
