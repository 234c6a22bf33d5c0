package document

import (
	"bytes"
	"path"
	"strings"
)

// MarkBytes is how much of a file's start tells that it is compressed or Parquet. Parquet ends with its mark too.
const MarkBytes = 4

// TrimCompression returns the name without a final .gz or .zst, and reports whether it had one.
func TrimCompression(name string) (string, bool) {
	switch extension := path.Ext(name); strings.ToLower(extension) {
	case ".gz", ".zst", ".zstd":
		return strings.TrimSuffix(name, extension), true
	}
	return name, false
}

// IsPacked reports whether a file with this content is compressed or Parquet.
// The offsets of its links are then not the file's, so it cannot be edited in place.
func IsPacked(content []byte) bool {
	isWholeParquet := IsParquet(content) && bytes.HasSuffix(content, content[:MarkBytes])
	return IsGzip(content) || IsZstd(content) || isWholeParquet
}

// IsParquet goes by a file's first bytes, and also knows an encrypted file.
func IsParquet(head []byte) bool {
	return bytes.HasPrefix(head, []byte("PAR1")) || bytes.HasPrefix(head, []byte("PARE"))
}

// IsGzip goes by a file's first bytes.
func IsGzip(head []byte) bool { return bytes.HasPrefix(head, []byte("\x1f\x8b")) }

// IsZstd also knows a skippable frame, which pzstd writes first (RFC 8878, section 3.1.2).
func IsZstd(head []byte) bool {
	isSkippable := len(head) >= 4 && head[0]&0xf0 == 0x50 && string(head[1:4]) == "\x2a\x4d\x18"
	return isSkippable || bytes.HasPrefix(head, []byte("\x28\xb5\x2f\xfd"))
}
