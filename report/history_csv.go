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
	"github.com/linkvet/linkvet/internal/ghlink"
)

var errNoHeader = errors.New("not a report in JSON, nor one in CSV with the columns url and status")

// readSavedCSV also takes a report that a spreadsheet has saved again, and one that is grouped by target.
func readSavedCSV(text io.Reader, use func(r *row, links int)) (problems []string, err error) {
	var header csvHeader
	var r row
	titleRows := 0
	deadByPath := map[string]bool{}
	unchecked := uncheckedTargets{seen: map[uint64]bool{}}
	err = extract.ReadTable(text, func(line int, cells []string) error {
		if header == nil {
			header = headerOf(cells)
			if titleRows++; header == nil && titleRows > extract.MaxTitleRows {
				return errNoHeader
			}
			return nil
		}
		if err := header.read(cells, &r); err != nil {
			return fmt.Errorf("line %d: %w", line, err)
		}
		unchecked.add(&r)
		if r.File == "" && r.Kind == extract.KindLocal && r.URL != "" && isSure(r.Status) {
			if wasDead, isKnown := deadByPath[r.URL]; isKnown && wasDead != isDead(r.Status) {
				return fmt.Errorf("line %d: %s means several files, which only the column file tells apart", line, r.URL)
			}
			deadByPath[r.URL] = isDead(r.Status)
		}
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
type uncheckedTargets struct {
	tally          verdict.Tally
	wasInterrupted bool
	// seen has a hash of each address in the tally.
	seen map[uint64]bool
}

func (u *uncheckedTargets) add(r *row) {
	u.wasInterrupted = u.wasInterrupted || r.Reason == verdict.Interrupted
	hash := maphash.String(hashSeed, r.URL)
	if r.Kind == extract.KindLocal || r.Status == verdict.Skipped || u.seen[hash] {
		return
	}
	u.seen[hash] = true
	_, isOnGitHub := ghlink.Parse(r.URL)
	u.tally.Add(r.Verdict, textIf(!isOnGitHub, r.host()))
}

func (u *uncheckedTargets) problems() []string {
	switch {
	case u.wasInterrupted:
		return []string{"interrupted"}
	case !u.tally.IsTrusted():
		return []string{fmt.Sprintf("it left %d of %s unverified", u.tally.Unchecked(), plural(u.tally.Targets, "remote target"))}
	}
	return nil
}
