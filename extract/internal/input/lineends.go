package input

import (
	"bufio"
	"io"

	"github.com/linkvet/linkvet/internal/textio"
)

// withLineFeeds reads a file whose lines all end in CR as if they ended in LF.
func withLineFeeds(r *bufio.Reader, head []byte) *bufio.Reader {
	if !textio.EndsLinesWithCR(head) {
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
