package fix

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/cmd/linkvet/internal/safefile"
	"github.com/linkvet/linkvet/internal/paths"
	"github.com/linkvet/linkvet/internal/secret"
)

// A Patch is the replacements in one file.
type Patch struct {
	// Name is the file as the inputs name it, and path the same with its symbolic links resolved.
	Name, path string
	before     []byte
	edits      []edit
	textFields []string
}

// An edit replaces a link with the first of its spellings.
type edit struct {
	check.Finding
	spellings []spelling
	// labels are the places that show the old address to a reader.
	labels []label
}

// Len returns the number of links that are replaced.
func (p Patch) Len() int { return len(p.edits) }

// replacements returns the changes to links and to their labels, in order. A label that is itself
// a link is changed as one.
func (p Patch) replacements() []udiff.Edit {
	var all []udiff.Edit
	for _, e := range p.edits {
		all = append(all, udiff.Edit{Start: int(e.Start), End: int(e.End), New: e.spellings[0].text})
	}
	links := all
	for _, e := range p.edits {
		for _, l := range e.labels {
			next := sort.Search(len(links), func(i int) bool { return links[i].End > l.start })
			isLink := next < len(links) && links[next].Start < l.end
			// A bracket could end the label early.
			if text := l.shorten(e.spellings[0].text); !isLink && !strings.ContainsAny(text, "[]") {
				all = append(all, udiff.Edit{Start: l.start, End: l.end, New: text})
			}
		}
	}
	udiff.SortEdits(all)
	return slices.CompactFunc(all, func(a, b udiff.Edit) bool { return a.Start == b.Start })
}

// replacementsByLine joins those in one line, as the diff would otherwise rebuild a long line for each.
func (p Patch) replacementsByLine() (joined []udiff.Edit) {
	var text strings.Builder
	for _, r := range p.replacements() {
		if last := len(joined) - 1; last >= 0 && bytes.IndexByte(p.before[joined[last].End:r.Start], '\n') < 0 {
			text.Write(p.before[joined[last].End:r.Start])
		} else {
			text.Reset()
			joined = append(joined, r)
		}
		text.WriteString(r.New)
		joined[len(joined)-1].End, joined[len(joined)-1].New = r.End, text.String()
	}
	return joined
}

// after returns the new content, and for the old start of each replacement its new one.
func (p Patch) after() (content []byte, starts map[int64]int64) {
	copied, starts := 0, map[int64]int64{}
	for _, r := range p.replacements() {
		content = append(content, p.before[copied:r.Start]...)
		starts[int64(r.Start)] = int64(len(content))
		content, copied = append(content, r.New...), r.End
	}
	return append(content, p.before[copied:]...), starts
}

func (p Patch) with(edits ...edit) Patch {
	p.edits = slices.Concat(p.edits, edits)
	return p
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
// It has fewer lines of context if that keeps a secret out of it.
func (p Patch) Diff() (diff string, err error) {
	name := p.path
	if relative, err := filepath.Rel(paths.Real("."), name); err == nil {
		name = relative
	}
	name = filepath.ToSlash(name)
	before, edits := string(p.before), p.replacementsByLine()
	for context := udiff.DefaultContextLines; context > 0; context-- {
		if diff, err = udiff.ToUnified(diffName("a/"+name), diffName("b/"+name), before, edits, context); err != nil {
			return "", fmt.Errorf("%s: %w", name, err)
		}
		if secret.MaskProse(diff) == diff {
			break
		}
	}
	return diff, nil
}

// diffName writes a name as git does: quoted if it must be, and with a tab after it if it has spaces.
func diffName(name string) string {
	switch {
	case strings.ContainsAny(name, "\"\\\t\n\r"):
		return strconv.Quote(name)
	case strings.Contains(name, " "):
		return name + "\t"
	}
	return name
}
