package report

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"strconv"
	"strings"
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
// The zero sorter is ready to use, and must be closed.
type sorter struct {
	pending      []string
	pendingBytes int

	file *os.File
	// runEnds has the offset at which each run ends in the file.
	runEnds []int64
	// err is the first error in writing. It is told when the records are read.
	err error
}

func (s *sorter) add(fields ...string) {
	const stringHeaderBytes = 16
	size := len(fields)
	for _, field := range fields {
		size += len(field)
	}
	var record strings.Builder
	record.Grow(size)
	for _, field := range fields {
		record.WriteString(withoutSeparators.Replace(field))
		record.WriteString(fieldSeparator)
	}
	s.pending = append(s.pending, record.String())
	s.pendingBytes += size + stringHeaderBytes
	if s.pendingBytes < maxPendingBytes {
		return
	}
	if s.err == nil {
		s.err = s.writeRun()
	}
	clear(s.pending)
	s.pending = s.pending[:0]
	s.pendingBytes = 0
}

func (s *sorter) writeRun() (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "linkvet-sort-"); err != nil {
			return err
		}
		// Without a name, it leaves nothing behind even if the run is killed. Windows refuses this.
		_ = os.Remove(s.file.Name())
	}
	slices.Sort(s.pending)
	out := bufio.NewWriterSize(s.file, bufferBytes)
	for _, record := range s.pending {
		out.WriteString(record)
		out.WriteByte(recordEnd)
	}
	if err := out.Flush(); err != nil {
		return err
	}
	end, err := s.file.Seek(0, io.SeekCurrent)
	s.runEnds = append(s.runEnds, end)
	return err
}

// each passes the records to use in order, until that fails. use must not keep the slice.
func (s *sorter) each(use func(fields []string) error) error {
	if s.err != nil {
		return fmt.Errorf("a report this large needs a temporary file, whose folder TMPDIR can name: %w", s.err)
	}
	slices.Sort(s.pending)
	runs := []iter.Seq2[string, error]{s.pendingRun}
	var start int64
	for _, end := range s.runEnds {
		runs = append(runs, readRun(io.NewSectionReader(s.file, start, end-start)))
		start = end
	}
	var fields []string
	for record, err := range mergeSorted(runs, func(a, b *string) int { return strings.Compare(*a, *b) }) {
		if err != nil {
			return err
		}
		fields = slices.AppendSeq(fields[:0], strings.SplitSeq(record, fieldSeparator))
		if err := use(fields[:len(fields)-1]); err != nil {
			return err
		}
	}
	return nil
}

func (s *sorter) pendingRun(yield func(string, error) bool) {
	for _, record := range s.pending {
		if !yield(record, nil) {
			return
		}
	}
}

func readRun(run io.Reader) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		in := bufio.NewReaderSize(run, bufferBytes)
		for {
			record, err := in.ReadString(recordEnd)
			if errors.Is(err, io.EOF) || !yield(strings.TrimSuffix(record, string(recordEnd)), err) {
				return
			}
		}
	}
}

func (s *sorter) close() {
	if s.file != nil {
		s.file.Close()
		os.Remove(s.file.Name())
	}
	*s = sorter{}
}

// countBase gives every count the same number of digits, so that counts sort as text.
const countBase int64 = 2e12

// ascending and descending write a count as a field that sorts in that order.
func ascending(count int) string  { return strconv.FormatInt(countBase+int64(count), 10) }
func descending(count int) string { return strconv.FormatInt(countBase-int64(count), 10) }

// falseFirst writes a condition as a field.
func falseFirst(condition bool) string { return strconv.FormatBool(condition) }

// mergeSorted yields the items of sequences that are each in order, in one order.
func mergeSorted[T any](sequences []iter.Seq2[T, error], compare func(a, b *T) int) iter.Seq2[T, error] {
	type cursor struct {
		next func() (T, error, bool)
		item T
		err  error
	}
	return func(yield func(T, error) bool) {
		var cursors []*cursor // in the order of their items
		advance := func(c *cursor) {
			var more bool
			if c.item, c.err, more = c.next(); more {
				at, _ := slices.BinarySearchFunc(cursors, c, func(a, b *cursor) int { return compare(&a.item, &b.item) })
				cursors = slices.Insert(cursors, at, c)
			}
		}
		for _, sequence := range sequences {
			next, stop := iter.Pull2(sequence)
			defer stop()
			advance(&cursor{next: next})
		}
		for len(cursors) > 0 {
			first := cursors[0]
			if !yield(first.item, first.err) {
				return
			}
			cursors = slices.Delete(cursors, 0, 1)
			advance(first)
		}
	}
}
