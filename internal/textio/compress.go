package textio

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/linkvet/linkvet/internal/document"
)

// maxWindowBytes is the memory that a Zstandard file may ask for. The zstd command has the same limit.
const maxWindowBytes = 128 << 20

// IsCompressed goes by a file's first bytes.
func IsCompressed(head []byte) bool { return document.IsGzip(head) || document.IsZstd(head) }

// Decompress returns the content of a source that may be compressed. It goes by the
// first bytes, because standard input has no name.
func Decompress(source io.Reader) (io.Reader, error) {
	r := bufio.NewReader(source)
	head, err := r.Peek(document.MarkBytes)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case document.IsGzip(head):
		content, err := gzip.NewReader(r)
		return archive{content}, explain(err)
	case document.IsZstd(head):
		// With a concurrency of 1 it starts no goroutines, and so needs no closing.
		content, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindowBytes))
		return archive{content}, explain(err)
	}
	return r, nil
}

// An archive puts a decompressor's errors in a user's terms.
type archive struct{ content io.Reader }

func (a archive) Read(p []byte) (int, error) {
	n, err := a.content.Read(p)
	return n, explain(err)
}

func explain(err error) error {
	switch {
	case err == nil || errors.Is(err, io.EOF):
		return err
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("the archive is cut off: %w", err)
	case errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return fmt.Errorf("the archive needs a window over the limit of %d MiB: pipe it in from zstd -dc --long=31",
			maxWindowBytes>>20)
	}
	return fmt.Errorf("the archive is damaged: %w", err)
}

// CompressLike compresses as a file that starts with head is compressed, or not at all. Close the result.
func CompressLike(w io.Writer, head []byte) (io.WriteCloser, error) {
	switch {
	case document.IsGzip(head):
		return gzip.NewWriter(w), nil
	case document.IsZstd(head):
		return zstd.NewWriter(w)
	}
	return plain{w}, nil
}

type plain struct{ io.Writer }

func (plain) Close() error { return nil }
