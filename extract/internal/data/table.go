package data

import (
	"bytes"
	"io"
	"slices"
	"strconv"

	"github.com/linkvet/linkvet/extract/internal/input"
	"github.com/linkvet/linkvet/extract/internal/prose"
	"github.com/linkvet/linkvet/extract/internal/scan"
)

// MaxTitleRows is how many rows may stand above a header.
const MaxTitleRows = 10

// ReadCSV reads a record from each row below the header.
func ReadCSV(text *input.Reader, opts *Options) error {
	return readTable(text, rowSplitter{delimiter: delimiterOf(text.Head)}, opts)
}

// isHeaderWithDelimiters tells "url,note" from the only cell of a row.
func isHeaderWithDelimiters(row []byte) bool {
	return bytes.ContainsAny(row, ",;") && !bytes.Contains(row, []byte(", ")) && !holdsLink(row)
}

// ReadTSV is ReadCSV for tabs, unless the content shows another delimiter.
func ReadTSV(text *input.Reader, opts *Options) error {
	if first, _, _ := bytes.Cut(text.Head, []byte("\n")); bytes.IndexByte(text.Head, '\t') < 0 &&
		isHeaderWithDelimiters(first) {
		return ReadCSV(text, opts)
	}
	return readTable(text, rowSplitter{delimiter: '\t', isTSV: true}, opts)
}

// A table hands the cells of delimited text to a recorder, under the names in its header.
type table struct {
	*recorder
	rowSplitter
	current value // reused from cell to cell

	rows      int // that are not blank
	titleRows int // that stand above the header
	header    [][]byte
	// isSure means that the header has a field that the user named.
	isSure   bool
	tooWide  warningCounter
	numbered []byte // the name of a column that the header lacks
}

func readTable(text *input.Reader, rows rowSplitter, opts *Options) error {
	rows.rowEnd = rowEndOf(text.Head)
	titleRows := countTitleRows(rows, text.Head)
	rows.in = newWindow(text)
	return record(opts, func(r *recorder) error {
		t := table{recorder: r, rowSplitter: rows, titleRows: titleRows, current: value{locate: rows.in.locate}}
		defer func() { r.warn(t.tooWide) }()
		return t.eachRow(func(row []byte, line int) error {
			t.row(row, line)
			if r.stopped {
				return ErrStopped
			}
			return nil
		})
	})
}

// ReadCells passes the cells of each row of a CSV to use, in a slice that it reuses.
func ReadCells(text *input.Reader, use func(line int, cells []string) error) error {
	rows := rowSplitter{in: newWindow(text), delimiter: delimiterOf(text.Head), rowEnd: rowEndOf(text.Head)}
	var decoded value
	var cells []string
	return rows.eachRow(func(_ []byte, line int) error {
		cells = cells[:0]
		for _, c := range rows.cells {
			rows.decode(c, &decoded)
			cells = append(cells, string(bytes.TrimSuffix(decoded.text, []byte("\r"))))
		}
		return use(line, cells)
	})
}

func (t *table) row(row []byte, line int) {
	t.rows++
	if !t.isSure && t.rows <= MaxTitleRows+1 && t.takeHeader(row) {
		return
	}
	if t.isSure && len(t.cells) > len(t.header) && len(bytes.Trim(row[t.cells[len(t.header)].Start:], ",;\t\r\n \"")) > 0 {
		t.tooWide.add("the row on line %d has more cells than the header, so its fields may be mixed up", line)
	}
	t.startRecord()
	for i, c := range t.cells {
		if f := t.visit(t.fieldOf(i)); f.isWanted() {
			t.decode(c, &t.current)
			t.current.isCut = c.End == len(t.in.rest()) && t.in.failure() != nil
			t.take(f, &t.current)
		}
	}
	t.endRecord()
}

// takeHeader reports whether the row is the header, which is the first row
// that has a named field, or else the first below any title unless that holds a link.
func (t *table) takeHeader(row []byte) bool {
	isFirst := t.rows == t.titleRows+1
	if !isFirst && !t.Fields.AreNamed() {
		return false
	}
	names := make([][]byte, len(t.cells))
	hasLink := bytes.Contains(row, []byte("://"))
	for i, c := range t.cells {
		t.decode(c, &t.current)
		names[i] = bytes.Clone(bytes.TrimSpace(t.current.text))
		t.isSure = t.isSure || t.isNamed(names[i])
		hasLink = hasLink || isFirst && holdsLink(names[i])
	}
	mayBeHeader := isFirst && !hasLink
	if !t.isSure && !mayBeHeader {
		return false
	}
	t.header = names
	t.number = 0
	for i := range names {
		t.visit(t.fieldOf(i))
	}
	return true
}

func isBlankRow(row []byte) bool { return len(bytes.Trim(row, ",;\t\r\n ")) == 0 }

// countTitleRows returns how many rows stand above a table's header, such as a title or Excel's "sep=;".
// They have fewer cells than the table is wide, or are mostly padding.
func countTitleRows(rows rowSplitter, head []byte) int {
	shapes := shapesOfRows(rows, head)
	rowsWith := map[int]int{}
	width := 0
	for _, shape := range shapes {
		rowsWith[shape.cells]++
		if shape.cells > width && rowsWith[shape.cells] > 1 {
			width = shape.cells
		}
	}
	for i, shape := range shapes[:min(len(shapes), MaxTitleRows+1)] {
		if shape.cells >= width && 2*shape.filled > width {
			if shape.mayBeHeader {
				return i
			}
			break
		}
	}
	return 0
}

// A rowShape is what tells a header from a title.
type rowShape struct {
	cells, filled int
	mayBeHeader   bool
}

// shapesOfRows returns those of the first rows that are not blank.
func shapesOfRows(rows rowSplitter, head []byte) (shapes []rowShape) {
	rows.in = &window{buffer: head, err: io.EOF}
	for rows.in.has(0) && len(shapes) <= MaxTitleRows+2 {
		row := rows.in.rest()[:rows.split()]
		rows.in.consume(len(row))
		if isBlankRow(row) {
			continue
		}
		// In a table of one column, a comma and a space are part of a sentence.
		isSentence := rows.delimiter == ',' && bytes.Contains(row, []byte(", "))
		shape := rowShape{cells: len(rows.cells), mayBeHeader: !isSentence && !holdsLink(row)}
		for _, c := range rows.cells {
			if len(bytes.Trim(row[c.Start:c.End], "\" \r")) > 0 {
				shape.filled++
			}
		}
		shapes = append(shapes, shape)
	}
	return shapes
}

func (t *table) isNamed(field []byte) bool {
	return slices.ContainsFunc(t.Fields.names.all(), func(given string) bool { return t.Fields.isMeantBy(given, string(field)) })
}

func holdsLink(text []byte) bool {
	s := scan.Scanner{Text: text}
	prose.ScanValue(&s)
	return len(s.Hits) > 0
}

// fieldOf returns a column's name in the header, or else one such as "column2".
func (t *table) fieldOf(column int) []byte {
	if column < len(t.header) && len(t.header[column]) > 0 {
		return t.header[column]
	}
	t.numbered = strconv.AppendInt(append(t.numbered[:0], "column"...), int64(column)+1, 10)
	return t.numbered
}
