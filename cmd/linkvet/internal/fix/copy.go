package fix

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/packed"
	"github.com/linkvet/linkvet/internal/paths"
)

// pieceBytes is about how much of a file of lines is repaired at a time.
const pieceBytes = 1 << 20

// A Copier writes repaired copies of the files that a Planner has watched.
type Copier struct {
	planner *Planner
	byFile  map[string][]check.Finding
	// Replaced and Skipped grow with each copy.
	Replaced int
	Skipped  []Skip
}

// Copier expects findings in file and position order.
func (p *Planner) Copier(findings []check.Finding) *Copier {
	c := &Copier{planner: p}
	c.byFile, c.Skipped = groupByFile(findings)
	return c
}

// Copy writes a file with its repairs, compressed as it came. One that cannot be repaired is written as it is.
func (c *Copier) Copy(w io.Writer, name string) error {
	if info := c.planner.watched[name]; info == nil || !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a file", name)
	}
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	if len(c.byFile[name]) == 0 {
		_, err = io.Copy(w, file)
		return err
	}
	raw := bufio.NewReader(file)
	head, _ := raw.Peek(document.MarkBytes) // The reader below meets any error again.
	out, err := packed.NewWriter(w, head)
	if err != nil {
		return err
	}
	content, err := packed.NewReader(raw)
	if err != nil {
		return err
	}
	return errors.Join(c.repair(out, bufio.NewReader(content), name), out.Close(), c.planner.checkUnchanged(name))
}

func (c *Copier) repair(out io.Writer, in *bufio.Reader, name string) error {
	findings := c.byFile[name]
	for offset := int64(0); len(findings) > 0; {
		piece, err := nextPiece(in, document.FormatOf(name))
		if err != nil || len(piece) == 0 {
			return cmp.Or(err, errChanged)
		}
		why := checkEditable(name, piece)
		if len(piece) > maxFileBytes {
			why = errTooLarge
		}
		if why != nil {
			c.Skipped = append(c.Skipped, skipAll(findings, why)...)
			_, err = io.Copy(out, io.MultiReader(bytes.NewReader(piece), in))
			return err
		}
		var within []check.Finding
		for ; len(findings) > 0 && findings[0].Start < offset+int64(len(piece)); findings = findings[1:] {
			f := findings[0]
			f.Start, f.End = f.Start-offset, f.End-offset
			within = append(within, f)
		}
		if _, err := out.Write(c.repaired(name, piece, within)); err != nil {
			return err
		}
		offset += int64(len(piece))
	}
	_, err := io.Copy(out, in)
	return err
}

func (c *Copier) repaired(name string, piece []byte, findings []check.Finding) []byte {
	if len(findings) == 0 {
		return piece
	}
	patch := Patch{Name: name, path: paths.Real(name), before: piece, textFields: c.planner.TextFields}
	patch, skipped := planFile(patch, findings)
	c.Replaced, c.Skipped = c.Replaced+patch.Len(), append(c.Skipped, skipped...)
	content, _ := patch.after()
	return content
}

// nextPiece returns whole lines of a format whose lines can be read apart, so that a dump may be of any size.
// Of any other it returns everything, up to a byte past the limit.
func nextPiece(in *bufio.Reader, format document.Format) ([]byte, error) {
	if format != document.JSONLines && format != document.Text {
		return io.ReadAll(io.LimitReader(in, maxFileBytes+1))
	}
	piece, err := io.ReadAll(io.LimitReader(in, pieceBytes))
	if err != nil {
		return nil, err
	}
	rest, err := in.ReadBytes('\n')
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return append(piece, rest...), err
}
