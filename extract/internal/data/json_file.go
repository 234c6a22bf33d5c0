package data

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/linkvet/linkvet/internal/textio"
)

// A jsonReader hands the values in JSON or JSON Lines to a recorder.
type jsonReader struct {
	*recorder
	jsonParser
}

func newJSONReader(text *textio.Reader, opts *Options) *jsonReader {
	j := new(jsonReader)
	j.recorder = newRecorder(opts, func(offset int) textio.Position { return j.in.Locate(offset) })
	j.jsonParser = jsonParser{in: text, handle: j.takeToken}
	return j
}

func (j *jsonReader) takeToken(token jsonToken, text []byte) error {
	v := value{source: text, escapes: jsonEscapes, offset: len(`"`)}
	switch token {
	case memberStart, elementStart:
		j.openObject(j.path, token == elementStart)
	case objectEnd:
		j.closeObject()
	case jsonKey:
		// Some files use addresses as keys.
		if key := j.decode(v); bytes.IndexByte(key, '/') >= 0 && j.Fields.readsAll() {
			j.hold(j.fieldNamed(j.path), v, key, plainText)
		}
	case jsonString:
		j.take(j.fieldNamed(j.path), v)
	case jsonLiteral:
		j.describe(j.fieldNamed(j.path), text)
	case emptyArray:
		j.fieldNamed(j.path)
	}
	return j.stop
}

// ReadJSON reads an array of records, or one record, or several of either in a
// row. A file that starts with an object on a line of its own is JSON Lines.
// After a syntax error, it still finds the full URLs in the rest.
func ReadJSON(text *textio.Reader, opts *Options) error {
	j := newJSONReader(text, opts)
	return j.finish(j.document())
}

// document parses values to the end, or until they prove to be JSON Lines.
func (j *jsonReader) document() (err error) {
	j.streams = true
	for err == nil && !j.atEnd() {
		if j.peek() == '[' {
			err = j.list(']', j.record)
			continue
		}
		isFirstObject := j.number == 0 && j.peek() == '{'
		line := j.in.Locate(0).Line
		err = j.record()
		isOneLine := err == nil && j.in.Locate(0).Line == line
		if isFirstObject && isOneLine && !j.atEnd() && j.in.Locate(0).Line > line {
			return j.lines()
		}
	}
	switch {
	case err == nil || j.stop != nil:
		return j.in.Err()
	case j.in.IsOverLimit():
		return fmt.Errorf("a value on line %d is %w", j.in.Locate(0).Line, j.in.Err())
	}
	return j.salvage(j.malformed(err))
}

// salvage reads what follows a syntax error as part of the record that has it.
func (j *jsonReader) salvage(syntaxErr error) error {
	if j.object == nil {
		j.number++
	}
	err := j.eachLine(func(line []byte, _ bool) {
		if j.object == nil {
			j.openObject(nil, true)
		}
		j.takeAsText(line, brokenJSON)
	})
	if err != nil && !errors.Is(err, textio.ErrTooLarge) {
		return err // It is why the JSON does not end as it should.
	}
	return syntaxErr
}

// record parses one value as a record.
func (j *jsonReader) record() error {
	j.startRecord()
	if err := j.value(); err != nil {
		return err
	}
	return j.endRecord()
}

// ReadJSONLines reads a record from each line. A malformed one is read as text, with a warning.
func ReadJSONLines(text *textio.Reader, opts *Options) error {
	// jq spreads records over lines unless it is told not to.
	first, _, _ := bytes.Cut(text.Head(), []byte("\n"))
	if slices.Contains([]string{"{", "["}, string(bytes.TrimSpace(first))) {
		return ReadJSON(text, opts)
	}
	j := newJSONReader(text, opts)
	return j.finish(j.lines())
}

func (j *jsonReader) lines() error {
	j.streams = false
	var malformed warningCounter
	err := j.eachLine(func(line []byte, isCut bool) {
		unparsed := *j.in
		if j.atEnd() {
			return
		}
		j.startRecord()
		if err := j.lastValue("line"); err != nil {
			*j.in = unparsed
			if !isCut {
				malformed.add("line %d is read as text, as it is not JSON: %v", j.in.Locate(0).Line, err)
			}
			j.restartRecord()
			j.takeAsText(line, plainText)
		}
	})
	j.warn(malformed)
	return err
}

// eachLine has read take a record from each line that is left, which is all that the parser sees meanwhile.
func (j *jsonReader) eachLine(read func(line []byte, isCut bool)) error {
	text := j.in
	j.in = new(textio.Reader)
	for text.Has(0) {
		line, err := text.Line()
		if err != nil {
			return err
		}
		*j.in = textio.ReaderOf(line, text.Locate(0))
		j.path = j.path[:0]
		j.depth = 0
		read(line, text.IsCutAt(len(line)) && !bytes.HasSuffix(line, []byte("\n")))
		if err := j.endRecord(); err != nil {
			return err
		}
		text.Consume(len(line))
	}
	return text.Err()
}

// takeAsText scans a line that is not JSON, but may well have JSON's escapes.
func (j *jsonReader) takeAsText(line []byte, m markup) {
	v := value{source: line, escapes: jsonEscapes, isCut: true} // Unless it ends in a line break.
	j.hold(j.fieldNamed(nil), v, j.decode(v), m)
}
