package markdown

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"

	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/ascii"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// maxFlawBytes is the most that is read on either side of the "][" or "](" of a flawed link.
const maxFlawBytes = 200

// nextReference returns the first [text][label] whose "][" is within a span, and the offset to go on from.
func nextReference(source scan.Text, within scan.Span) (reference scan.Span, next int, ok bool) {
	for next = within.Start; ; {
		n := bytes.Index(source[next:within.End], []byte("]["))
		if n < 0 {
			return scan.Span{}, within.End, false
		}
		middle := next + n
		next = middle + len("][")
		start := source.SkipBack(middle, middle-maxFlawBytes, isNotBracket) - 1
		end := source.Skip(next, min(len(source), next+maxFlawBytes), isNotBracket)
		reference = scan.Between(start, end+1)
		if source.ByteAt(start) == '[' && source.ByteAt(end) == ']' && standsAlone(source, reference) &&
			readsAsLink(source[start+1:middle], source[next:end]) {
			return reference, next, true
		}
	}
}

func isNotBracket(c byte) bool { return c != '[' && c != ']' }

// standsAlone tells a link from an index, as in x[i][j], and from a row of tags, as in [a][b][c].
func standsAlone(source scan.Text, at scan.Span) bool {
	before := source.ByteAt(at.Start - 1)
	followsName := ascii.IsAlphanumeric(before) || before == '_' && ascii.IsAlphanumeric(source.ByteAt(at.Start-2))
	return !followsName && !ascii.IsOneOf(before, `])}\`) && !ascii.IsOneOf(source.ByteAt(at.End), "[({")
}

var (
	// characterClass matches the inside of a regular expression's [a-z0-9].
	characterClass = lazyregexp.New(`^\^|^[^\w\s]*(?:_?(?:a-[fz]|A-[FZ]|[01]-\d)[^\w\s]*)+_?$`)
	paragraphBreak = lazyregexp.New(`\n\s*\n`)
)

// readsAsLink tells a link from citations, as in [1][2], from footnotes, patterns and pairs of letters.
func readsAsLink(text, label []byte) bool {
	isPairOfLetters := utf8.RuneCount(text) <= 1 && utf8.RuneCount(label) <= 1
	isPattern := characterClass().Match(text) || characterClass().Match(label) || bytes.HasSuffix(text, []byte(`\`))
	spansParagraphs := paragraphBreak().Match(text) || paragraphBreak().Match(label)
	return bytes.ContainsFunc(text, unicode.IsLetter) && !isPairOfLetters && !isPattern && !spansParagraphs
}

// undefinedLabels reports what looks like a reference link in a run of text.
// Had its label a definition, the parser would have made a link of it.
func (w *walker) undefinedLabels(run scan.Span) {
	for !w.tags.InLink {
		reference, next, ok := nextReference(w.Text, run)
		if !ok {
			return
		}
		run.Start = next
		if reference.End <= run.End && !w.isPairOfTags(reference) {
			found := scan.Hit{Span: reference, Form: scan.UndefinedLabel}
			if w.Describe {
				found.Label = string(w.Text[reference.Start+1 : next-len("][")])
			}
			w.Add(found)
		}
	}
}

var (
	bullet         = lazyregexp.New(`(?:^|\s)[-*+] +$`)
	definitionLine = lazyregexp.New(`(?m)^ *\[[^\[\]\n]+\]: *\S+\s*$`)
)

// isPairOfTags tells a list item such as "* [name][urgent] text" in a document that has no definitions.
func (w *walker) isPairOfTags(at scan.Span) bool {
	return w.ByteAt(at.End) == ' ' && bullet().Match(w.Before(at.Start, len("\n*   "))) &&
		bytes.IndexByte(w.Slice(at), '`') < 0 && !w.hasDefinitions()
}

var emptyDestination = lazyregexp.New(`\]\(\s*(?:<>\s*)?\)`)

// emptyAddress reports [text](). A badge is often given no address on purpose, and f[x]() is a call.
func (w *walker) emptyAddress(link ast.Node) {
	start, text := link.Pos(), link.FirstChild()
	if text == nil || text.Kind() == ast.KindImage || start < 0 || w.tags.InLink {
		return
	}
	if at := emptyDestination().FindIndex(w.After(start, maxFlawBytes)); at != nil &&
		standsAlone(w.Text, scan.Between(start, start+at[1])) {
		w.Add(scan.Hit{
			Span: scan.Between(start, start+at[1]), Form: scan.EmptyAddress, Label: w.labelOf(link),
		})
	}
}
