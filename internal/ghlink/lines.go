package ghlink

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// A LineRange is the lines from First to Last, counted from 1.
type LineRange struct{ First, Last int }

// lineAnchor matches L3, L3-L5, L3C2-L5C9 and the doubled LL3 that GitHub once
// wrote. GitHub takes any two lines for a range, whatever is between them, as in
// L3L5 or L3:L5. In L3-5 the second number is not a line, and is ignored.
var lineAnchor = lazyregexp.New(`^L+(\d+)(?:C\d+)?(?:[^\pL\d]*L+(\d+)(?:C\d+)?|-\d*)?$`)

// ParseLines reports whether the fragment is a line anchor.
func ParseLines(fragment string) (LineRange, bool) {
	match := lineAnchor().FindStringSubmatch(fragment)
	if match == nil {
		return LineRange{}, false
	}
	// On overflow Atoi returns the largest int, which is past any file's end too.
	first, _ := strconv.Atoi(match[1])
	last := first
	if match[2] != "" {
		last, _ = strconv.Atoi(match[2])
	}
	return LineRange{max(1, min(first, last)), max(1, first, last)}, true
}

// Fragment returns the anchor of the range, without the "#".
func (r LineRange) Fragment() string {
	if r.First == r.Last {
		return fmt.Sprintf("L%d", r.First)
	}
	return fmt.Sprintf("L%d-L%d", r.First, r.Last)
}

// PastEnd returns the evidence that the range ends after a file of count lines, or "" if it does not.
// where follows the count, as in " at a1b2c3d".
func (r LineRange) PastEnd(name string, count int, where string) string {
	if r.Last <= count {
		return ""
	}
	unit := "lines"
	if count == 1 {
		unit = "line"
	}
	return fmt.Sprintf("line %d is past the end: %s has %d %s%s", r.Last, name, count, unit, where)
}

// CountLines counts lines. The last one needs no line break.
func CountLines(r io.Reader) (int, error) {
	buffer := make([]byte, 32<<10)
	count, last := 0, byte('\n')
	for {
		n, err := r.Read(buffer)
		if read := buffer[:n]; len(read) > 0 {
			count += bytes.Count(read, []byte{'\n'})
			last = read[len(read)-1]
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

// CitedLines returns the lines that a link to a file points at. A raw file has no anchors.
func (a Address) CitedLines() (LineRange, bool) {
	if isFile := a.Kind == File || a.Kind == Permalink; !isFile || a.View == ViewRaw {
		return LineRange{}, false
	}
	return ParseLines(a.Fragment)
}
