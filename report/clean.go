package report

import (
	"regexp"
	"strings"
	"unicode"
)

const mask = "***"

var (
	password = regexp.MustCompile(`(//[^/?#@:\s]*:)[^/?#\s]+@`)
	// Tokens are often given as the user name, and no real name is this long.
	tokenAsUser = regexp.MustCompile(`//[\w-]{32,}([:@])`)
)

// clean masks passwords, and replaces malformed bytes and control characters
// other than white space.
func clean(text string) string {
	if isPlain(text) {
		return text
	}
	if strings.Contains(text, "@") {
		text = password.ReplaceAllString(text, "${1}"+mask+"@")
		text = tokenAsUser.ReplaceAllString(text, "//"+mask+"${1}")
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' && r != '\n' && r != '\r' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func isPlain(text string) bool {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '@' {
			return false
		}
	}
	return true
}

// Printable returns text as one line that is safe on a terminal and in a CI
// log: no passwords, no control characters and no workflow commands.
func Printable(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, clean(text))
	// GitHub's runner obeys "##[" anywhere in a line, and "::" at its start.
	text = strings.ReplaceAll(text, "##[", "## [")
	if indented := strings.TrimLeft(text, " "); strings.HasPrefix(indented, "::") {
		return `\` + indented
	}
	return text
}
