package data

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/linkvet/linkvet/extract/internal/input"
	"github.com/linkvet/linkvet/extract/internal/prose"
	"github.com/linkvet/linkvet/extract/internal/scan"
)

// ReadJSON reads an array of records, or one record, or several of either in a
// row. A file that starts with an object on a line of its own is JSON Lines.
// After a syntax error, it still finds the full URLs in the rest.
func ReadJSON(text *input.Reader, opts *Options) error {
	return record(opts, func(r *recorder) error {
		p := newJSONParser(r, newWindow(text))
		p.streams = true
		isLines, err := p.document()
		switch {
		case isLines:
			return readLines(r, p.in)
		case err == nil || errors.Is(err, ErrStopped):
			return errors.Join(err, p.in.failure())
		case p.in.isOverLimit():
			return fmt.Errorf("a value on line %d is %w", p.in.locate(0).Line, p.in.err)
		}
		err = fmt.Errorf("malformed JSON on line %d: %w", p.in.locate(0).Line, err)
		if len(r.scopes) == 0 {
			r.number++
		}
		failure := eachLine(r, p.in, func(line *window) {
			if len(r.scopes) == 0 {
				r.openScope(true)
			}
			readAsText(r, line, prose.ScanSource)
			r.endRecord()
		})
		if failure != nil && !p.in.isOverLimit() {
			return failure // It is why the JSON does not end as it should.
		}
		return err
	})
}

// document parses values to the end, or until they prove to be JSON Lines.
func (p *jsonParser) document() (isLines bool, err error) {
	for err == nil && !p.stopped && !p.atEnd() {
		if p.peek() == '[' {
			err = p.list(']', p.record)
			continue
		}
		isFirstObject := p.number == 0 && p.peek() == '{'
		line := p.in.locate(0).Line
		err = p.record()
		if err == nil && isFirstObject && p.in.locate(0).Line == line &&
			!p.atEnd() && p.in.locate(0).Line > line {
			return true, nil
		}
	}
	return false, err
}

// ReadJSONLines reads a record from each line. A malformed one is read as text, with a warning.
func ReadJSONLines(text *input.Reader, opts *Options) error {
	// jq spreads records over lines unless it is told not to.
	first, _, _ := bytes.Cut(text.Head, []byte("\n"))
	if slices.Contains([]string{"{", "["}, string(bytes.TrimSpace(first))) {
		return ReadJSON(text, opts)
	}
	return record(opts, func(r *recorder) error {
		return readLines(r, newWindow(text))
	})
}

func readLines(r *recorder, in *window) error {
	var malformed warningCounter
	var parsed window
	p := newJSONParser(r, &parsed)
	err := eachLine(r, in, func(line *window) {
		parsed = *line
		p.path = p.path[:0]
		p.depth = 0
		if p.atEnd() {
			return
		}
		r.startRecord()
		err := p.value()
		if err == nil && !p.atEnd() {
			err = p.expected("the end of the line")
		}
		if err != nil {
			if line.failure() == nil {
				malformed.add("line %d is read as text, as it is not JSON: %v", line.position.Line, err)
			}
			r.restartRecord()
			readAsText(r, line, prose.ScanValue)
		}
		r.endRecord()
	})
	r.warn(malformed)
	return err
}

// eachLine gives read a window on each line that is left.
func eachLine(r *recorder, in *window, read func(line *window)) error {
	var line window
	for !r.stopped && in.has(0) {
		end, isWhole := in.index(0, '\n')
		line = window{err: io.EOF, position: in.locate(0)}
		switch {
		case isWhole:
			end++
		case in.isOverLimit():
			return fmt.Errorf("line %d is %w", line.position.Line, in.err)
		default:
			line.err = in.err
		}
		line.buffer = in.rest()[:end]
		read(&line)
		in.consume(end)
	}
	return in.failure()
}

// readAsText scans a line that is not JSON, but may well have JSON's escapes.
func readAsText(r *recorder, line *window, find func(*scan.Scanner)) {
	text := value{locate: line.locate, isCut: true} // Unless it ends in a line break.
	text.set(line.rest(), scan.Between(0, len(line.rest())), jsonEscapes)
	r.add(passage{field: r.field(nil)}, &text, find)
}
