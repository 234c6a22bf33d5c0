package fix

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/linkvet/linkvet/internal/paths"
	"github.com/linkvet/linkvet/internal/sanitize"
)

// Diff returns a unified diff that git apply accepts in the working folder.
// It has fewer lines of context if that keeps a secret out of it.
func (p *Patch) Diff() (diff string, err error) {
	name := p.path
	if relative, err := filepath.Rel(paths.Real("."), name); err == nil {
		name = relative
	}
	name = filepath.ToSlash(name)
	content, err := p.readWhole()
	if err != nil {
		return "", fmt.Errorf("%s has no diff, though --write and --to can repair it: %w", name, err)
	}
	before, edits := string(content), p.replacementsByLine(content)
	for context := udiff.DefaultContextLines; context > 0; context-- {
		if diff, err = udiff.ToUnified(diffName("a/"+name), diffName("b/"+name), before, edits, context); err != nil {
			return "", fmt.Errorf("%s: %w", name, err)
		}
		if sanitize.MaskProse(diff) == diff {
			break
		}
	}
	return diff, nil
}

// replacementsByLine joins those in one line, as the diff would otherwise rebuild a long line for each.
func (p *Patch) replacementsByLine(content []byte) (joined []udiff.Edit) {
	var text strings.Builder
	for _, r := range p.replacements() {
		if last := len(joined) - 1; last >= 0 && bytes.IndexByte(content[joined[last].End:r.start], '\n') < 0 {
			text.Write(content[joined[last].End:r.start])
		} else {
			text.Reset()
			joined = append(joined, udiff.Edit{Start: int(r.start)})
		}
		text.WriteString(r.text)
		joined[len(joined)-1].End = int(r.end)
		joined[len(joined)-1].New = text.String()
	}
	return joined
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
