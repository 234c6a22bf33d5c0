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

// A tail is markup or grammar at the end of what xurls takes for an address.
type tail struct {
	// mark is how it ends, but for any digits. It spares most addresses the patterns.
	mark string
	// address has the tail as its group. opener, if there is one, must match the line up to the address.
	address, opener lazyregexp.Regexp
}

// possessive matches "'s" after a host or a repository. In other paths it can be meant.
var possessive = lazyregexp.New(`^(?:https?://)?(?:[^/]+|(?:www\.)?github\.com/[^/]+(?:/[^/]+)?)(['’]s)$`)

var tails = []tail{
	// GitHub's ~struck text~, _emphasis_ and Org's =verbatim text=. Unless one is open, these marks belong to the address.
	{"~", lazyregexp.New(`([.,:;!?*']*~)$`), lazyregexp.New(`(?:^|[\s(*_])~(?:[^\s~/][^~]*)?$`)},
	{"_", lazyregexp.New(`[^\\]([.,:;!?*'_]*_)$`), lazyregexp.New(`(?:^|[\s(*"])_+(?:[^\s_][^_]*)?$`)},
	{"=", lazyregexp.New(`(=)$`), lazyregexp.New(`(?:^|\s)=$`)},
	{"'s", possessive, nil},
	{"’s", possessive, nil},
	// The line and column that a browser's stack trace puts after a script, or after any address in a frame.
	{":", lazyregexp.New(`^[^/]*//[^/]+/[^?#]*\.(?:[cm]?[jt]sx?|vue|svelte|html)(?:\?[^#]*?)?(:\d+(?::\d+)?)$`), nil},
	{":", lazyregexp.New(`^[^/]*//[^/]+/.*?(:\d+:\d+)$`), lazyregexp.New(`^\s*at (?:.* \()?$|^\S*@$`)},
}

// trimTails returns the end of an address without its tails.
func (m *matcher) trimTails(at Span) int {
	const lookBack = 200
	for _, t := range tails {
		if !m.HasBefore(m.SkipBack(at.End, at.Start, ascii.IsDigit), t.mark) {
			continue
		}
		match := t.address().FindSubmatchIndex(m.Slice(at))
		if match != nil && (t.opener == nil || t.opener().Match(m.lineBefore(at.Start, lookBack))) {
			at.End = at.Start + match[2]
		}
	}
	return at.End
}

// keepsBar reports whether a bar in a query parts its values, and is not a
// shell's pipe, a table's border, or the start of a label as in [url|label].
func (m *matcher) keepsBar(start, bar int) bool {
	if m.style.opensValue(m.Text, start) {
		return true
	}
	inRow := bytes.HasPrefix(bytes.TrimSpace(m.lineBefore(start, clueBytes)), []byte("|"))
	return m.style.Prose && !inRow && !ascii.IsOneOf(m.ByteAt(start-1), "|[<") && ascii.IsAlphanumeric(m.ByteAt(bar+1)) &&
		bytes.IndexByte(m.Text[start:bar], '=') >= 0
}

// isWithinName reports whether a file's name goes on around a pair of brackets.
func (m *matcher) isWithinName(bracket int) bool {
	end := m.Skip(bracket+1, min(len(m.Text), bracket+maxTemplateBytes),
		func(c byte) bool { return ascii.IsWord(c) || ascii.IsOneOf(c, "-.%+") })
	holdsWord := ascii.IsWord(m.ByteAt(bracket+1)) && m.HasAt(end, "]")
	endsName := ascii.IsOneOf(m.ByteAt(bracket-1), "_-") && !m.HasAt(end, "](")
	return holdsWord && (endsName || m.joinsWord(end+1, "./-_%"))
}

// joiners are invisible, and part of the spelling of Persian, Indic scripts and emoji.
const joiners = "\u200c\u200d"

func (m *matcher) joinsLetters(r rune, i int) bool {
	if !strings.ContainsRune(joiners, r) {
		return false
	}
	next, _ := utf8.DecodeRune(m.Text[i+utf8.RuneLen(r):])
	return m.ByteAt(i-1) >= utf8.RuneSelf && next >= utf8.RuneSelf && !endsAddress(next)
}

// endsInASCIIName matches an address whose last part cannot go on in another
// script: a host, a name or a number on GitHub, or a file's extension.
var endsInASCIIName = lazyregexp.New(`(?i)^(?:https?://)?(?:[\w.-]+\.[a-z]{2,}|[\w.-]+:\d+|` +
	`github\.com/[\w-]+(?:/[\w.-]+(?:/(?:issues|pull|discussions|commit)/\w+)?)?|[^?#]+\.(?:html?|php|md|pdf))$`)

// startsUnspacedWord reports whether the sentence goes on at i, in a language that needs no space first.
func (m *matcher) startsUnspacedWord(start, i int) bool {
	r, _ := utf8.DecodeRune(m.Text[i:])
	if !isUnspaced(r) || !endsInASCIIName().Match(m.Text[start:i]) {
		return false
	}
	// One label of a host can mix scripts, as in www.abc中文.com.
	end := m.Skip(i, min(len(m.Text), i+maxHostBytes), func(c byte) bool { return c >= utf8.RuneSelf })
	return !m.joinsWord(end, ".")
}

func isUnspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}
