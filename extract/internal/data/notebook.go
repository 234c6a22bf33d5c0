package data

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"iter"

	"github.com/linkvet/linkvet/extract/internal/markdown"
	"github.com/linkvet/linkvet/extract/internal/prose"
	"github.com/linkvet/linkvet/extract/internal/scan"
)

// ScanNotebook reads the cells of a Jupyter notebook. Their outputs and the
// metadata are written by programs, and are left out.
func ScanNotebook(s *scan.Scanner) error {
	if err := validateJSON(s); err != nil {
		return err
	}
	cells, ok := jsonMember(s, s.All(), "cells")
	if !ok {
		s.ScanText(s.All(), scan.Style{})
		return errors.New(`not a notebook of format 4: it has no "cells"`)
	}
	for _, cell := range jsonChildren(s, cells) {
		source, _ := jsonMember(s, cell, "source")
		cellType, _ := jsonMember(s, cell, "cell_type")
		s.ScanDecoded(jsonStrings(s.Text, source), jsonEscapes, func(sub *scan.Scanner) {
			if string(s.Slice(cellType)) == `"markdown"` {
				_ = markdown.Scan(sub) // Any text is Markdown.
			} else if len(sub.Text) > 0 {
				sub.ScanCode(sub.All())
			}
		})
	}
	return nil
}

// validateJSON falls back to finding full URLs if the text is malformed.
func validateJSON(s *scan.Scanner) error {
	if json.Valid(s.Text) || len(bytes.TrimSpace(s.Text)) == 0 {
		return nil
	}
	s.ScanDecoded([]scan.Span{s.All()}, jsonEscapes, prose.ScanSource)
	err := json.Unmarshal(s.Text, new(json.RawMessage))
	if syntaxErr, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(s.Text[:syntaxErr.Offset], []byte{'\n'})
		return fmt.Errorf("malformed JSON on line %d: %w", line, err)
	}
	return fmt.Errorf("malformed JSON: %w", err)
}

// jsonStrings returns the content of each string in a valid value. A cell's source is one string, or a list of them.
func jsonStrings(text scan.Text, within scan.Span) (contents []scan.Span) {
	for quote := text.Find(within.Start, '"'); quote < within.End; {
		end := text.Find(quote+1, '"')
		for endsInEscape(text[:end]) {
			end = text.Find(end+1, '"')
		}
		contents = append(contents, scan.Between(quote+1, end))
		quote = text.Find(end+1, '"')
	}
	return contents
}

func jsonMember(s *scan.Scanner, object scan.Span, name string) (scan.Span, bool) {
	for key, value := range jsonChildren(s, object) {
		if key == name {
			return value, true
		}
	}
	return scan.Span{}, false
}

// jsonChildren yields the members of a valid object, or the elements of a
// valid array with empty keys.
func jsonChildren(s *scan.Scanner, parent scan.Span) iter.Seq2[string, scan.Span] {
	return func(yield func(string, scan.Span) bool) {
		decoder := json.NewDecoder(bytes.NewReader(s.Slice(parent)))
		opener, _ := decoder.Token()
		for decoder.More() {
			var key string
			if opener == json.Delim('{') {
				token, _ := decoder.Token()
				key, _ = token.(string)
			}
			var value json.RawMessage
			if decoder.Decode(&value) != nil {
				return
			}
			end := parent.Start + int(decoder.InputOffset())
			if !yield(key, scan.Between(end-len(value), end)) {
				return
			}
		}
	}
}
