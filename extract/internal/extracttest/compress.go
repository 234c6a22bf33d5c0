package extracttest

import (
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// Gzip returns the text as a .gz file.
func Gzip(text string) string {
	var packed strings.Builder
	writeAll(gzip.NewWriter(&packed), text)
	return packed.String()
}

// Zstd returns the text as a .zst file.
func Zstd(text string) string {
	var packed strings.Builder
	w, err := zstd.NewWriter(&packed)
	if err != nil {
		panic(err)
	}
	writeAll(w, text)
	return packed.String()
}

func writeAll(w io.WriteCloser, text string) {
	if _, err := io.WriteString(w, text); err != nil {
		panic(err)
	}
	if err := w.Close(); err != nil {
		panic(err)
	}
}
