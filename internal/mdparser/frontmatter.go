package mdparser

import (
	"bytes"

	"github.com/linkvet/linkvet/internal/lazyregexp"
)

var frontMatter = lazyregexp.New(`(?s)\A(?:---[ \t\r]*\n\s*(?:#|[^\n:]+:).*?\n(?:---|\.\.\.)|\+\+\+[ \t\r]*\n.*?\n\+\+\+)[ \t\r]*(?:\n|\z)`)

// FrontMatterEnd returns the length of a document's YAML or TOML front matter.
func FrontMatterEnd(source []byte) int { return len(frontMatter().Find(source)) }

// WithoutFrontMatter blanks the front matter, so that offsets stay as they are.
// It does not change source.
func WithoutFrontMatter(source []byte) []byte {
	end := FrontMatterEnd(source)
	if end == 0 {
		return source
	}
	return append(bytes.Repeat([]byte{'\n'}, end), source[end:]...)
}
