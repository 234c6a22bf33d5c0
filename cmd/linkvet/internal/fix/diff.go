package fix

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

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
	const usualContext = 3
	lines, changes := slices.Collect(strings.Lines(string(content))), p.changesIn(content)
	for context := usualContext; context > 0; context-- {
		diff = fmt.Sprintf("--- %s\n+++ %s\n%s", diffName("a/"+name), diffName("b/"+name), hunks(lines, changes, context))
		if sanitize.MaskProse(diff) == diff {
			break
		}
	}
	return diff, nil
}

// A change puts new lines in place of those from first up to end, which count from 0.
type change struct {
	first, end int
	lines      []string
}

// changesIn joins the replacements that share a line.
func (p *Patch) changesIn(content []byte) (changes []change) {
	newline := []byte("\n")
	line, offset := 0, int64(0)
	for left := p.replacements(); len(left) > 0; {
		start := offset + int64(bytes.LastIndex(content[offset:left[0].start], newline)+1)
		first := line + bytes.Count(content[offset:start], newline)
		var text strings.Builder
		offset = start
		for ; len(left) > 0 && !bytes.Contains(content[offset:left[0].start], newline); left = left[1:] {
			text.Write(content[offset:left[0].start])
			text.WriteString(left[0].text)
			offset = left[0].end
		}
		line = first + bytes.Count(content[start:offset], newline) + 1
		for rest := range bytes.Lines(content[offset:]) {
			text.Write(rest)
			offset += int64(len(rest))
			break
		}
		changes = append(changes, change{first, line, slices.Collect(strings.Lines(text.String()))})
	}
	return changes
}

// hunks takes linear time. go-udiff counts lines from the file's start for each change, which a dump cannot afford.
func hunks(lines []string, changes []change, context int) string {
	var all strings.Builder
	growth := 0
	for len(changes) > 0 {
		var body strings.Builder
		start, growthBefore := max(changes[0].first-context, 0), growth
		line := start
		for ; len(changes) > 0 && changes[0].first-line <= 2*context; changes = changes[1:] {
			c := changes[0]
			writeLines(&body, " ", lines[line:c.first])
			writeLines(&body, "-", lines[c.first:c.end])
			writeLines(&body, "+", c.lines)
			growth += len(c.lines) - (c.end - c.first)
			line = c.end
		}
		end := min(line+context, len(lines))
		writeLines(&body, " ", lines[line:end])
		fmt.Fprintf(&all, "@@ -%s +%s @@\n%s", lineRange(start, end), lineRange(start+growthBefore, end+growth), body.String())
	}
	return all.String()
}

func writeLines(body *strings.Builder, mark string, lines []string) {
	for _, line := range lines {
		body.WriteString(mark + line)
		if !strings.HasSuffix(line, "\n") {
			body.WriteString("\n\\ No newline at end of file\n")
		}
	}
}

func lineRange(start, end int) string {
	if end-start == 1 {
		return strconv.Itoa(end)
	}
	return fmt.Sprintf("%d,%d", start+1, end-start)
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
