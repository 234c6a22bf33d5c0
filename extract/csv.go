package extract

import (
	"bytes"
	"fmt"
)

// table scans delimited values, each cell as plain text of its own.
// It follows quotes by hand because encoding/csv gives no byte ranges. Doubled
// quotes need no decoding: a quote ends a link anyway.
type table struct {
	delimiter byte
	// quoted tables may have cells in quotes, which hold delimiters and line breaks.
	quoted bool

	cell plainText
	line int
	// openedOn is the line where the cell still in quotes began, or 0.
	openedOn int
}

func newCSV(head []byte) lineScanner { return &table{delimiter: delimiterOf(head), quoted: true} }

// Quotes in tab-separated files are often unpaired, and no link holds a tab.
func newTSV([]byte) lineScanner { return &table{delimiter: '\t'} }

// delimiterOf returns the delimiter that most of the first lines have outside
// quotes. In much of the world, spreadsheets save "CSV" with semicolons.
func delimiterOf(head []byte) byte {
	const candidates = ",;\t"
	var lines [len(candidates)]int
	var seen [len(candidates)]bool
	inQuotes := false
	for _, c := range head {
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

func (t *table) scanLine(s *scanner) {
	t.line++
	for i := 0; i < len(s.text); i++ {
		if t.openedOn == 0 {
			t.cell = plainText{}
			if first := s.skip(i, len(s.text), func(c byte) bool { return c == ' ' }); t.quoted && s.hasAt(first, `"`) {
				t.openedOn, i = t.line, first+1
			}
		}
		if t.openedOn != 0 {
			end := closingQuote(s.text, i)
			value := s.trimmed(span{i, end})
			if t.openedOn != t.line || end == len(s.text) {
				value = span{}
			}
			t.cell.scanField(s, span{i, end}, value)
			if end == len(s.text) {
				return
			}
			t.openedOn, i = 0, end+1
		}
		end := len(s.text)
		if n := bytes.IndexByte(s.text[i:], t.delimiter); n >= 0 {
			end = i + n
		}
		t.cell.scanField(s, span{i, end}, s.trimmed(span{i, end}))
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

func (t *table) finish() error {
	if t.openedOn != 0 {
		return fmt.Errorf("malformed CSV: the quote opened on line %d is never closed", t.openedOn)
	}
	return nil
}
