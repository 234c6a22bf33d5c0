package report

import (
	"bufio"
	"encoding/csv"
	"strings"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/internal/sanitize"
)

// A table writes CSV that neither a spreadsheet nor a CI runner will obey.
type table struct {
	out *bufio.Writer
	csv *csv.Writer
}

// newTable writes the header. The CSV writer adopts out's buffer, and so needs no Flush of its own.
func newTable(out *bufio.Writer, columns []Column) table {
	t := table{out, csv.NewWriter(out)}
	var header []string
	for _, column := range columns {
		header = append(header, string(column.heading()))
	}
	t.writeRow(header)
	return t
}

// writeRow changes the cells.
func (t table) writeRow(cells []string) {
	for i, cell := range cells {
		if looksLikeFormula(cell) {
			cell = "'" + cell
		}
		if len(cell) > 1 {
			cells[i] = sanitize.WithoutCommands(cell, i == 0)
		}
	}
	if len(cells) == 1 && cells[0] == "" {
		t.out.WriteString(`""`) // Readers skip a blank line.
	}
	_ = t.csv.Write(cells) // The buffer keeps the error.
}

func looksLikeFormula(cell string) bool {
	return cell != "" && strings.IndexByte("=+-@\t\r", cell[0]) >= 0
}

func withoutFormulaGuard(cell string) string {
	if rest, isGuarded := strings.CutPrefix(cell, "'"); isGuarded && looksLikeFormula(rest) {
		return rest
	}
	return cell
}

func newCSVEncoder(w *Writer) encoder {
	if w.report.GroupBy != "" {
		return newGroupEncoder(w)
	}
	return newRowEncoder(w, DefaultColumns())
}

// newRowEncoder writes a row for each link, with these columns unless the report names others.
func newRowEncoder(w *Writer, columns []Column) encoder {
	if len(w.report.Columns) > 0 {
		columns = w.report.Columns
	}
	t := newTable(w.out, columns)
	appendCells := cellAppender(columns)
	cells := make([]string, 0, len(columns))
	return encoder{add: func(f *check.Finding) { t.writeRow(appendCells(cells, w.rowOf(f))) }}
}
