package extract

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// jsonValues scans the strings of valid JSON as plain text.
type jsonValues struct {
	value decodedText // reused from string to string
}

func scanJSON(s *scanner) error {
	if err := validateJSON(s); err != nil {
		return err
	}
	new(jsonValues).scan(s)
	return nil
}

// validateJSON falls back to finding full URLs if the text is malformed.
func validateJSON(s *scanner) error {
	if json.Valid(s.text) || len(bytes.TrimSpace(s.text)) == 0 {
		return nil
	}
	s.running(s.all(), style{})
	err := json.Unmarshal(s.text, new(json.RawMessage))
	if syntaxErr, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(s.text[:syntaxErr.Offset], []byte{'\n'})
		return fmt.Errorf("malformed JSON on line %d: %w", line, err)
	}
	return fmt.Errorf("malformed JSON: %w", err)
}

func newJSONLines([]byte) lineScanner { return &jsonValues{} }

func (j *jsonValues) scanLine(s *scanner) {
	if json.Valid(s.text) {
		j.scan(s)
	} else {
		new(plainText).scan(s, s.all(), span{})
	}
}

func (*jsonValues) finish() error { return nil }

func (j *jsonValues) scan(s *scanner) {
	for offset := 0; ; {
		n := bytes.IndexByte(s.text[offset:], '"')
		if n < 0 {
			return
		}
		j.value.reset()
		offset = decodeJSONString(s.text, offset+n, &j.value)
		s.nested(&j.value, scanFieldLines)
	}
}

func scanFieldLines(s *scanner) {
	var field plainText
	value := s.trimmed(s.all())
	for line := s.lineAt(0); line.start < line.end; line = s.lineAt(line.end) {
		field.scanField(s, line, value)
	}
}

// decodeJSONString appends the valid string whose opening quote is at quote,
// and returns the offset after its closing quote.
func decodeJSONString(source []byte, quote int, out *decodedText) int {
	i, closing := quote+1, quote
	for {
		if closing < i {
			closing = i + bytes.IndexByte(source[i:], '"')
		}
		n := bytes.IndexByte(source[i:closing], '\\')
		if n < 0 {
			out.add(source[i:closing], span{i, closing})
			return closing + 1
		}
		out.add(source[i:i+n], span{i, i + n})
		i += n
		r, size := decodeJSONEscape(source[i:])
		var encoded [utf8.UTFMax]byte
		out.add(utf8.AppendRune(encoded[:0], r), span{i, i + size})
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
