// Package textio turns bytes into text, and bounds how many are read.
package textio

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// UTF8BOM is the byte order mark with which Windows may start a file.
const UTF8BOM = "\ufeff"

// NewReader yields UTF-8 as it is, stray bytes included, and UTF-16 with a byte order mark as UTF-8. It drops the mark.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Decode is [NewReader] for bytes that are at hand.
func Decode(content []byte) []byte {
	text, _ := io.ReadAll(NewReader(bytes.NewReader(content))) // What cannot be decoded is replaced.
	return text
}

// HeadBytes is how much of a text is looked at to tell what kind of file it is.
const HeadBytes = 8 << 10

// EndsLinesWithCR reports whether a text that starts with head has the line ends of the classic Mac OS.
// Among LFs a lone CR ends no line, so that lines count as they do in git.
func EndsLinesWithCR(head []byte) bool {
	first := bytes.IndexByte(head, '\r')
	return first >= 0 && first < len(head)-1 && bytes.IndexByte(head, '\n') < 0
}

// encodingOf follows the HTML standard, but returns nil for valid UTF-8. Many such pages declare
// nothing, and the standard's guess is then Windows-1252.
func encodingOf(page []byte, contentType string) (_ encoding.Encoding, isGuessed bool) {
	if utf8.Valid(page) {
		return nil, false
	}
	found, name, isCertain := charset.DetermineEncoding(page, contentType)
	return found, !isCertain && name == "windows-1252"
}

// Page returns a fetched HTML page as UTF-8.
func Page(page []byte, contentType string) []byte {
	if found, _ := encodingOf(page, contentType); found != nil {
		page, _ = found.NewDecoder().Bytes(page) // What cannot be decoded is replaced.
	}
	return page
}

// IsEncodingGuessed reports whether [Page] may be wrong.
func IsEncodingGuessed(page []byte, contentType string) bool {
	_, isGuessed := encodingOf(page, contentType)
	return isGuessed
}

// prescanBytes is where the HTML standard wants the declaration to be.
const prescanBytes = 1024

var legacyCharset = lazyregexp.New(`(?i)<meta\s[^>]*charset\s*=\s*["']?[^\s"'u]`)

// HTMLFile is [Page] for a file that declares an encoding other than Unicode's. Any other file
// keeps its stray bytes, as every input does, so that offsets in the text are those in the file.
func HTMLFile(content []byte) []byte {
	if utf8.Valid(content) || !legacyCharset().Match(content[:min(len(content), prescanBytes)]) {
		return content
	}
	return Page(content, "")
}

// A TooLargeError says that there was more than a limit allows.
type TooLargeError struct {
	Limit int64 // in bytes, and a whole number of MiB
}

func (e TooLargeError) Error() string { return fmt.Sprintf("over the limit of %d MiB", e.Limit>>20) }

// ReadAtMost returns all that r has, or the first limit bytes and a [TooLargeError].
// A file that is too large is refused unread.
func ReadAtMost(r io.Reader, limit int64) ([]byte, error) {
	if sizeOf(r) > limit {
		return nil, TooLargeError{limit}
	}
	content, err := io.ReadAll(io.LimitReader(r, limit+1))
	if int64(len(content)) > limit {
		return content[:limit], TooLargeError{limit}
	}
	return content, err
}

// sizeOf returns a file's size, or 0 for any other reader.
func sizeOf(r io.Reader) int64 {
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil {
			return info.Size()
		}
	}
	return 0
}
