// Package drift finds out what has become of cited lines between two versions
// of a file. It works on text alone, and ignores white space at the ends of lines.
//
// It first looks for the very same lines (match.go), and then for lines that
// resemble them (resemble.go). If there are neither, the lines were removed.
package drift

import (
	"bytes"
	"hash/maphash"
	"slices"
	"sync"
	"unicode"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/ghlink"
)

// A Citation is a range of lines in the version of a file that their author saw.
// It is not safe for concurrent use.
type Citation struct {
	file  []line
	cited ghlink.LineRange
	// vocabulary is needed only for lines that have changed.
	vocabulary func() *vocabulary
}

// Cite returns the citation of some lines of a text. It is of no use unless the text has them.
func Cite(text []byte, cited ghlink.LineRange) (_ Citation, hasLines bool) {
	file := linesOf(text)
	return Citation{file, cited, sync.OnceValue(func() *vocabulary { return newVocabulary(file) })}, cited.Last <= len(file)
}

func (c Citation) above() []line { return c.file[:c.cited.First-1] }
func (c Citation) block() []line { return c.file[c.cited.First-1 : c.cited.Last] }
func (c Citation) below() []line { return c.file[c.cited.Last:] }

// recognisableLetters is how much text it takes to be known away from its surroundings.
const recognisableLetters = 12

// IsRecognisable reports whether finding the lines in another file would mean anything.
func (c Citation) IsRecognisable() bool { return c.letters() >= recognisableLetters }

func (c Citation) letters() (count int) {
	for _, l := range c.block() {
		count += l.letters
	}
	return count
}

// A Result says how the cited lines have fared.
type Result struct {
	Drift verdict.Drift
	// Now is where they are, or what has replaced them. It is zero if they were removed.
	Now ghlink.LineRange
	// Likeness is how much of them is left, from 0 to 1.
	Likeness float64
	// Excerpt is nil if they are current.
	Excerpt *verdict.Excerpt
}

// In looks for the cited lines in another version of their file. For a file that is gone, text is empty.
func (c Citation) In(text []byte) Result {
	now := linesOf(text)
	result := c.classify(now)
	if result.Drift != verdict.Current {
		result.Excerpt = c.excerpt(now, result.Now)
	}
	return result
}

// InOther looks for the cited lines in a file of another name, where they are never current.
func (c Citation) InOther(text []byte) Result {
	result := c.In(text)
	if result.Drift == verdict.Current {
		result.Drift = verdict.Shifted
		result.Excerpt = c.excerpt(linesOf(text), result.Now)
	}
	return result
}

// MovedTo looks for the cited lines in an unrelated file, as they would be just after a move. It
// allows for small edits, such as making a function public. A short line proves
// little by itself, so one of its neighbours must have come along.
func (c Citation) MovedTo(text []byte) Result {
	const minLikeness, proofLetters, reach = 0.8, 60, 4
	result := c.InOther(text)
	if result.Likeness < minLikeness {
		return Result{Drift: verdict.Removed}
	}
	neighbours := func(file []line, r ghlink.LineRange) []line {
		return slices.Concat(lastOf(file[:r.First-1], reach), firstOf(file[r.Last:], reach))
	}
	there := tally(neighbours(linesOf(text), result.Now))
	cameAlong := func(l line) bool { return l.isDistinctive() && there[l.key] > 0 }
	if c.letters() < proofLetters && !slices.ContainsFunc(neighbours(c.file, c.cited), cameAlong) {
		return Result{Drift: verdict.Removed}
	}
	return result
}

// ReplacedBy is the result for cited lines that history has traced to other lines of a text, however unlike they have become.
func (c Citation) ReplacedBy(text []byte, traced Result) Result {
	traced.Drift = verdict.Changed
	traced.Excerpt = c.excerpt(linesOf(text), traced.Now)
	return traced
}

func (c Citation) classify(now []line) Result {
	if slices.EqualFunc(c.file, now, isSame) {
		return Result{Drift: verdict.Current, Now: c.cited, Likeness: 1}
	}
	if start := c.find(now); start >= 0 {
		return c.intactAt(start)
	}
	found, likeness := c.resemblance(now)
	switch {
	case likeness == 0:
		return Result{Drift: verdict.Removed}
	case slices.EqualFunc(c.block(), now[found.First-1:found.Last], isSame):
		return c.intactAt(found.First - 1)
	}
	return Result{Drift: verdict.Changed, Now: found, Likeness: likeness}
}

// intactAt is the result for lines that now start at an index.
func (c Citation) intactAt(start int) Result {
	found := ghlink.LineRange{First: start + 1, Last: start + len(c.block())}
	if found == c.cited {
		return Result{Drift: verdict.Current, Now: found, Likeness: 1}
	}
	return Result{Drift: verdict.Shifted, Now: found, Likeness: 1}
}

// AreAlike reports whether two files have at least half of their lines in common, as git asks of a rename.
func AreAlike(a, b []byte) bool {
	isTrivial := func(l line) bool { return !l.isDistinctive() }
	first, second := slices.DeleteFunc(linesOf(a), isTrivial), slices.DeleteFunc(linesOf(b), isTrivial)
	inSecond := tally(second)
	common := 0
	for key, count := range tally(first) {
		common += min(count, inSecond[key])
	}
	return common > 0 && 2*common >= max(len(first), len(second))
}

// A lineKey is the same for lines that differ only in their indentation.
type lineKey uint64

type line struct {
	// text has no white space at its end.
	text []byte
	key  lineKey
	// letters counts digits too.
	letters int
}

// isDistinctive is false for a line such as "}" or "end", which could be anywhere.
func (l line) isDistinctive() bool { return l.letters >= 6 }

func isSame(a, b line) bool { return a.key == b.key && bytes.Equal(a.text, b.text) }

var seed = maphash.MakeSeed()

func linesOf(text []byte) []line {
	all := make([]line, 0, bytes.Count(text, []byte("\n"))+1)
	for content := range bytes.Lines(text) {
		content = bytes.TrimRight(content, " \t\r\n")
		all = append(all, line{
			text:    content,
			key:     lineKey(maphash.Bytes(seed, bytes.TrimSpace(content))),
			letters: countLetters(content),
		})
	}
	return all
}

func countLetters(text []byte) (count int) {
	for _, r := range string(text) {
		if isLetterOrDigit(r) {
			count++
		}
	}
	return count
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func tally(all []line) map[lineKey]int {
	counts := make(map[lineKey]int, len(all))
	for _, l := range all {
		counts[l.key]++
	}
	return counts
}
