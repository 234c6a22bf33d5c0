package input

import (
	"bytes"

	"github.com/linkvet/linkvet/internal/ascii"
)

// IsBinary tells a binary file from text with a stray NUL, which scraped text has.
func IsBinary(head []byte) bool {
	if bytes.IndexByte(head, 0) < 0 {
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
