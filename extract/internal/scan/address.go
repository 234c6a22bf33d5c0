package scan

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"mvdan.cc/xurls/v2"

	"github.com/linkvet/linkvet/extract/internal/ascii"
)

// urlPattern is far too slow for whole files, so it is only shown single tokens.
var urlPattern = sync.OnceValue(func() *regexp.Regexp {
	pattern, err := xurls.StrictMatchingScheme(`^(?:https?://|www\.|(?:gist\.)?github\.)`)
	if err != nil {
		panic(err)
	}
	return pattern
})

// An addressMatcher finds where an address that nothing delimits begins and ends.
type addressMatcher struct {
	Text
	style Style
}

// BareAddress matches the address that begins at the start of a span, and ends within it.
func BareAddress(text Text, at Span) (Hit, bool) {
	return (&addressMatcher{Text: text}).bareURL(at.Start, at.End)
}

// withScheme matches the http(s) URL whose "://" is at colon.
func (m *addressMatcher) withScheme(colon, limit int) (Hit, bool) {
	if !m.HasAt(colon, "://") {
		return Hit{}, false
	}
	for _, scheme := range []string{"https", "http"} {
		if bytes.EqualFold(m.Before(colon, len(scheme)), []byte(scheme)) {
			return m.bareURL(colon-len(scheme), limit)
		}
	}
	return Hit{}, false
}

var wwwHost = regexp.MustCompile(`^www\.(?:[\pL\pN-]+\.)+\pL{2,}`)

const maxHostBytes = 253

// schemeless matches the address whose host has its first dot at dot.
func (m *addressMatcher) schemeless(dot, limit int) (Hit, bool) {
	host, ok := m.knownHost(dot)
	if !ok {
		return Hit{}, false
	}
	before, next := m.ByteAt(host.Start-1), m.ByteAt(host.End)
	runsOn := ascii.IsAlphanumeric(next) || ascii.IsOneOf(next, "-@") || ascii.IsOneOf(next, "._") && ascii.IsAlphanumeric(m.ByteAt(host.End+1))
	if ascii.IsAlphanumeric(before) || ascii.IsOneOf(before, `./\@-`) || runsOn {
		return Hit{}, false
	}
	if !ascii.IsOneOf(next, "/:?#") {
		limit = min(limit, host.End)
	}
	found, ok := m.bareURL(host.Start, limit)
	found.Form, found.Target = Schemeless, "https://"+found.Target
	return found, ok
}

// knownHost matches a name that is a host's even with no scheme before it, unlike main.rs.
func (m *addressMatcher) knownHost(dot int) (Span, bool) {
	if !ascii.IsAlphanumeric(m.ByteAt(dot + 1)) {
		return Span{}, false
	}
	if start := dot - len("www"); m.HasAt(start, "www") {
		size := len(wwwHost.Find(m.After(start, maxHostBytes)))
		return Span{start, start + size}, size > 0
	}
	if start := dot - len("gist"); m.HasAt(start, "gist.github.com") {
		return Span{start, start + len("gist.github.com")}, true
	}
	start := dot - len("github")
	return Span{start, start + len("github.com")}, m.HasAt(start, "github.com/") || m.HasAt(start, "GitHub.com/")
}

// bareURL matches the address that begins at start and that nothing delimits.
func (m *addressMatcher) bareURL(start, limit int) (Hit, bool) {
	tok := (*tokenizer)(m).token(start, limit)
	if m.HasAt(tok.End-len("--"), "-->") {
		tok.End -= len("--")
	}
	end := m.SkipBack(tok.End, start, isClosingPunctuation)
	if !tok.template {
		match := urlPattern().FindIndex(withoutBars(m.Slice(tok.Span)))
		if match == nil {
			return Hit{}, false
		}
		end = m.trimPossessive(Span{start, m.trimEmphasis(Span{start, start + match[1]})})
	}
	if (m.isDelimited(tok.Span) || m.isWholeValue(tok.Span, end)) && end == m.SkipBack(tok.End, start, isClosingPunctuation) {
		end = tok.End
	}
	target := string(m.Text[start:end])
	if strings.HasSuffix(target, "://") {
		return Hit{}, false
	}
	target = strings.ReplaceAll(target, `\`, "")
	if m.style.Entities {
		target = DecodeEntities(target)
	}
	return Hit{Span: Span{start, end}, Target: target, Truncated: tok.tooLong}, true
}

// withoutBars hides from xurls the bars that the token has already accepted.
func withoutBars(token []byte) []byte {
	if bytes.IndexByte(token, '|') < 0 {
		return token
	}
	return bytes.ReplaceAll(token, []byte("|"), []byte("/"))
}

func isClosingPunctuation(c byte) bool { return ascii.IsOneOf(c, ".,:;!?*'") }

// isDelimited reports whether brackets mark the token's end, so that even a
// final dot belongs to the address.
func (m *addressMatcher) isDelimited(at Span) bool {
	return m.HasBefore(at.Start, "<") && m.HasAt(at.End, ">") ||
		m.HasBefore(at.Start, "](") && m.HasAt(at.End, ")")
}

// isWholeValue reports whether the token is all of a field or a string, and has one
// mark after end. There it ends a name, as in "Inc.", and not a sentence.
func (m *addressMatcher) isWholeValue(at Span, end int) bool {
	closed := at.End == m.style.Value.End || !m.style.Prose && ascii.IsOneOf(m.ByteAt(at.End), `"'}`)
	return closed && at.End == end+1 && ascii.IsOneOf(m.Text[end], ".!") && m.style.opensValue(m.Text, at.Start)
}

// possessive matches "'s" after a host or a repository. In other paths it can be meant.
var possessive = regexp.MustCompile(`^(?:https?://)?(?:[^/]+|(?:www\.)?github\.com/[^/]+(?:/[^/]+)?)(['’]s)$`)

func (m *addressMatcher) trimPossessive(at Span) int {
	if m.HasBefore(at.End, "'s") || m.HasBefore(at.End, "’s") {
		if match := possessive.FindSubmatchIndex(m.Slice(at)); match != nil {
			return at.Start + match[2]
		}
	}
	return at.End
}

var openEmphasis = regexp.MustCompile(`(?:^|[\s(*"])_+(?:[^\s_][^_\n]*)?$`)

// trimEmphasis returns the address's end without the underscores that close an
// emphasis. With no emphasis open they stay: identifiers do end in one.
func (m *addressMatcher) trimEmphasis(at Span) int {
	const lookBack = 200
	if m.HasBefore(at.End, "_") && !m.HasBefore(at.End, `\_`) && openEmphasis.Match(m.Before(at.Start, lookBack)) {
		return m.SkipBack(at.End, at.Start, func(c byte) bool { return c == '_' || isClosingPunctuation(c) })
	}
	return at.End
}

// opensValue reports whether an address begins a field of a data file, or a string in code.
func (st *Style) opensValue(text Text, start int) bool {
	return st.Value.End > 0 && start == st.Value.Start || !st.Prose && ascii.IsOneOf(text.ByteAt(start-1), `"'{`)
}
