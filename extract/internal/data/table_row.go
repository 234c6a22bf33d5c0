package data

import (
	"bytes"
	"fmt"

	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/ascii"
	"github.com/linkvet/linkvet/internal/textio"
)

// A rowSplitter finds the cells of delimited text. It follows quotes by hand
// because encoding/csv gives no byte ranges.
type rowSplitter struct {
	in        *textio.Reader
	delimiter byte
	rowEnd    byte
	// isTSV allows for quotes that are only text, and for backslash escapes.
	isTSV bool

	cells []cell
	// isOpen means that the last cell's quote is never closed.
	isOpen bool
}

// A cell is a range of the row. A quoted one runs on to its delimiter, as spreadsheets let it.
type cell struct {
	scan.Span
	// closing is the offset of the closing quote, or 0 if the cell has no quotes.
	closing int
}

// maxColumns is past any spreadsheet's limit. The rest of a longer row is its last cell.
const maxColumns = 1 << 16

// padding is all that a blank row has.
const padding = ",;\t\r\n "

// splitterFor tells the delimiter and the end of a row by what the head has outside quotes.
func splitterFor(text *textio.Reader) rowSplitter {
	var unquoted []byte
	for i, part := range bytes.Split(text.Head(), []byte(`"`)) {
		if i%2 == 0 {
			unquoted = append(unquoted, part...)
		}
	}
	s := rowSplitter{in: text, delimiter: ',', rowEnd: '\n'}
	// Excel for Mac ends rows with CR, even where a cell has LF. With no LF at all, the Reader has changed them.
	if bytes.ContainsRune(unquoted, '\r') && !bytes.ContainsRune(unquoted, '\n') && bytes.ContainsRune(text.Head(), '\n') {
		s.rowEnd = '\r'
	}
	// In much of the world, spreadsheets save "CSV" with semicolons.
	mostLines := 0
	for _, delimiter := range []byte(",;\t") {
		lines := 0
		for line := range bytes.FieldsFuncSeq(unquoted, func(r rune) bool { return r == '\r' || r == '\n' }) {
			if bytes.IndexByte(line, delimiter) >= 0 {
				lines++
			}
		}
		if lines > mostLines {
			s.delimiter = delimiter
			mostLines = lines
		}
	}
	return s
}

// eachRow splits every row that is not blank, and passes it to use until that fails.
func (s *rowSplitter) eachRow(use func(row []byte, line int) error) error {
	for s.in.Has(0) {
		size := s.split()
		row := s.in.Rest()[:size]
		line := s.in.Locate(0).Line
		if s.in.IsOverLimit() {
			return fmt.Errorf("the row on line %d is %w: a quote may be left open", line, s.in.Err())
		}
		if s.isOpen {
			line += bytes.Count(row[:s.cells[len(s.cells)-1].Start], []byte{'\n'})
		}
		if len(bytes.Trim(row, padding)) > 0 {
			if err := use(row, line); err != nil {
				return err
			}
		}
		if s.isOpen && s.in.Err() == nil {
			return fmt.Errorf("malformed CSV: the quote opened on line %d is never closed", line)
		}
		s.in.Consume(size)
	}
	return s.in.Err()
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
			lineEnd, _ = s.in.Index(offset, s.rowEnd)
		}
		n := bytes.IndexByte(s.in.Rest()[offset:lineEnd], s.delimiter)
		if n < 0 || len(s.cells) == maxColumns {
			next.End = lineEnd
			s.cells = append(s.cells, next)
			return min(lineEnd+1, len(s.in.Rest()))
		}
		next.End = offset + n
		offset = offset + n + 1
		s.cells = append(s.cells, next)
	}
}

// quotes finds the quotes of the cell that starts at offset, if it has any.
func (s *rowSplitter) quotes(offset int) (open, closing int, isQuoted bool) {
	for !s.isTSV && s.in.Has(offset) && s.in.Rest()[offset] == ' ' {
		offset++
	}
	if !s.in.Has(offset) || s.in.Rest()[offset] != '"' {
		return 0, 0, false
	}
	// In TSV a quote is often unpaired, so it counts only if another soon ends a cell.
	const maxTSVCellBytes = 1 << 20
	limit := textio.MaxPieceBytes + 1
	if s.isTSV {
		limit = offset + maxTSVCellBytes
	}
	closing, isClosed := s.loneQuote(offset+1, limit)
	if s.isTSV {
		endsCell := !s.in.Has(closing+1) || ascii.IsOneOf(s.in.Rest()[closing+1], "\t\r\n")
		return offset, closing, isClosed && endsCell
	}
	s.isOpen = !isClosed
	return offset, closing, true
}

// loneQuote returns the offset of the first quote from an offset on that is not
// doubled. It gives up once it has passed limit.
func (s *rowSplitter) loneQuote(offset, limit int) (int, bool) {
	for s.in.Has(offset) && offset <= limit {
		n := bytes.IndexByte(s.in.Rest()[offset:], '"')
		switch {
		case n < 0:
			offset = len(s.in.Rest())
		case s.in.Has(offset+n+1) && s.in.Rest()[offset+n+1] == '"':
			offset += n + len(`""`)
		default:
			return offset + n, offset+n <= limit
		}
	}
	return len(s.in.Rest()), false
}

func (s *rowSplitter) valueOf(c cell) value {
	row := s.in.Rest()
	v := value{offset: c.Start, isCut: s.in.IsCutAt(c.End)}
	if c.closing > 0 {
		v.escapes = doubledQuotes
		if len(bytes.TrimSpace(row[c.closing:c.End])) <= len(`"`) {
			c.End = c.closing
		}
	} else if s.isTSV {
		v.escapes = tsvEscapes
	}
	v.source = row[c.Start:c.End]
	return v
}

// appendTexts appends that of each cell in the row.
func (s *rowSplitter) appendTexts(texts []string) []string {
	var text []byte
	for _, c := range s.cells {
		v := s.valueOf(c)
		text = v.escapes.Append(text[:0], v.source)
		texts = append(texts, string(bytes.TrimSuffix(text, []byte("\r"))))
	}
	return texts
}
