package input

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// maxWindowBytes is the memory that a Zstandard file may ask for. The zstd command has the same limit.
const maxWindowBytes = 128 << 20

// TrimCompression returns the name without a final .gz or .zst, and reports whether it had one.
func TrimCompression(name string) (string, bool) {
	switch extension := path.Ext(name); strings.ToLower(extension) {
	case ".gz", ".zst", ".zstd":
		return strings.TrimSuffix(name, extension), true
	}
	return name, false
}

// IsCompressed reports whether the file that starts with head is gzip or Zstandard.
func IsCompressed(head []byte) bool { return isGzip(head) || isZstd(head) }

func isGzip(head []byte) bool { return bytes.HasPrefix(head, []byte("\x1f\x8b")) }

// isZstd also knows a skippable frame, which pzstd writes first (RFC 8878, section 3.1.2).
func isZstd(head []byte) bool {
	return bytes.HasPrefix(head, []byte("\x28\xb5\x2f\xfd")) || len(head) >= 4 && head[0]&0xf0 == 0x50 && string(head[1:4]) == "\x2a\x4d\x18"
}

// Decompress returns the content of r, which may be compressed. It goes by the
// first bytes, because standard input has no name.
func Decompress(r *bufio.Reader) (io.Reader, error) {
	const magicBytes = 4
	head, err := r.Peek(magicBytes)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case isGzip(head):
		content, err := gzip.NewReader(r)
		return archive{content}, explain(err)
	case isZstd(head):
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
		return fmt.Errorf("the archive needs a window over the limit of %d MiB: pipe it in from zstd -dc --long=31", maxWindowBytes>>20)
	}
	return fmt.Errorf("the archive is damaged: %w", err)
}
