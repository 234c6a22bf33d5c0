package markdown

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"

	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/ascii"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// This file finds what was meant as a link, but that Markdown does not show as one.

// maxFlawBytes is the most that is read on either side of the "][" or "](" of a flawed link.
const maxFlawBytes = 200

// undefinedLabels reports each [text][label] whose "][" is in a run of text.
// Had its label a definition, the parser would have made a link of it.
func (w *walker) undefinedLabels(run scan.Span) {
	for !w.tags.InLink {
		n := bytes.Index(w.Slice(run), []byte("]["))
		if n < 0 {
			return
		}
		middle := run.Start + n
		run.Start = middle + len("][")
		text := scan.Between(w.SkipBack(middle, middle-maxFlawBytes, isNotBracket), middle)
		label := scan.Between(run.Start, w.Skip(run.Start, min(run.End-1, run.Start+maxFlawBytes), isNotBracket))
		link := scan.Between(text.Start-1, label.End+1)
		isWhole := w.HasAt(link.Start, "[") && w.HasAt(label.End, "]") && link.End <= run.End
		if isWhole && standsAlone(w.Text, link) && readsAsLink(w.Slice(text), w.Slice(label)) {
			w.Add(scan.Hit{Span: link, Form: scan.UndefinedLabel, Label: string(w.Slice(text))})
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

var (
	bullet         = lazyregexp.New(`(?:^|\s)[-*+] +$`)
	definitionLine = lazyregexp.New(`(?m)^ *\[[^\[\]\n]+\]: *\S+\s*$`)
)

// isPairOfTags tells a list item such as "* [name][urgent] text" in a document that has no definitions.
func (w *walker) isPairOfTags(found scan.Hit) bool {
	return found.Form == scan.UndefinedLabel && w.HasAt(found.End, " ") &&
		bullet().Match(w.Before(found.Start, len("\n*   "))) && bytes.IndexByte(w.Slice(found.Span), '`') < 0
}

var emptyDestination = lazyregexp.New(`(?s)^.*?\]\(\s*(?:<>\s*)?\)`)

// emptyAddress reports [text](). A badge is often given no address on purpose, and f[x]() is a call.
func (w *walker) emptyAddress(link ast.Node) {
	start, text := link.Pos(), link.FirstChild()
	if text == nil || text.Kind() == ast.KindImage || start < 0 || w.tags.InLink {
		return
	}
	at := scan.Between(start, start+len(emptyDestination().Find(w.After(start, maxFlawBytes))))
	if at.End > start && standsAlone(w.Text, at) {
		w.Add(scan.Hit{Span: at, Form: scan.EmptyAddress, Label: w.labelOf(link)})
	}
}

// isLeftOpen reports whether a block of code hides a link because its author forgot to close the fence.
// It then runs to the end of the document, or through what was meant to open the next block.
func isLeftOpen(text scan.Text, block *ast.CodeBlock, code scan.Span) bool {
	if block.CodeBlockKind != ast.CodeBlockKindFenced || block.Parent().Kind() != ast.KindDocument {
		return false
	}
	if code.End < len(text) {
		fence := fenceOpening(text, text.LineAt(block.Pos()))
		before, after, _ := bytes.Cut(text.Slice(code), slices.Concat([]byte("\n"), fence))
		namesLanguage := ascii.IsLetter(scan.Text(after).ByteAt(0))
		return namesLanguage && bytes.Contains(before, []byte("]("))
	}
	return bytes.Contains(text.Slice(code), []byte("]("))
}
