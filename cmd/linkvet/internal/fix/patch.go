package fix

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/cmd/linkvet/internal/safefile"
	"github.com/linkvet/linkvet/extract"
)

// A Patch is the replacements in one file.
type Patch struct {
	// Name is the file as the inputs name it, and path the same with its symbolic links resolved.
	Name, path string
	before     []byte
	edits      []edit
}

// An edit replaces a link with the first of its spellings.
type edit struct {
	check.Finding
	spellings []spelling
}

// Len returns the number of replacements.
func (p Patch) Len() int { return len(p.edits) }

// after returns the new content, and where each replacement starts in it.
func (p Patch) after() (content []byte, starts []int64) {
	var copied int64
	for _, e := range p.edits {
		content = append(content, p.before[copied:e.Start]...)
		starts = append(starts, int64(len(content)))
		content, copied = append(content, e.spellings[0].text...), e.End
	}
	return append(content, p.before[copied:]...), starts
}

// misread returns the edits that do not read back from the new content as the address meant.
func (p Patch) misread(name string) (wrong []int) {
	content, starts := p.after()
	read := map[int64]spelling{}
	for link, err := range extract.Read(bytes.NewReader(content), name, extract.Options{}) {
		if err == nil {
			read[link.Start] = spelling{link.Text, link.URL}
		}
	}
	for i, e := range p.edits {
		if read[starts[i]] != e.spellings[0] {
			wrong = append(wrong, i)
		}
	}
	return wrong
}

// Apply replaces the file, unless it has changed since the patch was planned.
func (p Patch) Apply() error {
	return safefile.Write(p.path, func(w io.Writer) error {
		content, _ := p.after()
		if _, err := w.Write(content); err != nil {
			return err
		}
		if now, err := os.ReadFile(p.path); err != nil || !bytes.Equal(now, p.before) {
			return errChanged
		}
		return nil
	})
}

// Diff returns a unified diff that git apply accepts in the working folder.
func (p Patch) Diff() (string, error) {
	edits := make([]udiff.Edit, len(p.edits))
	for i, e := range p.edits {
		edits[i] = udiff.Edit{Start: int(e.Start), End: int(e.End), New: e.spellings[0].text}
	}
	name := filepath.ToSlash(fromWorkingFolder(p.path))
	diff, err := udiff.ToUnified(label("a/"+name), label("b/"+name), string(p.before), edits, udiff.DefaultContextLines)
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	return diff, nil
}

func fromWorkingFolder(path string) string {
	workDir, _ := os.Getwd()
	workDir, _ = filepath.EvalSymlinks(workDir)
	if relative, err := filepath.Rel(workDir, path); err == nil {
		return relative
	}
	return path
}

// label writes a name as git does: quoted if it must be, and with a tab after it if it has spaces.
func label(name string) string {
	switch {
	case strings.ContainsAny(name, "\"\\\t\n\r"):
		return strconv.Quote(name)
	case strings.Contains(name, " "):
		return name + "\t"
	}
	return name
}
