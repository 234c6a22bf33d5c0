package drift

import (
	"strings"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/ghlink"
)

// A report holds two passages for every link that has drifted, so they are kept short.
const (
	maxPassageLines = 20
	maxLineBytes    = 200
	// leadingLines are shown above the first change in a long citation.
	leadingLines = 3
	ellipsis     = "…"
)

// excerpt shows the cited lines beside those that were found for them. If they are too many, it starts where they differ.
func (c Citation) excerpt(now []line, found ghlink.LineRange) *verdict.Excerpt {
	before := c.block()
	if found == (ghlink.LineRange{}) {
		return &verdict.Excerpt{Then: passage(before, c.cited.First)}
	}
	after := now[found.First-1 : found.Last]
	same := 0
	for same < min(len(before), len(after)) && before[same].key == after[same].key {
		same++
	}
	skipped := 0
	if longest := max(len(before), len(after)); longest > maxPassageLines && same < longest {
		skipped = max(0, same-leadingLines)
	}
	return &verdict.Excerpt{
		Then: passage(before[skipped:], c.cited.First+skipped),
		Now:  passage(after[skipped:], found.First+skipped),
	}
}

// passage has an ellipsis wherever the end of a line, or of the lines, was cut off.
func passage(lines []line, firstLine int) verdict.Passage {
	var shown []string
	for _, l := range firstOf(lines, maxPassageLines) {
		start := strings.ToValidUTF8(string(l.text[:min(len(l.text), maxLineBytes)]), "")
		if len(l.text) > maxLineBytes {
			start += ellipsis
		}
		shown = append(shown, start)
	}
	if len(lines) > maxPassageLines {
		shown = append(shown, ellipsis)
	}
	return verdict.Passage{FirstLine: firstLine, Text: strings.Join(shown, "\n")}
}
