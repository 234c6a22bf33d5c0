package data

import (
	"bytes"
	"io"
	"slices"
)

// sampleBytes is as far as a first record is looked into.
const sampleBytes = 256 << 10

// A sample is the fields of an input's first record, in order.
type sample struct {
	fields []sampledField
	// isCut means that the record goes on.
	isCut bool
}

type sampledField struct {
	name  []byte
	value string
}

func (s *sample) add(field, value []byte) {
	s.fields = append(s.fields, sampledField{bytes.Clone(field), clip(value)})
}

func (s *sample) has(d describer) bool {
	return slices.ContainsFunc(s.fields, func(f sampledField) bool { return d.matches(f.name) })
}

// nameFor ignores letter case, unless the sample has the very name, or two other spellings of it.
func (s *sample) nameFor(given string) name {
	loose, spellings := name{text: given}, map[string]bool{}
	for _, f := range s.fields {
		if loose.covers(f.name) {
			spellings[string(f.name[:len(given)])] = true
		}
	}
	return name{given, spellings[given] || len(spellings) > 1}
}

// sampleJSON looks at the first value, or at the first element if that is an array.
func sampleJSON(head []byte) (s sample) {
	var first recorder
	first.sample = &s
	p := newJSONParser(&first, &window{buffer: head[:min(len(head), sampleBytes)], err: io.EOF})
	if p.peek() == '[' {
		p.in.consume(1)
	}
	s.isCut = p.record() != nil && len(head) >= sampleBytes
	return s
}

// sampleAhead is sampleJSON for a stream, of which it consumes nothing.
func sampleAhead(in *window) sample {
	in.has(sampleBytes)
	return sampleJSON(in.rest())
}
