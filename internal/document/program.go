package document

import (
	"bytes"

	"github.com/linkvet/linkvet/internal/lazyregexp"
)

var (
	// codeLine matches a line that ends or starts as those of programs do, or that sets one value.
	codeLine = lazyregexp.New(`[;{}(\[]$|^(?://|/\*|#[! ]|#include|;;|-- |end$|[)\]}<])|` +
		`^(?:- )?[\w.-]+ ?(?:[:=] ?[^\s/]\S*|:)$`)
	// proseLine matches the start of a sentence at the margin, where a program has none, or a fence around code.
	proseLine = lazyregexp.New("(?m)^(?:(?:[\\pL'’]+[,.:]? ){6}|```)")
)

// IsCode reports whether a file of the [Unknown] category, and without records, is a program.
func IsCode(name string, head []byte) bool {
	// No list has Julia, as its ending is also that of JSON Lines.
	if endingOf(name) == ".jl" || bytes.HasPrefix(head, []byte("#!")) {
		return true
	}
	const fewestLines = 3
	var lines, code int
	for line := range bytes.Lines(head) {
		if line = bytes.TrimSpace(line); len(line) == 0 {
			continue
		}
		lines++
		if codeLine().Match(line) {
			code++
		}
	}
	return code >= fewestLines && 3*code > lines && !proseLine().Match(head)
}
