package input

import (
	"bufio"
	"bytes"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// decode yields UTF-8 as it is, stray bytes included, and UTF-16 with a BOM as UTF-8.
func decode(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// withLineFeeds reads a file whose lines all end in CR as if they ended in LF.
// Among LFs a lone CR is left alone, so that lines count as they do in git.
func withLineFeeds(r *bufio.Reader, head []byte) *bufio.Reader {
	if first := bytes.IndexByte(head, '\r'); first < 0 || first == len(head)-1 || bytes.IndexByte(head, '\n') >= 0 {
		return r
	}
	return bufio.NewReader(carriageReturns{r})
}

type carriageReturns struct{ io.Reader }

func (c carriageReturns) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	for i := range n {
		if p[i] == '\r' {
			p[i] = '\n'
		}
	}
	return n, err
}
