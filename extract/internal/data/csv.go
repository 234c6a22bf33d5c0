// Package data finds the links in data files: JSON, JSON Lines, CSV, TSV and notebooks.
package data

import (
	"bytes"
	"fmt"

	"github.com/linkvet/linkvet/extract/internal/prose"
	"github.com/linkvet/linkvet/extract/internal/scan"
)

// Table scans delimited values, each cell as plain text of its own.
// It follows quotes by hand because encoding/csv gives no byte ranges. Doubled
// quotes need no decoding: a quote ends a link anyway.
type Table struct {
	delimiter byte
	// quoted tables may have cells in quotes, which hold delimiters and line breaks.
	quoted bool

	cell prose.Plain
	line int
	// openedOn is the line where the cell still in quotes began, or 0.
	openedOn int
}

// NewCSV returns a Table for the file that starts with head.
func NewCSV(head []byte) *Table { return &Table{delimiter: DelimiterOf(head), quoted: true} }

// NewTSV returns a Table that follows no quotes.
// Quotes in tab-separated files are often unpaired, and no link holds a tab.
func NewTSV() *Table { return &Table{delimiter: '\t'} }

// DelimiterOf returns the delimiter that most of the first lines have outside
// quotes. In much of the world, spreadsheets save "CSV" with semicolons.
func DelimiterOf(head []byte) byte {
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

// ScanLine takes the next line.
func (t *Table) ScanLine(s *scan.Scanner) {
	t.line++
	for i := 0; i < len(s.Text); i++ {
		if t.openedOn == 0 {
			t.cell = prose.Plain{}
			if first := s.Skip(i, len(s.Text), func(c byte) bool { return c == ' ' }); t.quoted && s.HasAt(first, `"`) {
				t.openedOn, i = t.line, first+1
			}
		}
		if t.openedOn != 0 {
			end := closingQuote(s.Text, i)
			value := s.Trimmed(scan.Between(i, end))
			if t.openedOn != t.line || end == len(s.Text) {
				value = scan.Span{}
			}
			t.cell.ScanField(s, scan.Between(i, end), value)
			if end == len(s.Text) {
				return
			}
			t.openedOn, i = 0, end+1
		}
		end := len(s.Text)
		if n := bytes.IndexByte(s.Text[i:], t.delimiter); n >= 0 {
			end = i + n
		}
		t.cell.ScanField(s, scan.Between(i, end), s.Trimmed(scan.Between(i, end)))
		i = end
	}
}

// closingQuote returns the offset of the first lone quote from start, or len(line).
func closingQuote(line []byte, start int) int {
	for {
		n := bytes.IndexByte(line[start:], '"')
		if n < 0 {
			return len(line)
		}
		if !bytes.HasPrefix(line[start+n:], []byte(`""`)) {
			return start + n
		}
		start += n + len(`""`)
	}
}

// Finish reports whether the table as a whole was well formed.
func (t *Table) Finish() error {
	if t.openedOn != 0 {
		return fmt.Errorf("malformed CSV: the quote opened on line %d is never closed", t.openedOn)
	}
	return nil
}
