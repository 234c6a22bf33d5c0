package extract

import "strings"

func isDigit(c byte) bool        { return '0' <= c && c <= '9' }
func isLetter(c byte) bool       { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isUpper(c byte) bool        { return 'A' <= c && c <= 'Z' }
func isAlphanumeric(c byte) bool { return isLetter(c) || isDigit(c) }
func isWord(c byte) bool         { return isAlphanumeric(c) || c == '_' }
func isLowerHex(c byte) bool     { return isDigit(c) || 'a' <= c && c <= 'f' }
func isHex(c byte) bool          { return isLowerHex(c) || 'A' <= c && c <= 'F' }
func isSpace(c byte) bool        { return c == ' ' || '\t' <= c && c <= '\r' }
func isNotSpace(c byte) bool     { return !isSpace(c) }

func isOneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

func every[Text string | []byte](text Text, test func(byte) bool) bool {
	for i := range len(text) {
		if !test(text[i]) {
			return false
		}
	}
	return true
}
