package sanitize

import (
	"bytes"
	"strings"
	"unicode"

	"github.com/linkvet/linkvet/internal/ascii"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// Clean masks secrets, and replaces malformed bytes and control characters
// other than white space.
func Clean(text string) string {
	if text == "" {
		return ""
	}
	return withoutControls(Mask(text))
}

func withoutControls(text string) string {
	if isPrintableASCII(text) {
		return text
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' && r != '\n' && r != '\r' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// CleanProse is [Clean] for a stretch of someone's file.
func CleanProse(text string) string { return Clean(MaskProse(text)) }

func isPrintableASCII(text string) bool {
	return ascii.Every(text, func(c byte) bool { return ' ' <= c && c <= '~' })
}

// Line returns text as one line that is safe on a terminal and in a CI
// log: no secrets, no control characters and no workflow commands.
func Line(text string) string { return LineOfMasked(Mask(text)) }

// LineOfMasked is [Line] for text whose secrets are masked already. It saves searching for them again.
func LineOfMasked(text string) string {
	if isPrintableASCII(text) {
		return WithoutCommands(text, true)
	}
	text = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, withoutControls(text))
	return WithoutCommands(text, true)
}

// GitHub's runner obeys "##[" anywhere in a line, and "::" at its start, even
// after white space. Azure's obeys "##vso[".
var (
	inlineCommands     = strings.NewReplacer("##[", "## [", "##vso[", "## vso[")
	commandAtStart     = lazyregexp.New(`^[\s\pZ]*::`)
	commandOnLaterLine = lazyregexp.New(`([\r\n][\s\pZ]*)::`)
)

// WithoutCommands disarms the workflow commands in text, which may have several lines.
func WithoutCommands(text string, startsLine bool) string {
	if strings.Contains(text, "##") {
		text = inlineCommands.Replace(text)
	}
	if !strings.Contains(text, "::") {
		return text
	}
	if startsLine {
		text = commandAtStart().ReplaceAllLiteralString(text, `\::`)
	}
	return commandOnLaterLine().ReplaceAllString(text, `$1\::`)
}

// WithoutCommandsInJSON changes no value. A string cannot start a line, and "##" can only be in one.
func WithoutCommandsInJSON(encoded []byte) []byte {
	if !bytes.Contains(encoded, []byte("##")) {
		return encoded
	}
	return bytes.ReplaceAll(encoded, []byte("##"), []byte(`#\u0023`))
}
