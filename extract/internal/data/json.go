package data

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/linkvet/linkvet/extract/internal/prose"
	"github.com/linkvet/linkvet/extract/internal/scan"
)

// JSONLines scans the strings of valid JSON as plain text.
type JSONLines struct {
	value scan.Decoded // reused from string to string
}

// ScanJSON reads a whole JSON document.
func ScanJSON(s *scan.Scanner) error {
	if err := validateJSON(s); err != nil {
		return err
	}
	new(JSONLines).scan(s)
	return nil
}

// validateJSON falls back to finding full URLs if the text is malformed.
func validateJSON(s *scan.Scanner) error {
	if json.Valid(s.Text) || len(bytes.TrimSpace(s.Text)) == 0 {
		return nil
	}
	s.ScanText(s.All(), scan.Style{})
	err := json.Unmarshal(s.Text, new(json.RawMessage))
	if syntaxErr, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(s.Text[:syntaxErr.Offset], []byte{'\n'})
		return fmt.Errorf("malformed JSON on line %d: %w", line, err)
	}
	return fmt.Errorf("malformed JSON: %w", err)
}

// ScanLine takes the next line.
func (j *JSONLines) ScanLine(s *scan.Scanner) {
	if json.Valid(s.Text) {
		j.scan(s)
	} else {
		new(prose.Plain).ScanLine(s)
	}
}

func (j *JSONLines) scan(s *scan.Scanner) {
	for offset := 0; ; {
		n := bytes.IndexByte(s.Text[offset:], '"')
		if n < 0 {
			return
		}
		j.value.Reset()
		offset = decodeJSONString(s.Text, offset+n, &j.value)
		s.ScanDecoded(&j.value, prose.ScanValue)
	}
}

// decodeJSONString appends the valid string whose opening quote is at quote,
// and returns the offset after its closing quote.
func decodeJSONString(source []byte, quote int, out *scan.Decoded) int {
	i, closing := quote+1, quote
	for {
		if closing < i {
			closing = i + bytes.IndexByte(source[i:], '"')
		}
		n := bytes.IndexByte(source[i:closing], '\\')
		if n < 0 {
			out.Add(source[i:closing], scan.Between(i, closing))
			return closing + 1
		}
		out.Add(source[i:i+n], scan.Between(i, i+n))
		i += n
		r, size := decodeJSONEscape(source[i:])
		var encoded [utf8.UTFMax]byte
		out.Add(utf8.AppendRune(encoded[:0], r), scan.Between(i, i+size))
		i += size
	}
}

func decodeJSONEscape(escape []byte) (r rune, size int) {
	const unitSize = len(`\u0000`)
	if escape[1] != 'u' {
		return rune("\"\\/\b\f\n\r\t"[bytes.IndexByte([]byte(`"\/bfnrt`), escape[1])]), len(`\n`)
	}
	unit := func(at int) rune {
		value, _ := strconv.ParseUint(string(escape[at+len(`\u`):at+unitSize]), 16, 16)
		return rune(value)
	}
	r = unit(0)
	if utf16.IsSurrogate(r) && bytes.HasPrefix(escape[unitSize:], []byte(`\u`)) {
		if pair := utf16.DecodeRune(r, unit(unitSize)); pair != utf8.RuneError {
			return pair, 2 * unitSize
		}
	}
	return r, unitSize
}
