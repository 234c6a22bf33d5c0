package document

import (
	"bytes"
	"path"
	"strings"

	"github.com/linkvet/linkvet/internal/ascii"
)

// MarkBytes is how much of a file's start tells that it is compressed or Parquet. Parquet ends with its mark too.
const MarkBytes = 4

// TrimCompression returns the name without a final .gz, .zst or .bz2, and reports whether it had one.
func TrimCompression(name string) (string, bool) {
	switch extension := path.Ext(name); strings.ToLower(extension) {
	case ".gz", ".zst", ".zstd", ".bz2":
		return strings.TrimSuffix(name, extension), true
	}
	return name, false
}

// IsPacked reports whether a file with this content is compressed or Parquet.
// The offsets of its links are then not the file's, so it cannot be edited in place.
func IsPacked(content []byte) bool {
	isWholeParquet := IsParquet(content) && bytes.HasSuffix(content, content[:MarkBytes])
	return CompressionOf(content) != Uncompressed || isWholeParquet
}

// IsParquet goes by a file's first bytes, and also knows an encrypted file.
func IsParquet(head []byte) bool {
	return bytes.HasPrefix(head, []byte("PAR1")) || bytes.HasPrefix(head, []byte("PARE"))
}

// A Compression is the format that a file is compressed in.
type Compression uint8

// The compressions that can be read.
const (
	Uncompressed Compression = iota
	Gzip
	Zstd
	Bzip2
)

// CompressionOf goes by a file's first bytes, because standard input has no name.
func CompressionOf(head []byte) Compression {
	// pzstd writes a skippable frame first (RFC 8878, section 3.1.2).
	isSkippable := len(head) >= MarkBytes && head[0]&0xf0 == 0x50 && string(head[1:MarkBytes]) == "\x2a\x4d\x18"
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		return Gzip
	case isSkippable || bytes.HasPrefix(head, []byte("\x28\xb5\x2f\xfd")):
		return Zstd
	case len(head) >= MarkBytes && bytes.HasPrefix(head, []byte("BZh")) && ascii.IsDigit(head[3]):
		return Bzip2
	}
	return Uncompressed
}
