package data

import (
	"bytes"
	"fmt"

	"github.com/linkvet/linkvet/extract/internal/input"
	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/ascii"
)

// A rowSplitter finds the cells of delimited text. It follows quotes by hand
// because encoding/csv gives no byte ranges.
type rowSplitter struct {
	in        *window
	delimiter byte
	rowEnd    byte
	// isTSV allows for quotes that are only text, and for backslash escapes.
	isTSV bool

	cells []cell
	// isOpen means that the last cell's quote is never closed.
	isOpen bool
}

// A cell is a range of the window's rest. A quoted one runs on to its delimiter, as spreadsheets let it.
type cell struct {
	scan.Span
	// closing is the offset of the closing quote, or 0 if the cell has no quotes.
	closing int
}

// maxColumns is past any spreadsheet's limit. The rest of a longer row is its last cell.
const maxColumns = 1 << 16

// eachRow splits every row that is not blank, and passes it to use until that fails.
func (s *rowSplitter) eachRow(use func(row []byte, line int) error) error {
	for s.in.has(0) {
		size := s.split()
		row := s.in.rest()[:size]
		line := s.in.locate(0).Line
		if s.in.isOverLimit() {
			return fmt.Errorf("the row on line %d is %w: a quote may be left open", line, s.in.err)
		}
		if s.isOpen {
			line += bytes.Count(row[:s.cells[len(s.cells)-1].Start], []byte{'\n'})
		}
		if !isBlankRow(row) {
			if err := use(row, line); err != nil {
				return err
			}
		}
		if s.isOpen && s.in.failure() == nil {
			return fmt.Errorf("malformed CSV: the quote opened on line %d is never closed", line)
		}
		s.in.consume(size)
	}
	return s.in.failure()
}

// split finds the cells of the next row, and returns its size.
func (s *rowSplitter) split() int {
	s.cells = s.cells[:0]
	lineEnd := -1
	for offset := 0; ; {
		next := cell{Span: scan.Between(offset, offset)}
		if open, closing, isQuoted := s.quotes(offset); isQuoted {
			next.Start = open + 1
			next.closing = closing
			offset = closing
		}
		if lineEnd < offset {
			lineEnd, _ = s.in.index(offset, s.rowEnd)
		}
		n := bytes.IndexByte(s.in.rest()[offset:lineEnd], s.delimiter)
		if n < 0 || len(s.cells) == maxColumns {
			next.End = lineEnd
			s.cells = append(s.cells, next)
			return min(lineEnd+1, len(s.in.rest()))
		}
		next.End = offset + n
		offset = offset + n + 1
		s.cells = append(s.cells, next)
	}
}

// quotes finds the quotes of the cell that starts at offset, if it has any.
func (s *rowSplitter) quotes(offset int) (open, closing int, isQuoted bool) {
	for !s.isTSV && s.in.has(offset) && s.in.rest()[offset] == ' ' {
		offset++
	}
	if !s.in.has(offset) || s.in.rest()[offset] != '"' {
		return 0, 0, false
	}
	// In TSV a quote is often unpaired, so it counts only if another soon ends a cell.
	const maxTSVCellBytes = 1 << 20
	limit := input.MaxPieceBytes + 1
	if s.isTSV {
		limit = offset + maxTSVCellBytes
	}
	closing, isClosed := s.loneQuote(offset+1, limit)
	if s.isTSV {
		endsCell := !s.in.has(closing+1) || ascii.IsOneOf(s.in.rest()[closing+1], "\t\r\n")
		return offset, closing, isClosed && endsCell
	}
	s.isOpen = !isClosed
	return offset, closing, true
}

// loneQuote returns the offset of the first quote from an offset on that is not
// doubled. It gives up once it has passed limit.
func (s *rowSplitter) loneQuote(offset, limit int) (int, bool) {
	for s.in.has(offset) && offset <= limit {
		n := bytes.IndexByte(s.in.rest()[offset:], '"')
		switch {
		case n < 0:
			offset = len(s.in.rest())
		case s.in.has(offset+n+1) && s.in.rest()[offset+n+1] == '"':
			offset += n + len(`""`)
		default:
			return offset + n, offset+n <= limit
		}
	}
	return len(s.in.rest()), false
}

// decode puts a cell's text in v.
func (s *rowSplitter) decode(c cell, v *value) {
	source := s.in.rest()
	switch {
	case c.closing > 0:
		if len(bytes.TrimSpace(source[c.closing:c.End])) <= len(`"`) {
			c.End = c.closing
		}
		v.set(source, c.Span, doubledQuotes)
	case s.isTSV:
		v.set(source, c.Span, tsvEscapes)
	default:
		v.set(source, c.Span, nil)
	}
}

// rowEndOf returns the byte that ends a table's rows. Excel for Mac ends them
// with CR, even where a cell has LF.
func rowEndOf(head []byte) byte {
	// A stray CR in a file of LFs is told by the LFs that stand outside quotes.
	returns, feeds := 0, 0
	for i, part := range bytes.Split(head, []byte(`"`)) {
		if isQuoted := i%2 == 1; !isQuoted {
			returns += bytes.Count(part, []byte("\r"))
			feeds += bytes.Count(part, []byte("\n"))
		}
	}
	if returns > 0 && feeds == 0 && bytes.IndexByte(head, '\n') >= 0 { // With no LF at all, the input has them changed.
		return '\r'
	}
	return '\n'
}

// delimiterOf returns the delimiter that most of a table's first lines have
// outside quotes. In much of the world, spreadsheets save "CSV" with semicolons.
func delimiterOf(head []byte) byte {
	const candidates = ",;\t"
	var lines [len(candidates)]int
	var seen [len(candidates)]bool
	inQuotes := false
	for _, c := range head[:min(len(head), 8<<10)] {
		if c == '"' {
			inQuotes = !inQuotes
		} else if i := bytes.IndexByte([]byte(candidates), c); !inQuotes && i >= 0 && !seen[i] {
			seen[i] = true
			lines[i]++
		} else if !inQuotes && (c == '\n' || c == '\r') {
			clear(seen[:])
		}
	}
	best := 0
	for i, count := range lines {
		if count > lines[best] {
			best = i
		}
	}
	return candidates[best]
}
