// Package drift finds out what has become of cited lines between two versions
// of a file. It works on text alone, and ignores white space at the ends of lines.
package drift

import (
	"bytes"
	"hash/maphash"
	"slices"
	"unicode"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/ghlink"
)

// A Result says how the cited lines have fared.
type Result struct {
	Drift verdict.Drift
	// Now is where they are, or what has replaced them. It is zero if they were removed.
	Now ghlink.LineRange
	// Excerpt is nil if they are current.
	Excerpt *verdict.Excerpt
}

// Compare looks for the cited lines of then, which must have them, in now.
// For a file that is gone, now is empty.
func Compare(then, now []byte, cited ghlink.LineRange) Result {
	var r Result
	r.Drift, r.Now = classify(linesOf(then), linesOf(now), cited)
	if r.Drift != verdict.Current {
		r.Excerpt = &verdict.Excerpt{Then: passage(then, cited), Now: passage(now, r.Now)}
	}
	return r
}

func classify(then, now []line, cited ghlink.LineRange) (verdict.Drift, ghlink.LineRange) {
	if slices.Equal(then, now) {
		return verdict.Current, cited
	}
	switch start := find(then, now, cited); {
	case start == cited.First-1:
		return verdict.Current, cited
	case start >= 0:
		return verdict.Shifted, ghlink.LineRange{First: start + 1, Last: start + cited.Last - cited.First + 1}
	}
	if replacement, ok := regionOf(then, now, cited).replacement(then, now, cited); ok {
		return verdict.Changed, replacement
	}
	return verdict.Removed, ghlink.LineRange{}
}

// A line stands in for its text, and is quicker to compare.
type line struct {
	hash uint64
	// distinctive is false for a line such as "}" or "end", which could be anywhere.
	distinctive bool
}

var (
	lineSeed  = maphash.MakeSeed()
	blankLine = line{hash: maphash.Bytes(lineSeed, nil)}
)

func linesOf(text []byte) []line {
	const fewestLetters = 6
	var all []line
	for content := range bytes.Lines(text) {
		letters := 0
		for _, r := range string(content) {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				letters++
			}
		}
		all = append(all, line{maphash.Bytes(lineSeed, trimEnd(content)), letters >= fewestLetters})
	}
	return all
}

func trimEnd(content []byte) []byte { return bytes.TrimRight(content, " \t\r\n") }
