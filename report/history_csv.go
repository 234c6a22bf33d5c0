package report

import (
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/address"
)

// maxTitleRows is how many rows someone may have put above the header.
const maxTitleRows = 10

var errNoHeader = errors.New("not a report in JSON, nor one in CSV with the columns url and status")

// readSavedCSV also takes a report that a spreadsheet has saved again, and one that is grouped by target.
func readSavedCSV(text io.Reader, use func(r *row, links int)) (problems []string, err error) {
	var header csvHeader
	var r row
	titleRows := 0
	unchecked := uncheckedTargets{seed: maphash.MakeSeed(), causes: map[uint64]uncheckedCause{}}
	err = extract.ReadTable(text, func(line int, cells []string) error {
		if header == nil {
			header = headerOf(cells)
			if titleRows++; header == nil && titleRows > maxTitleRows {
				return errNoHeader
			}
			return nil
		}
		if err := header.read(cells, &r); err != nil {
			return fmt.Errorf("line %d: %w", line, err)
		}
		unchecked.add(&r)
		links, _ := strconv.Atoi(header.cell(cells, "links")) // Only a grouped table has them.
		use(&r, max(links, 1))
		return nil
	})
	if header == nil && err == nil {
		err = errNoHeader
	}
	return unchecked.problems(), err
}

// A csvHeader has the index of each column.
type csvHeader map[Column]int

// headerOf returns nil if the cells are not the header of a report.
func headerOf(cells []string) csvHeader {
	header := csvHeader{}
	for i, cell := range slices.Backward(cells) {
		header[Column(strings.ToLower(strings.TrimSpace(cell)))] = i
	}
	_, hasURL := header["url"]
	_, hasStatus := header["status"]
	if !hasURL || !hasStatus {
		return nil
	}
	return header
}

// cell allows for a short row: a spreadsheet may leave off the empty cells at the end.
func (h csvHeader) cell(cells []string, column Column) string {
	if i, ok := h[column]; ok && i < len(cells) {
		return withoutFormulaGuard(cells[i])
	}
	return ""
}

func (h csvHeader) read(cells []string, r *row) error {
	// Another encoding loses the characters that it lacks, so the addresses would no longer match.
	if slices.ContainsFunc(cells, func(cell string) bool { return !utf8.ValidString(cell) }) {
		return errors.New(`the text is not UTF-8: use the report as linkvet wrote it, or save it as "CSV UTF-8"`)
	}
	r.File = h.cell(cells, "file")
	r.Line, _ = strconv.Atoi(h.cell(cells, "line")) // Without a line, the file alone is named.
	r.Record = h.cell(cells, "record")
	r.Text = h.cell(cells, "text")
	r.URL = h.cell(cells, "url")
	r.Reason = verdict.Reason(h.cell(cells, "reason"))
	r.Drift = verdict.Drift(h.cell(cells, "drift"))
	r.Kind = extract.KindLocal
	if address.IsHTTP(r.URL) {
		r.Kind = extract.KindWeb
	}
	return r.Status.UnmarshalText([]byte(h.cell(cells, "status")))
}

// uncheckedTargets tells from a CSV's rows whether its run could be trusted, since only JSON states that.
// It follows the rule of the run itself as far as the rows allow.
type uncheckedTargets struct {
	wasInterrupted bool
	// causes has every remote target that the run was to check, by a hash of its address.
	causes map[uint64]uncheckedCause
	seed   maphash.Seed
}

type uncheckedCause uint8

const (
	wasChecked uncheckedCause = iota
	// sharedOutage is a failure of the network or of GitHub, on which every run depends.
	sharedOutage
	siteOutage
)

func (u *uncheckedTargets) add(r *row) {
	u.wasInterrupted = u.wasInterrupted || r.Reason == verdict.Interrupted
	if r.Kind == extract.KindLocal || r.Status == verdict.Skipped {
		return
	}
	cause := wasChecked
	isTransient := isUnreachable(r.Reason) || r.Reason == verdict.RateLimited
	switch {
	case r.Reason == verdict.NoNetwork, isTransient && r.host() == "github.com":
		cause = sharedOutage
	case r.Status == verdict.Unverified && !isAboutAnchor(r.Reason):
		cause = siteOutage
	}
	u.causes[maphash.String(u.seed, r.URL)] = cause
}

func (u *uncheckedTargets) problems() []string {
	if u.wasInterrupted {
		return []string{"interrupted"}
	}
	var counts [siteOutage + 1]int
	for _, cause := range u.causes {
		counts[cause]++
	}
	all := len(u.causes)
	shared := counts[sharedOutage]
	unverified := all - counts[wasChecked]
	const few, many = 10, 20
	switch {
	case 2*shared > all, shared > many && 10*shared > all:
		return []string{fmt.Sprintf("the network or GitHub did not work for %d of %s", shared, plural(all, "remote target"))}
	case unverified > few && 2*unverified > all:
		return []string{fmt.Sprintf("%d of %s are unverified", unverified, plural(all, "remote target"))}
	}
	return nil
}
