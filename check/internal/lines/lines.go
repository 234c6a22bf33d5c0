// Package lines reads the line anchors that GitHub gives files, such as #L10-L20.
package lines

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// A Range is the lines from First to Last, counted from 1.
type Range struct{ First, Last int }

// anchor matches L3, L3-L5, L3C2-L5C9 and the doubled LL3 that GitHub once
// wrote. GitHub takes any two lines for a range, whatever is between them, as in
// L3L5 or L3:L5. In L3-5 the second number is not a line, and is ignored.
var anchor = lazyregexp.New(`^L+(\d+)(?:C\d+)?(?:[^\pL\d]*L+(\d+)(?:C\d+)?|-\d*)?$`)

// Parse reports whether the fragment is a line anchor.
func Parse(fragment string) (Range, bool) {
	match := anchor().FindStringSubmatch(fragment)
	if match == nil {
		return Range{}, false
	}
	// On overflow Atoi returns the largest int, which is past any file's end too.
	first, _ := strconv.Atoi(match[1])
	last := first
	if match[2] != "" {
		last, _ = strconv.Atoi(match[2])
	}
	return Range{max(1, min(first, last)), max(1, first, last)}, true
}

// Fragment returns the anchor of the range, without the "#".
func (r Range) Fragment() string {
	if r.First == r.Last {
		return fmt.Sprintf("L%d", r.First)
	}
	return fmt.Sprintf("L%d-L%d", r.First, r.Last)
}

// Check returns the verdict on the range in a file with count lines. where
// follows the count in the evidence, as in " at a1b2c3d".
func (r Range) Check(name string, count int, where string) verdict.Verdict {
	if r.Last <= count {
		return verdict.Verdict{Status: verdict.OK}
	}
	unit := "lines"
	if count == 1 {
		unit = "line"
	}
	return verdict.For(verdict.LineOutOfRange,
		fmt.Sprintf("line %d is past the end: %s has %d %s%s", r.Last, name, count, unit, where))
}

// Count counts lines. The last one needs no line break.
func Count(r io.Reader) (int, error) {
	buffer := make([]byte, 32<<10)
	count, last := 0, byte('\n')
	for {
		n, err := r.Read(buffer)
		if read := buffer[:n]; len(read) > 0 {
			count, last = count+bytes.Count(read, []byte{'\n'}), read[len(read)-1]
		}
		switch {
		case errors.Is(err, io.EOF) && last != '\n':
			return count + 1, nil
		case errors.Is(err, io.EOF):
			return count, nil
		case err != nil:
			return 0, err
		}
	}
}
