package extract

import (
	"bytes"

	"github.com/linkvet/linkvet/extract/internal/input"
)

// IsPacked reports whether a file with this content is compressed or Parquet.
// The offsets of its links are then not the file's, so it cannot be edited in place.
func IsPacked(content []byte) bool {
	const parquetMark = "PAR1"
	return input.IsCompressed(content) || bytes.HasPrefix(content, []byte(parquetMark)) && bytes.HasSuffix(content, []byte(parquetMark))
}
