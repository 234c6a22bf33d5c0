// Package stored looks after the files that linkvet leaves on disk. It writes and reads the
// JSON that a later release has to open, recognises linkvet's own files by their first bytes,
// and locks and replaces a file without losing it.
package stored

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/linkvet/linkvet/internal/lazyregexp"
	"github.com/linkvet/linkvet/internal/sanitize"
	"github.com/linkvet/linkvet/internal/textio"
)

// The headers that are written today. A member can be added without a new version.
var (
	Report   = Header{"linkvet-report", 1}
	Links    = Header{"linkvet-links", 1}
	Baseline = Header{"linkvet-baseline", 1}
)

// A Header opens every JSON file that linkvet writes.
type Header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

// A List is a member of a JSON object. It is streamed with one item to
// a line, so that it diffs and greps well.
type List[Item any] struct {
	out       *bufio.Writer
	line      bytes.Buffer
	encoder   *json.Encoder
	separator string
}

// OpenList writes the members of head, and opens the list after them.
func OpenList[Item, Head any](out *bufio.Writer, head Head, name string) (*List[Item], error) {
	l := &List[Item]{out: out}
	l.encoder = json.NewEncoder(&l.line)
	l.encoder.SetEscapeHTML(false)
	members, err := json.MarshalIndent(head, "", "  ")
	fmt.Fprintf(out, "%s,\n  %q: [", bytes.TrimSuffix(sanitize.WithoutCommandsInJSON(members), []byte("\n}")), name)
	return l, err
}

// Add writes an item.
func (l *List[Item]) Add(item Item) error {
	l.line.Reset()
	if err := l.encoder.Encode(item); err != nil {
		return err
	}
	l.out.WriteString(l.separator + "\n    ")
	l.separator = ","
	_, err := l.out.Write(sanitize.WithoutCommandsInJSON(bytes.TrimSpace(l.line.Bytes())))
	return err
}

// Close ends the list and its object.
func (l *List[Item]) Close() { l.out.WriteString("\n  ]\n}\n") }

// CloseWith ends a list, and its object after the members of tail.
func CloseWith[Item, Tail any](l *List[Item], tail Tail) error {
	members, err := json.MarshalIndent(tail, "", "  ")
	fmt.Fprintf(l.out, "\n  ],%s\n", bytes.TrimPrefix(sanitize.WithoutCommandsInJSON(members), []byte("{")))
	return err
}

func tooNew(got, known int) error {
	return fmt.Errorf("it has version %d, and this linkvet reads up to %d: upgrade linkvet", got, known)
}

// headerPattern matches the format and the version with which a JSON file opens.
var headerPattern = lazyregexp.New(`\A\s*\{\s*"format":\s*"(linkvet-\w+)",\s*"version":\s*(\d+)`)

// CheckReplaceable returns an error if a report must not be written over the
// file that r reads: a baseline, or a report from a newer linkvet.
func CheckReplaceable(r io.Reader) error {
	const headerBytes = 256
	head, err := io.ReadAll(io.LimitReader(textio.NewReader(r), headerBytes))
	match := headerPattern().FindStringSubmatch(string(head))
	if match == nil {
		return err
	}
	if match[1] == Baseline.Format {
		return errors.New("it is a baseline")
	}
	if version, _ := strconv.Atoi(match[2]); match[1] == Report.Format && version > Report.Version {
		return tooNew(version, Report.Version)
	}
	return nil
}
