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
	out   *bufio.Writer
	csv   *csv.Writer
	cells []string
}

// newTable writes the header. The CSV writer adopts out's buffer, and so needs no Flush of its own.
func newTable(out *bufio.Writer, columns []Column) (*table, error) {
	t := &table{out: out, csv: csv.NewWriter(out)}
	for _, name := range columns {
		t.addCell(string(name.heading()))
	}
	return t, t.endRow()
}

func (t *table) addCell(cell string) {
	if looksLikeFormula(cell) {
		cell = "'" + cell
	}
	if len(cell) > 1 {
		cell = sanitize.WithoutCommands(cell, len(t.cells) == 0)
	}
	t.cells = append(t.cells, cell)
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

func (t *table) addCells(r *row, columns []columnSpec) {
	for _, column := range columns {
		t.addCell(column.cell(r))
	}
}

func (t *table) endRow() error {
	if len(t.cells) == 1 && t.cells[0] == "" {
		t.out.WriteString(`""`) // Readers skip a blank line.
	}
	err := t.csv.Write(t.cells)
	t.cells = t.cells[:0]
	return err
}

// A rowTable has a row for each link.
type rowTable struct {
	*table
	columns []columnSpec
	row     row // kept here, so that each link need not allocate one
}

func newRowTable(out *bufio.Writer, names []Column) (*rowTable, error) {
	columns, err := specsOf(names)
	if err != nil {
		return nil, err
	}
	t, err := newTable(out, names)
	return &rowTable{table: t, columns: columns}, err
}

func (t *rowTable) addRow(r row) error {
	t.row = r
	t.addCells(&t.row, t.columns)
	return t.endRow()
}

func (t *rowTable) add(f *check.Finding) error { return t.addRow(rowOf(f)) }
func (t *rowTable) finish([]string) error      { return nil }

func newCSVEncoder(out *bufio.Writer, r *Report) (encoder, error) {
	switch {
	case r.GroupBy != "":
		return newGroupTable(out, r)
	case len(r.Columns) > 0:
		return newRowTable(out, r.Columns)
	}
	return newRowTable(out, DefaultColumns())
}
