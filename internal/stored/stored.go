// Package stored looks after the files that linkvet leaves on disk. It writes and reads the
// JSON that a later release has to open, recognises linkvet's own files by their first bytes,
// and locks and replaces a file without losing it.
package stored

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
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

// A List is a member of a JSON object. It is streamed with one item to a line, so that it diffs
// and greps well. As a bufio.Writer does, it keeps its first error until the end.
type List struct {
	out       *bufio.Writer
	line      bytes.Buffer
	encoder   *json.Encoder
	separator string
	err       error
}

// OpenList writes the members of head, which is a struct, and opens the list after them.
func OpenList(out *bufio.Writer, head any, name string) *List {
	l := &List{out: out}
	l.encoder = json.NewEncoder(&l.line)
	l.encoder.SetEscapeHTML(false)
	fmt.Fprintf(out, "{%s,\n  %q: [", l.membersOf(head), name)
	return l
}

func (l *List) membersOf(object any) []byte {
	encoded, err := json.MarshalIndent(object, "", "  ")
	l.err = cmp.Or(l.err, err)
	return bytes.TrimSuffix(bytes.TrimPrefix(sanitize.WithoutCommandsInJSON(encoded), []byte("{")), []byte("\n}"))
}

// Add writes an item.
func (l *List) Add(item any) {
	l.line.Reset()
	l.err = cmp.Or(l.err, l.encoder.Encode(item))
	l.out.WriteString(l.separator + "\n    ")
	l.separator = ","
	_, _ = l.out.Write(sanitize.WithoutCommandsInJSON(bytes.TrimSpace(l.line.Bytes())))
}

// Close ends the list and its object.
func (l *List) Close() error {
	l.out.WriteString("\n  ]\n}\n")
	return l.err
}

// CloseWith is Close for an object that ends with the members of tail.
func (l *List) CloseWith(tail any) error {
	fmt.Fprintf(l.out, "\n  ],%s\n}\n", l.membersOf(tail))
	return l.err
}

func (h Header) checkVersion(version int) error {
	if version > h.Version {
		return fmt.Errorf("it has version %d, and this linkvet reads up to %d: upgrade linkvet", version, h.Version)
	}
	return nil
}

// headerPattern matches the format and the version with which a JSON file opens.
var headerPattern = lazyregexp.New(`\A\s*\{\s*"format":\s*"(linkvet-\w+)",\s*"version":\s*(\d+)`)

// CheckReplaceable returns an error if a report must not be written over the
// file that starts with head: a baseline, or a report from a newer linkvet.
func CheckReplaceable(head []byte) error {
	match := headerPattern().FindStringSubmatch(string(textio.Decode(head)))
	if match == nil {
		return nil
	}
	if match[1] == Baseline.Format {
		return errors.New("it is a baseline")
	}
	if version, _ := strconv.Atoi(match[2]); match[1] == Report.Format {
		return Report.checkVersion(version)
	}
	return nil
}
