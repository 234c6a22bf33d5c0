package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The versions of the stored formats. A field can be added without a new one.
const (
	reportVersion   = 1
	linksVersion    = 1
	baselineVersion = 1
)

// A header opens every JSON file that linkvet writes.
type header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

// A list is the last member of a JSON object. It is streamed with one item to
// a line, so that it diffs and greps well.
type list[Item any] struct {
	out       *bufio.Writer
	line      bytes.Buffer
	encoder   *json.Encoder
	separator string
}

// openList writes the members of head, and opens the list after them.
func openList[Item, Head any](out *bufio.Writer, head Head, name string) (*list[Item], error) {
	l := &list[Item]{out: out}
	l.encoder = json.NewEncoder(&l.line)
	l.encoder.SetEscapeHTML(false)
	members, err := json.MarshalIndent(head, "", "  ")
	fmt.Fprintf(out, "%s,\n  %q: [", bytes.TrimSuffix(withoutCommandsInJSON(members), []byte("\n}")), name)
	return l, err
}

func (l *list[Item]) add(item Item) error {
	l.line.Reset()
	if err := l.encoder.Encode(item); err != nil {
		return err
	}
	l.out.WriteString(l.separator + "\n    ")
	l.separator = ","
	_, err := l.out.Write(withoutCommandsInJSON(bytes.TrimSpace(l.line.Bytes())))
	return err
}

func (l *list[Item]) close() { l.out.WriteString("\n  ]\n}\n") }

func tooNew(got, known int) error {
	return fmt.Errorf("it has version %d, and this linkvet reads up to %d: upgrade linkvet", got, known)
}

var storedHeader = regexp.MustCompile(`\A\s*\{\s*"format":\s*"(linkvet-\w+)",\s*"version":\s*(\d+)`)

// CheckReplaceable returns an error if a report must not be written over the
// file that r reads: a baseline, or a report from a newer linkvet.
func CheckReplaceable(r io.Reader) error {
	const headerBytes = 256
	head, err := io.ReadAll(io.LimitReader(decoded(r), headerBytes))
	match := storedHeader.FindStringSubmatch(string(head))
	if match == nil {
		return err
	}
	if match[1] == baselineHeader.Format {
		return errors.New("it is a baseline")
	}
	if version, _ := strconv.Atoi(match[2]); match[1] == reportHeader.Format && version > reportVersion {
		return tooNew(version, reportVersion)
	}
	return nil
}

// decoded is for Windows PowerShell, which saves redirected output as UTF-16.
func decoded(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// readStored decodes a file of the wanted format, at that version or an earlier one.
func readStored[Content any](r io.Reader, want header) (*Content, error) {
	data, err := io.ReadAll(decoded(r))
	if err != nil {
		return nil, err
	}
	var got header
	if err := json.Unmarshal(data, &got); err != nil {
		return nil, fmt.Errorf("not a %s file: %w", want.Format, err)
	}
	if got.Format != want.Format || got.Version < 1 {
		return nil, fmt.Errorf("not a %s file", want.Format)
	}
	if got.Version > want.Version {
		return nil, tooNew(got.Version, want.Version)
	}
	var content Content
	if err := json.Unmarshal(data, &content); err != nil {
		return nil, fmt.Errorf("a damaged %s file: %w", want.Format, err)
	}
	return &content, nil
}
