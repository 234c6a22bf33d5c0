// Package ascii classifies single bytes, which is all that the syntax of links needs.
package ascii

// IsDigit reports whether c is 0 to 9.
func IsDigit(c byte) bool { return '0' <= c && c <= '9' }

// IsLetter reports whether c is a letter in either case.
func IsLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// IsUpper reports whether c is a capital letter.
func IsUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

// IsAlphanumeric reports whether c is a letter or a digit.
func IsAlphanumeric(c byte) bool { return IsLetter(c) || IsDigit(c) }

// IsWord reports whether c is a letter, a digit or an underscore.
func IsWord(c byte) bool { return IsAlphanumeric(c) || c == '_' }

// IsLowerHex reports whether c is a hex digit as git writes them.
func IsLowerHex(c byte) bool { return IsDigit(c) || 'a' <= c && c <= 'f' }

// IsHex reports whether c is a hex digit in either case.
func IsHex(c byte) bool { return IsLowerHex(c) || 'A' <= c && c <= 'F' }

// IsSpace reports whether c is white space, which includes line breaks.
func IsSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

// IsNotSpace is the opposite of IsSpace.
func IsNotSpace(c byte) bool { return !IsSpace(c) }

// IsOneOf reports whether c is in the set.
func IsOneOf(c byte, set string) bool {
	for i := range len(set) { // For so few bytes, a call of strings.IndexByte costs more.
		if set[i] == c {
			return true
		}
	}
	return false
}

// Every reports whether all bytes of the text pass the test.
func Every[Text ~string | ~[]byte](text Text, test func(byte) bool) bool {
	for i := range len(text) {
		if !test(text[i]) {
			return false
		}
	}
	return true
}

// IsNumber reports whether the text is one or more digits.
func IsNumber[Text ~string | ~[]byte](text Text) bool {
	return len(text) > 0 && Every(text, IsDigit)
}

// Alphanumerics are the letters and digits.
const Alphanumerics = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

// A Set is [IsOneOf] for a loop over every byte of a text.
type Set [256]bool

// SetOf returns the set of the bytes in a string.
func SetOf(bytes string) *Set {
	var s Set
	for _, c := range []byte(bytes) {
		s[c] = true
	}
	return &s
}

// Has reports whether c is in the set.
func (s *Set) Has(c byte) bool { return s[c] }
