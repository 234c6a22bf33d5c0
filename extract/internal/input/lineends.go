package input

import (
	"bufio"
	"bytes"
	"io"
)

// withLineFeeds reads a file whose lines all end in CR as if they ended in LF.
// Among LFs a lone CR is left alone, so that lines count as they do in git.
func withLineFeeds(r *bufio.Reader, head []byte) *bufio.Reader {
	if first := bytes.IndexByte(head, '\r'); first < 0 || first == len(head)-1 || bytes.IndexByte(head, '\n') >= 0 {
		return r
	}
	return bufio.NewReaderSize(carriageReturns{r}, bufferBytes)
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
