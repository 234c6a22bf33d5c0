package extract

import (
	"bytes"
	"encoding/json"
	"errors"
	"iter"
)

// scanNotebook reads the cells of a Jupyter notebook. Their outputs and the
// metadata are written by programs, and are left out.
func scanNotebook(s *scanner) error {
	if err := validateJSON(s); err != nil {
		return err
	}
	cells, ok := jsonMember(s, s.all(), "cells")
	if !ok {
		s.running(s.all(), style{})
		return errors.New(`not a notebook of format 4: it has no "cells"`)
	}
	for _, cell := range jsonChildren(s, cells) {
		content := cellSource(s, cell)
		cellType, _ := jsonMember(s, cell, "cell_type")
		s.nested(content, func(sub *scanner) {
			if string(s.slice(cellType)) == `"markdown"` {
				_ = scanMarkdown(sub) // Any text is Markdown.
			} else if len(sub.text) > 0 {
				sub.codeText(sub.all())
			}
		})
	}
	return nil
}

// cellSource decodes a cell's source, which is a string or a list of them.
func cellSource(s *scanner, cell span) *decodedText {
	var content decodedText
	source, _ := jsonMember(s, cell, "source")
	for offset := source.start; ; {
		n := bytes.IndexByte(s.text[offset:source.end], '"')
		if n < 0 {
			return &content
		}
		offset = decodeJSONString(s.text, offset+n, &content)
	}
}

func jsonMember(s *scanner, object span, name string) (span, bool) {
	for key, value := range jsonChildren(s, object) {
		if key == name {
			return value, true
		}
	}
	return span{}, false
}

// jsonChildren yields the members of a valid object, or the elements of a
// valid array with empty keys.
func jsonChildren(s *scanner, parent span) iter.Seq2[string, span] {
	return func(yield func(string, span) bool) {
		decoder := json.NewDecoder(bytes.NewReader(s.slice(parent)))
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
			end := parent.start + int(decoder.InputOffset())
			if !yield(key, span{end - len(value), end}) {
				return
			}
		}
	}
}
