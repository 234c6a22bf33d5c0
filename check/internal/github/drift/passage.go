package drift

import (
	"bytes"
	"strings"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/ghlink"
)

// A report holds two passages for every link that has drifted, so they are kept short.
const (
	maxPassageLines = 20
	maxLineBytes    = 200
	ellipsis        = "…"
)

// passage returns the lines of a range, with an ellipsis wherever it was cut.
func passage(text []byte, r ghlink.LineRange) verdict.Passage {
	var shown []string
	number := 0
	for content := range bytes.Lines(text) {
		number++
		if number < r.First {
			continue
		}
		if number > r.Last {
			break
		}
		if len(shown) == maxPassageLines {
			shown = append(shown, ellipsis)
			break
		}
		content = trimEnd(content)
		start := strings.ToValidUTF8(string(content[:min(len(content), maxLineBytes)]), "")
		if len(content) > maxLineBytes {
			start += ellipsis
		}
		shown = append(shown, start)
	}
	return verdict.Passage{FirstLine: r.First, Text: strings.Join(shown, "\n")}
}
