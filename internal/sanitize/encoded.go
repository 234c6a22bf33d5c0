package sanitize

import (
	"strconv"
	"strings"

	"github.com/linkvet/linkvet/internal/ascii"
)

// maxEncodings is how often an address may have been percent-encoded within others.
const maxEncodings = 3

// maskEncoded hides the secrets of addresses that are percent-encoded within a parameter,
// as a redirect to a login page leaves them.
func maskEncoded(text string, encodings int) string {
	for _, find := range finders {
		var found []span
		for start, part := range fields(text, addressEnds+"&#") {
			if decoded, offsets := decode(part, encodings); offsets != nil {
				for _, s := range find(decoded) {
					found = append(found, span{start + offsets[s.start], start + offsets[s.end]})
				}
			}
		}
		text = hide(text, found)
	}
	return text
}

// decode undoes the escapes that were made up to so many times, such as %252F for twice. It also returns where in
// text each byte and the end were, or nil if none was made that often. What would end an address stays escaped.
func decode(text string, encodings int) (_ string, offsets []int) {
	if !strings.Contains(text, "%"+strings.Repeat("25", encodings-1)) {
		return "", nil
	}
	var decoded []byte
	for at := 0; at < len(text); {
		c := text[at]
		length := 1
		for range encodings {
			if c != '%' || at+length+2 > len(text) {
				break
			}
			value, err := strconv.ParseUint(text[at+length:at+length+2], 16, 8)
			if err != nil || ascii.IsOneOf(byte(value), addressEnds) {
				break
			}
			c = byte(value)
			length += 2
		}
		decoded = append(decoded, c)
		offsets = append(offsets, at)
		at += length
	}
	return string(decoded), append(offsets, len(text))
}
