package data

import (
	"bytes"
	"fmt"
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
	return readTable(rowSplitter{
		delimiter: DelimiterOf(text.Head), rowEnd: rowEndOf(text.Head), in: newWindow(text),
	}, opts)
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
	return readTable(rowSplitter{delimiter: '\t', isTSV: true, rowEnd: rowEndOf(text.Head), in: newWindow(text)}, opts)
}

// A table hands the cells of delimited text to a recorder, under the names in its header.
type table struct {
	*recorder
	rowSplitter
	current value // reused from cell to cell

	rows   int // that are not blank
	header [][]byte
	// isSure means that the header has a field that the user named.
	isSure   bool
	tooWide  trouble
	numbered []byte // the name of a column that the header lacks
}

func readTable(rows rowSplitter, opts *Options) error {
	return record(opts, func(r *recorder) error {
		t := table{recorder: r, rowSplitter: rows, current: value{locate: rows.in.locate}}
		defer func() { r.tell(t.tooWide) }()
		for !r.stopped && t.in.has(0) {
			size := t.split()
			if t.in.isOverLimit() {
				return fmt.Errorf("the row on line %d is %w: a quote may be left open", t.in.locate(0).Line, t.in.err)
			}
			line := t.in.locate(0).Line
			if t.isOpen {
				line += bytes.Count(t.in.rest()[:t.cells[len(t.cells)-1].Start], []byte{'\n'})
			}
			t.row(t.in.rest()[:size], line)
			if t.isOpen && t.in.failure() == nil {
				return fmt.Errorf("malformed CSV: the quote opened on line %d is never closed", line)
			}
			t.in.consume(size)
		}
		return t.in.failure()
	})
}

func (t *table) row(row []byte, line int) {
	if len(bytes.Trim(row, ",;\t\r\n ")) == 0 {
		return
	}
	t.rows++
	if !t.isSure && t.rows <= MaxTitleRows && t.takeHeader(row) {
		return
	}
	if t.isSure && len(t.cells) > len(t.header) && len(bytes.Trim(row[t.cells[len(t.header)].Start:], ",;\t\r\n \"")) > 0 {
		t.tooWide.add("the row on line %d has more cells than the header, so its fields may be mixed up", line)
	}
	if t.number == 0 {
		t.layout = t.Fields.layoutFor(t.sampleRow())
	}
	t.startRecord()
	for i, c := range t.cells {
		if field := t.fieldOf(i); t.wants(field) {
			t.decode(c, &t.current)
			t.current.isCut = c.End == len(t.in.rest()) && t.in.failure() != nil
			t.take(field, &t.current)
		}
	}
	t.endRecord()
}

// takeHeader reports whether the row is the header, which is the first row
// that has a named field, or else the first below any title unless that holds a link.
func (t *table) takeHeader(row []byte) bool {
	isFirst := t.rows == 1 || t.isBelowTitle(row)
	if !isFirst && !t.Fields.AreNamed() {
		return false
	}
	names, hasLink := make([][]byte, len(t.cells)), bytes.Contains(row, []byte("://"))
	for i, c := range t.cells {
		t.decode(c, &t.current)
		names[i] = bytes.Clone(bytes.TrimSpace(t.current.text))
		t.isSure = t.isSure || t.isNamed(names[i])
		hasLink = hasLink || isFirst && holdsLink(names[i])
	}
	if !t.isSure && (!isFirst || hasLink) {
		return false
	}
	t.header, t.number = names, 0
	t.layout = t.Fields.layoutFor(t.sampleRow())
	for i := range names {
		t.wants(t.fieldOf(i))
	}
	return true
}

// isBelowTitle reports whether a row of several cells follows what had only one, such as a title or Excel's "sep=;".
// A comma and a space are a sentence in a table of one column.
func (t *table) isBelowTitle(row []byte) bool {
	hasOneName := len(t.header) > 0 && !slices.ContainsFunc(t.header[1:], func(name []byte) bool { return len(name) > 0 })
	return t.number == 0 && hasOneName && len(t.cells) > 1 && !bytes.Contains(row, []byte(", "))
}

func (t *table) isNamed(field []byte) bool {
	return slices.ContainsFunc(t.Fields.names.all(), func(given string) bool { return t.isMeantBy(given, field) })
}

func (t *table) sampleRow() (s sample) {
	for i, c := range t.cells {
		t.decode(c, &t.current)
		s.add(t.fieldOf(i), t.current.text)
	}
	return s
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
