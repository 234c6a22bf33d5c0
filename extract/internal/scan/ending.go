package scan

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/linkvet/linkvet/internal/ascii"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// This file has the rules for characters that end one bare address and belong to another.

// possessive matches "'s" after a host or a repository. In other paths it can be meant.
var possessive = lazyregexp.New(`^(?:https?://)?(?:[^/]+|(?:www\.)?github\.com/[^/]+(?:/[^/]+)?)(['’]s)$`)

func (m *addressMatcher) trimPossessive(at Span) int {
	if m.HasBefore(at.End, "'s") || m.HasBefore(at.End, "’s") {
		if match := possessive().FindSubmatchIndex(m.Slice(at)); match != nil {
			return at.Start + match[2]
		}
	}
	return at.End
}

var openEmphasis = lazyregexp.New(`(?:^|[\s(*"])_+(?:[^\s_][^_\n]*)?$`)

// trimEmphasis returns the address's end without the underscores that close an
// emphasis. With no emphasis open they stay: identifiers do end in one.
func (m *addressMatcher) trimEmphasis(at Span) int {
	const lookBack = 200
	if m.HasBefore(at.End, "_") && !m.HasBefore(at.End, `\_`) && openEmphasis().Match(m.Before(at.Start, lookBack)) {
		return m.SkipBack(at.End, at.Start, func(c byte) bool { return c == '_' || isClosingPunctuation(c) })
	}
	return at.End
}

// trimVerbatim leaves off the mark that closes Org's =verbatim text=.
func (m *addressMatcher) trimVerbatim(at Span) int {
	opensWord := m.HasBefore(at.Start, "=") && (at.Start == 1 || ascii.IsSpace(m.ByteAt(at.Start-2)))
	if opensWord && m.HasBefore(at.End, "=") {
		return at.End - 1
	}
	return at.End
}

var openStrikethrough = lazyregexp.New(`(?:^|[\s(*_])~(?:[^\s~/][^~]*)?$`)

// trimStrikethrough is like trimEmphasis, for GitHub's ~struck text~.
func (m *addressMatcher) trimStrikethrough(at Span) int {
	if m.HasBefore(at.End, "~") && openStrikethrough().Match(m.lineBefore(at.Start)) {
		return m.SkipBack(at.End-1, at.Start, isClosingPunctuation)
	}
	return at.End
}

var (
	scriptPosition = lazyregexp.New(`^[^/]*//[^/]+/[^?#]*\.(?:[cm]?[jt]sx?|vue|svelte|html)(?:\?[^#]*?)?(:\d+(?::\d+)?)$`)
	framePosition  = lazyregexp.New(`^[^/]*//[^/]+/.*?(:\d+:\d+)$`)
	frameStart     = lazyregexp.New(`^\s*at (?:.* \()?$|^\S*@$`)
)

// trimPosition leaves off the line and column that a browser's stack trace puts after a script.
func (m *addressMatcher) trimPosition(at Span) int {
	if digits := m.SkipBack(at.End, at.Start, ascii.IsDigit); digits == at.End || !m.HasBefore(digits, ":") {
		return at.End
	}
	match := scriptPosition().FindSubmatchIndex(m.Slice(at))
	if match == nil && frameStart().Match(m.lineBefore(at.Start)) {
		match = framePosition().FindSubmatchIndex(m.Slice(at))
	}
	if match == nil {
		return at.End
	}
	return at.Start + match[2]
}

// keepsBar reports whether a bar in a query parts its values, and is not a
// shell's pipe, a table's border, or the start of a label as in [url|label].
func (t *tokenizer) keepsBar(start, bar int) bool {
	if t.style.opensValue(t.Text, start) {
		return true
	}
	inRow := bytes.HasPrefix(bytes.TrimSpace(t.lineBefore(start)), []byte("|"))
	return t.style.Prose && !inRow && !ascii.IsOneOf(t.ByteAt(start-1), "|[<") && ascii.IsAlphanumeric(t.ByteAt(bar+1)) &&
		bytes.IndexByte(t.Text[start:bar], '=') >= 0
}

// isWithinName reports whether a file's name goes on around a pair of brackets.
func (t *tokenizer) isWithinName(bracket int) bool {
	end := t.Skip(bracket+1, min(len(t.Text), bracket+maxTemplateBytes),
		func(c byte) bool { return ascii.IsWord(c) || ascii.IsOneOf(c, "-.%+") })
	holdsWord := ascii.IsWord(t.ByteAt(bracket+1)) && t.HasAt(end, "]")
	endsName := ascii.IsOneOf(t.ByteAt(bracket-1), "_-") && !t.HasAt(end, "](")
	return holdsWord && (endsName || t.joinsWord(end+1, "./-_%"))
}

// joiners are invisible, and part of the spelling of Persian, Indic scripts and emoji.
const joiners = "\u200c\u200d"

func (t *tokenizer) joinsLetters(r rune, i int) bool {
	if !strings.ContainsRune(joiners, r) {
		return false
	}
	next, _ := utf8.DecodeRune(t.Text[i+utf8.RuneLen(r):])
	return t.ByteAt(i-1) >= utf8.RuneSelf && next >= utf8.RuneSelf && !endsAddress(next)
}

// endsInASCIIName matches an address whose last part cannot go on in another
// script: a host, a name or a number on GitHub, or a file's extension.
var endsInASCIIName = lazyregexp.New(`(?i)^(?:https?://)?(?:[\w.-]+\.[a-z]{2,}|[\w.-]+:\d+|` +
	`github\.com/[\w-]+(?:/[\w.-]+(?:/(?:issues|pull|discussions|commit)/\w+)?)?|[^?#]+\.(?:html?|php|md|pdf))$`)

// startsUnspacedWord reports whether the sentence goes on at i, in a language that needs no space first.
func (t *tokenizer) startsUnspacedWord(start, i int) bool {
	r, _ := utf8.DecodeRune(t.Text[i:])
	if !isUnspaced(r) || !endsInASCIIName().Match(t.Text[start:i]) {
		return false
	}
	// One label of a host can mix scripts, as in www.abc中文.com.
	end := t.Skip(i, min(len(t.Text), i+maxHostBytes), func(c byte) bool { return c >= utf8.RuneSelf })
	return !t.joinsWord(end, ".")
}

func isUnspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}
