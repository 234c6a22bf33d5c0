package extract

import (
	"html"
	"regexp"
	"sort"
	"strings"
)

// decodedText is text with a format's escapes resolved, which remembers where
// each piece of it came from.
type decodedText struct {
	text   []byte
	pieces []piece
}

// A piece is a run copied from the source, or what one escape stands for.
type piece struct {
	offset int // in decodedText.text
	source span
}

func (d *decodedText) reset() { d.text, d.pieces = d.text[:0], d.pieces[:0] }

func (d *decodedText) add(text []byte, source span) {
	if len(text) > 0 {
		d.pieces = append(d.pieces, piece{len(d.text), source})
		d.text = append(d.text, text...)
	}
}

// sourceOf maps a range of the decoded text back to the source.
func (d *decodedText) sourceOf(at span) span {
	first, _ := d.pieceAt(at.start)
	last, lastEnd := d.pieceAt(at.end - 1)
	return span{first.source.start + at.start - first.offset, last.source.end - (lastEnd - at.end)}
}

func (d *decodedText) pieceAt(offset int) (found piece, end int) {
	next := max(1, sort.Search(len(d.pieces), func(i int) bool { return d.pieces[i].offset > offset }))
	if next == len(d.pieces) {
		return d.pieces[next-1], len(d.text)
	}
	return d.pieces[next-1], d.pieces[next].offset
}

var entity = regexp.MustCompile(`&#?[0-9A-Za-z]+;`)

// decodeEntities resolves complete character references only. Browsers leave
// "&copy=1" alone in an address, where html.UnescapeString would not.
func decodeEntities(text string) string {
	if !strings.Contains(text, ";") {
		return text
	}
	return entity.ReplaceAllStringFunc(text, decodeEntity)
}

func decodeEntity(reference string) string {
	decoded := html.UnescapeString(reference)
	if len(decoded) > 1 && strings.HasSuffix(decoded, ";") {
		return reference
	}
	return decoded
}

// withEntitiesDecoded is decodeEntities for a stretch of source that is still to be scanned.
func withEntitiesDecoded(source []byte, at span) *decodedText {
	var decoded decodedText
	copied := at.start
	for _, match := range entity.FindAllIndex(source[at.start:at.end], -1) {
		reference := span{at.start + match[0], at.start + match[1]}
		decoded.add(source[copied:reference.start], span{copied, reference.start})
		decoded.add([]byte(decodeEntity(string(source[reference.start:reference.end]))), reference)
		copied = reference.end
	}
	decoded.add(source[copied:at.end], span{copied, at.end})
	return &decoded
}
