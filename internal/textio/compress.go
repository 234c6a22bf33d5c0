package textio

import (
	"bufio"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/linkvet/linkvet/internal/document"
)

// maxWindowBytes is the memory that a Zstandard file may ask for. The zstd command has the same limit.
const maxWindowBytes = 128 << 20

// Decompress returns the content of a source that may be compressed.
func Decompress(source io.Reader) (io.Reader, error) {
	r := bufio.NewReader(source)
	head, err := r.Peek(document.MarkBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	var content io.Reader
	switch document.CompressionOf(head) {
	case document.Uncompressed:
		return r, nil
	case document.Gzip:
		content, err = gzip.NewReader(r)
	case document.Zstd:
		// With a concurrency of 1 it starts no goroutines, and so needs no closing.
		content, err = zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindowBytes))
	case document.Bzip2:
		content = bzip2.NewReader(r)
	}
	return archive{content}, explain(err)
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
	switch document.CompressionOf(head) {
	case document.Uncompressed:
		return plain{w}, nil
	case document.Gzip:
		return gzip.NewWriter(w), nil
	case document.Zstd:
		return zstd.NewWriter(w)
	default:
		return nil, errors.ErrUnsupported
	}
}

type plain struct{ io.Writer }

func (plain) Close() error { return nil }
