package data

import (
	"bytes"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/linkvet/linkvet/extract/internal/prose"
	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/textio"
)

// MaxTitleRows is how many rows may stand above a header.
const MaxTitleRows = 10

// ReadCSV reads a record from each row below the header.
func ReadCSV(text *textio.Reader, opts *Options) error { return readTable(splitterFor(text), opts) }

// ReadTSV is ReadCSV for tabs, unless there are none and the header has another delimiter.
func ReadTSV(text *textio.Reader, opts *Options) error {
	rows := splitterFor(text)
	first, _, _ := bytes.Cut(text.Head(), []byte("\n"))
	isCSVHeader := bytes.ContainsAny(first, ",;") && !isSentence(first) && !holdsLink(first)
	if !isCSVHeader || bytes.IndexByte(text.Head(), '\t') >= 0 {
		rows.delimiter = '\t'
		rows.isTSV = true
	}
	return readTable(rows, opts)
}

// ReadCells passes the cells of each row of a CSV to use, in a slice that it reuses.
func ReadCells(text *textio.Reader, use func(line int, cells []string) error) error {
	rows := splitterFor(text)
	var cells []string
	return rows.eachRow(func(_ []byte, line int) error {
		cells = rows.appendTexts(cells[:0])
		return use(line, cells)
	})
}

// A table hands the cells of delimited text to a recorder, under the names in its header.
type table struct {
	*recorder
	rowSplitter

	rows      int // that are not blank
	titleRows int // that stand above the header
	header    []*field
	// isSure means that the header has a field that the user named.
	isSure  bool
	tooWide warningCounter
}

func readTable(rows rowSplitter, opts *Options) error {
	t := table{recorder: newRecorder(opts, rows.in.Locate), rowSplitter: rows, titleRows: countTitleRows(rows)}
	err := t.eachRow(t.row)
	t.warn(t.tooWide)
	return t.finish(err)
}

func (t *table) row(row []byte, line int) error {
	t.rows++
	if !t.isSure && t.rows <= MaxTitleRows+1 && t.takeHeader(row) {
		return nil
	}
	if t.isSure && len(t.cells) > len(t.header) && len(bytes.Trim(row[t.cells[len(t.header)].Start:], padding+`"`)) > 0 {
		t.tooWide.add("the row on line %d has more cells than the header, so its fields may be mixed up", line)
	}
	t.startRecord()
	for i, c := range t.cells {
		if i < len(t.header) {
			t.take(t.header[i], t.valueOf(c))
		} else {
			t.take(t.fieldOf(i, ""), t.valueOf(c))
		}
	}
	return t.endRecord()
}

// takeHeader reports whether the row is the header, which is the first row
// that has a named field, or else the first below any title unless that holds a link.
func (t *table) takeHeader(row []byte) bool {
	names := t.appendTexts(nil)
	mayBeHeader := t.rows == t.titleRows+1 && !bytes.Contains(row, []byte("://"))
	for i := range names {
		names[i] = strings.TrimSpace(names[i])
		t.isSure = t.isSure || slices.ContainsFunc(t.Fields.given, t.Fields.means(names[i]))
		mayBeHeader = mayBeHeader && !holdsLink([]byte(names[i]))
	}
	if !t.isSure && !mayBeHeader {
		return false
	}
	t.header = nil
	t.number = 0
	for i, name := range names {
		t.header = append(t.header, t.fieldOf(i, name))
	}
	return true
}

// fieldOf gives a column that has no name one such as "column2".
func (t *table) fieldOf(column int, name string) *field {
	if name == "" {
		name = "column" + strconv.Itoa(column+1)
	}
	return t.fieldNamed([]byte(name))
}

// A rowShape is what tells a header from a title.
type rowShape struct {
	cells, filled int
	mayBeHeader   bool
}

// countTitleRows returns how many rows stand above a table's header, such as a title or Excel's "sep=;".
// They have fewer cells than the table is wide, or are mostly padding.
func countTitleRows(rows rowSplitter) int {
	rows.in = new(textio.ReaderOf(rows.in.Head(), textio.Position{}))
	var shapes []rowShape
	width := 0                                       // the most cells that two rows have
	_ = rows.eachRow(func(row []byte, _ int) error { // The head may well end within a quote.
		hasSentence := rows.delimiter == ',' && isSentence(row)
		filled := slices.DeleteFunc(rows.appendTexts(nil), func(text string) bool { return strings.Trim(text, `" `) == "" })
		if slices.ContainsFunc(shapes, func(other rowShape) bool { return other.cells == len(rows.cells) }) {
			width = max(width, len(rows.cells))
		}
		shapes = append(shapes, rowShape{len(rows.cells), len(filled), !hasSentence && !holdsLink(row)})
		if len(shapes) > MaxTitleRows+2 {
			return io.EOF
		}
		return nil
	})
	first := slices.IndexFunc(shapes, func(shape rowShape) bool { return shape.cells >= width && 2*shape.filled > width })
	if first < 0 || first > MaxTitleRows || !shapes[first].mayBeHeader {
		return 0
	}
	return first
}

// isSentence tells the only cell of a row from a header such as "url,note".
func isSentence(row []byte) bool { return bytes.Contains(row, []byte(", ")) }

func holdsLink(text []byte) bool {
	s := scan.Scanner{Text: text}
	prose.ScanValue(&s)
	return len(s.Hits) > 0
}
