package input

import (
	"bytes"

	"github.com/linkvet/linkvet/internal/ascii"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// opensAsText matches a few words before any control byte, which no binary format has.
var opensAsText = lazyregexp.New(`^(?:[^\x00-\x20\x{FFFD}]+[ \t\r\n]+){4}`)

// IsBinary tells a binary file from text into which NULs were pasted.
func IsBinary(head []byte) bool {
	if bytes.IndexByte(head, 0) < 0 || opensAsText().Match(bytes.TrimSpace(head)) {
		return false
	}
	const escape, strays = 0x1b, 3
	controls := 0
	for _, c := range head {
		if c < ' ' && !ascii.IsSpace(c) && c != escape {
			controls++
		}
	}
	return controls > max(strays, len(head)/100)
}
