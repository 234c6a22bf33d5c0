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
	report *report.Report
	listed []*listedEntry
	byLink map[fileAndAddress][]*listedEntry
	// byNumber goes by the last part of an address. A bare reference has only that, in a run that lacks its repository.
	byNumber map[fileAndAddress][]*listedEntry
	// masked has the entries with a masked parameter, by what precedes their query.
	masked map[fileAndAddress][]*listedEntry
	// accepted is nil unless the baseline is to be updated.
	accepted entrySet
	// variantNumbers numbers the run's addresses that differ only in a secret with no digest, in the order in which they came.
	variantNumbers map[baselineEntry]map[string]int
}

// A fileAndAddress identifies a link, whatever its line.
type fileAndAddress struct{ file, address string }

func (e baselineEntry) link() fileAndAddress { return fileAndAddress{e.File, e.Address} }

// A listedEntry is an entry of the baseline, with what the run has shown of its link.
type listedEntry struct {
	baselineEntry
	// isNeeded means that the link was found as the entry says, or that it may be.
	wasSeen, wasChecked, isNeeded bool
}

// newComparison starts a comparison with the run that r describes; r.Findings is ignored.
// With accept, the run's own findings count as known too, and [comparison.update] records them.
func newComparison(baseline entrySet, r *report.Report, accept bool) *comparison {
	type index = map[fileAndAddress][]*listedEntry
	c := &comparison{
		report: r, byLink: index{}, byNumber: index{}, masked: index{}, variantNumbers: map[baselineEntry]map[string]int{},
	}
	if accept {
		c.accepted = entrySet{}
	}
	for _, entry := range baseline.sorted() {
		e := &listedEntry{baselineEntry: entry}
		addTo := func(to index, address string) {
			key := fileAndAddress{e.File, address}
			to[key] = append(to[key], e)
		}
		c.listed = append(c.listed, e)
		addTo(c.byLink, e.Address)
		addTo(c.byNumber, path.Base(e.Address))
		if page, query := address.CutPath(e.Address); strings.Contains(query, sanitize.Placeholder) {
			addTo(c.masked, page)
		}
	}
	return c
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

// asListed spells an address as the baseline does, whose release may have masked a value that is shown today.
func (c *comparison) asListed(e baselineEntry) baselineEntry {
	page, _ := address.CutPath(e.Address)
	masked := c.masked[fileAndAddress{e.File, page}]
	if len(masked) > 0 && c.byLink[e.link()] == nil {
		if i := slices.IndexFunc(masked, func(m *listedEntry) bool { return sanitize.Covers(m.Address, e.Address) }); i >= 0 {
			e.Address = masked[i].Address
		}
	}
	return e
}

// mark takes note of a finding, and sets its Known.
func (c *comparison) mark(f *check.Finding) {
	statusEntry := c.asListed(c.entryOf(f))
	driftEntry := statusEntry
	driftEntry.Status = verdict.OK
	driftEntry.Drift = f.Drift
	if c.accepted != nil {
		recordsStatus, recordsDrift := c.report.Recordable(f)
		if recordsStatus {
			c.accepted[statusEntry] = true
		}
		if recordsDrift {
			c.accepted[driftEntry] = true
		}
	}

	for _, e := range c.byLink[statusEntry.link()] {
		e.observe(f, statusEntry.Variant)
	}
	if f.Status == verdict.Unverified {
		number := strings.TrimPrefix(strings.TrimPrefix(statusEntry.Address, "#"), "GH-")
		for _, e := range c.byNumber[fileAndAddress{statusEntry.File, number}] {
			e.wasSeen = true
		}
	}

	statusKnown := f.Status != verdict.OK && c.lists(statusEntry)
	driftKnown := f.Drift != "" && c.lists(driftEntry)
	statusFails := !statusKnown && c.report.FailsOn(report.Failure(f.Status))
	driftFails := !driftKnown && c.report.FailsOn(report.Failure(f.Drift))
	isListed := statusKnown || driftKnown
	f.Known = isListed && !statusFails && !driftFails
}

func (c *comparison) lists(found baselineEntry) bool {
	return c.accepted[found] || slices.ContainsFunc(c.byLink[found.link()], func(e *listedEntry) bool {
		return e.admits(found.Variant) && e.Status == found.Status && e.Drift == found.Drift
	})
}

// admits any variant if the entry has none. A finding from a saved report has
// none either, as its address is masked already, and so matches any entry.
func (e *listedEntry) admits(variant string) bool {
	return variant == e.Variant || variant == "" || e.Variant == ""
}

// observe passes over an occurrence that was checked and belongs to another variant of the address.
func (e *listedEntry) observe(f *check.Finding, variant string) {
	isUnverified := f.Status == verdict.Unverified
	if !isUnverified && f.Status != verdict.Skipped && !e.admits(variant) {
		return
	}
	matches := f.Status == e.Status
	isChecked := f.Status != verdict.Skipped
	if e.Drift != "" {
		matches = f.Drift == e.Drift
		isChecked = f.Drift != ""
	}
	e.wasSeen = true
	e.wasChecked = e.wasChecked || isChecked
	e.isNeeded = e.isNeeded || matches || isUnverified
}

// staleEntries returns the entries that the run proves are no longer needed: their
// link now has another definite status or drift, or is gone from its file.
//
// A link's absence proves that only if the run saw all of its file, or the file
// is gone too. wholeInputs names the inputs that it did see all of, and is
// empty after a partial run.
func (c *comparison) staleEntries(wholeInputs []string) (stale []baselineEntry) {
	whole := map[string]bool{}
	for _, name := range wholeInputs {
		whole[c.nameOf(name)] = true
	}
	for _, e := range c.listed {
		isStale := e.wasChecked && !e.isNeeded
		if !e.wasSeen && len(whole) > 0 {
			isStale = whole[e.File] || c.isDeleted(e.File)
		}
		if isStale {
			stale = append(stale, e.baselineEntry)
		}
	}
	return stale
}

func (c *comparison) isDeleted(file string) bool {
	if !paths.IsFile(file) || filepath.IsAbs(file) {
		return false
	}
	_, err := os.Lstat(filepath.Join(c.report.Root, file))
	return errors.Is(err, fs.ErrNotExist)
}

// update drops the stale entries from the baseline, and adds the findings that were accepted. It may be
// given a later state of the baseline that was compared, so that what another run has added meanwhile is kept.
func (c *comparison) update(baseline entrySet, stale []baselineEntry) {
	for _, e := range stale {
		delete(baseline, e)
	}
	for found := range c.accepted {
		isMoreExact := func(e *listedEntry) bool { return e.Variant != "" && e.withoutVariant() == found }
		if found.Variant != "" || !slices.ContainsFunc(c.byLink[found.link()], isMoreExact) {
			delete(baseline, found.withoutVariant())
			baseline[found] = true
		}
	}
}

func (c *comparison) nameOf(input string) string {
	return paths.FromRoot(c.report.Root, c.report.Dir, sanitize.Clean(input))
}
