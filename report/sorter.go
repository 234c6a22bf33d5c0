package report

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/linkvet/linkvet/internal/stored"
)

// maxPendingBytes is how much a sorter holds in memory. It is a variable so that tests can lower it.
var maxPendingBytes = 16 << 20

// A record is kept as one string, which sorts as its fields would one by one.
const (
	fieldSeparator = "\x00"
	recordEnd      = '\x01'
)

var withoutSeparators = strings.NewReplacer(fieldSeparator, "?", string(recordEnd), "?")

// A sorter sorts any number of records in bounded memory, by an external merge sort: it writes
// sorted runs to a temporary file, and merges them as they are read. A record is a list of fields.
// The zero sorter is ready to use. It must be closed, which tells whether it has failed.
type sorter struct {
	pending      []string
	pendingBytes int

	file stored.Spool
	runs []*io.SectionReader
	err  error
}

// add replaces any separator in the fields.
func (s *sorter) add(fields ...string) {
	const stringHeaderBytes = 16
	for i, field := range fields {
		fields[i] = withoutSeparators.Replace(field)
	}
	record := strings.Join(fields, fieldSeparator)
	s.pending = append(s.pending, record)
	s.pendingBytes += len(record) + stringHeaderBytes
	if s.pendingBytes >= maxPendingBytes {
		s.writeRun()
	}
}

func (s *sorter) writeRun() {
	slices.Sort(s.pending)
	out := bufio.NewWriterSize(&s.file, bufferBytes)
	for _, record := range s.pending {
		out.WriteString(record)
		out.WriteByte(recordEnd)
	}
	if err := out.Flush(); err != nil {
		s.err = fmt.Errorf("a report this large needs a temporary file, whose folder TMPDIR can name: %w", err)
	}
	s.runs = append(s.runs, s.file.Section())
	clear(s.pending)
	s.pending = s.pending[:0]
	s.pendingBytes = 0
}

// all yields the records in order, in a slice that it reuses. It ends early if the sorter fails.
func (s *sorter) all(yield func(fields []string) bool) {
	slices.Sort(s.pending)
	runs := []iter.Seq[string]{slices.Values(s.pending)}
	for _, run := range s.runs {
		runs = append(runs, s.readRun(run))
	}
	var fields []string
	for record := range mergeSorted(runs, func(a, b *string) int { return strings.Compare(*a, *b) }) {
		fields = slices.AppendSeq(fields[:0], strings.SplitSeq(record, fieldSeparator))
		if s.err != nil || !yield(fields) {
			return
		}
	}
}

func (s *sorter) readRun(run *io.SectionReader) iter.Seq[string] {
	in := bufio.NewReaderSize(io.NewSectionReader(run, 0, run.Size()), bufferBytes)
	return func(yield func(string) bool) {
		record, err := in.ReadString(recordEnd)
		for err == nil && yield(record[:len(record)-1]) {
			record, err = in.ReadString(recordEnd)
		}
		if !errors.Is(err, io.EOF) {
			s.err = cmp.Or(s.err, err)
		}
	}
}

func (s *sorter) close() error {
	s.file.Close()
	s.pending = nil
	return s.err
}

// countBase gives every count the same number of digits, so that counts sort as text.
const countBase int64 = 2e12

// ascending and descending write a count as a field that sorts in that order.
func ascending(count int) string  { return strconv.FormatInt(countBase+int64(count), 10) }
func descending(count int) string { return strconv.FormatInt(countBase-int64(count), 10) }

// falseFirst writes a condition as a field.
func falseFirst(condition bool) string { return strconv.FormatBool(condition) }

// mergeSorted yields the items of sequences that are each in order, in one order.
func mergeSorted[T any](sequences []iter.Seq[T], compare func(a, b *T) int) iter.Seq[T] {
	if len(sequences) == 1 {
		return sequences[0]
	}
	half := len(sequences) / 2
	return func(yield func(T) bool) {
		next, stop := iter.Pull(mergeSorted(sequences[half:], compare))
		defer stop()
		var left T // One for all the items, since compare takes its address.
		right, hasRight := next()
		for left = range mergeSorted(sequences[:half], compare) {
			for ; hasRight && compare(&right, &left) < 0; right, hasRight = next() {
				if !yield(right) {
					return
				}
			}
			if !yield(left) {
				return
			}
		}
		for hasRight && yield(right) {
			right, hasRight = next()
		}
	}
}
