package scan

import (
	"bytes"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"mvdan.cc/xurls/v2"

	"github.com/linkvet/linkvet/internal/ascii"
	"github.com/linkvet/linkvet/internal/ghlink"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// urlPattern is far too slow for whole files, so it is only shown single tokens.
var urlPattern = sync.OnceValue(func() *regexp.Regexp {
	pattern, err := xurls.StrictMatchingScheme(`^(?:https?://|[wW]{3}\.|(?:gist\.)?github\.)`)
	if err != nil {
		panic(err)
	}
	return pattern
})

// urlSize returns the size of the address that a token starts with, or 0.
func urlSize(token Text) int {
	if end := token.SkipBack(len(token), 0, isClosingPunctuation); isPlainURL(token[:end]) {
		return end
	}
	if match := urlPattern().FindIndex(simplified(token)); match != nil {
		return match[1]
	}
	return 0
}

var plainURLBytes = ascii.SetOf(ascii.Alphanumerics + "-._~/%?=&#:+")

// isPlainURL is true of most addresses, which xurls takes whole. A property test holds the two equal.
func isPlainURL(token Text) bool {
	last := token.ByteAt(len(token) - 1)
	hasScheme := token.HasAt(0, "https://") || token.HasAt(0, "http://")
	endsPlainly := ascii.IsAlphanumeric(last) || last == '/'
	return hasScheme && len(token) > len("https://") && endsPlainly &&
		ascii.Every(token, func(c byte) bool { return plainURLBytes.Has(c) })
}

// BareAddress matches the address that begins at the start of a span, and ends within it.
func BareAddress(text Text, at Span) (Hit, bool) {
	return (&matcher{Text: text}).bareURL(at.Start, at.End)
}

// withScheme matches the http(s) URL whose "://" is at colon.
func (m *matcher) withScheme(colon int) (Hit, bool) {
	for _, scheme := range []string{"https://", "http://"} {
		if start := colon + len("://") - len(scheme); m.HasAt(colon, "://") && m.HasAnyCaseAt(start, scheme) {
			return m.bareURL(start, m.limit)
		}
	}
	return Hit{}, false
}

// knownHost matches a name that is a host's even with no scheme before it, unlike main.rs.
var knownHost = lazyregexp.New(`^(?:(?:[Ww]ww|WWW)\.(?:[\pL\pN-]+\.)+\pL{2,}|gist\.github\.com|(?:github|GitHub)\.com/)`)

const maxHostBytes = 253

// goSymbol matches a name in a repository's top Go package: an exported one, or a function in a stack trace.
var goSymbol = lazyregexp.New(
	`^https://github\.com/[\w-]+/(?:[a-z0-9_-]+\.[A-Z]+[a-z][^/]*$|[\w-]+\.(?:\(\*|[\w.]+\((?:0x|\{|\.\.\.|\))))`)

func (t Text) mayBeInKnownHost(dot int) bool {
	return t.HasBefore(dot, "ww") || t.HasBefore(dot, "WW") || t.HasAt(dot, ".github") || t.HasAt(dot, ".com")
}

// schemeless matches the address whose host has its first dot at dot.
func (m *matcher) schemeless(dot int) (Hit, bool) {
	start := m.SkipBack(dot, dot-len("github"), ascii.IsLetter)
	end := start + len(bytes.TrimSuffix(knownHost().Find(m.After(start, maxHostBytes)), []byte("/")))
	before, next := m.ByteAt(start-1), m.ByteAt(end)
	joinsBefore := ascii.IsAlphanumeric(before) || ascii.IsOneOf(before, `./\@-`)
	joinsAfter := ascii.IsAlphanumeric(next) || ascii.IsOneOf(next, "-@") || m.joinsWord(end, "._")
	if end == start || joinsBefore || joinsAfter {
		return Hit{}, false
	}
	limit := m.limit
	if !ascii.IsOneOf(next, "/:?#") {
		limit = min(limit, end)
	}
	found, ok := m.bareURL(start, limit)
	found.Form = Schemeless
	found.Target = "https://" + found.Target
	if goSymbol().MatchString(found.Target) {
		const site = "https://github.com/"
		found.Target = found.Target[:len(site)+strings.IndexByte(found.Target[len(site):], '.')]
	}
	return found, ok
}

// bareURL matches the address that begins at start and that nothing delimits.
func (m *matcher) bareURL(start, limit int) (Hit, bool) {
	tok := m.token(start, limit)
	if m.HasAt(tok.End-len("--"), "-->") {
		tok.End -= len("--")
	}
	end := m.SkipBack(tok.End, start, isClosingPunctuation)
	if !tok.template {
		size := urlSize(m.Slice(tok.Span))
		if size == 0 {
			return Hit{}, false
		}
		end = m.trimTails(Span{start, start + size})
	}
	hasExplicitEnd := m.isDelimited(tok.Span) || m.isWholeValue(tok.Span, end)
	if hasExplicitEnd && end == m.SkipBack(tok.End, start, isClosingPunctuation) {
		end = tok.End
	}
	target := string(m.Text[start:end])
	if strings.HasSuffix(target, "://") {
		return Hit{}, false
	}
	if strings.Contains(target, `\`) {
		target = strings.ReplaceAll(bracedEscape().ReplaceAllString(decodeUnicodeEscapes(target), "$1"), `\`, "")
	}
	if m.HasBefore(start, "git+") {
		target = pageOfClone(target)
	}
	if m.style.Entities {
		target = DecodeEntities(target)
	}
	next, size := utf8.DecodeRune(m.Text[tok.End:])
	found := Hit{Span: Span{start, end}, Target: target, Truncated: tok.tooLong, Garbled: next == utf8.RuneError && size > 0}
	if end < tok.End && ascii.IsOneOf(m.Text[end], "?!.") && strings.Contains(target, "#") {
		found.AnchorEnd = m.Text[end]
	}
	return found, true
}

// bracedEscape matches BibTeX's {\_}.
var bracedEscape = lazyregexp.New(`\{\\(\pP|~)\}`)

// cloneAddress matches a repository, and the revision that pip puts after "@" or npm after "#".
var cloneAddress = lazyregexp.New(`^(\w+://[^/]+/[^@#]+?)(?:\.git)?(?:@([^#]+)(?:#.*)?|#([^=:]+)|#.*)$`)

// pageOfClone returns the page of what a package manager would install.
func pageOfClone(target string) string {
	match := cloneAddress().FindStringSubmatch(target)
	if match == nil {
		return target
	}
	repo, revision := match[1], match[2]+match[3]
	if onGitHub, _ := ghlink.Parse(repo); onGitHub.Kind == ghlink.Repo && revision != "" {
		return repo + "/tree/" + revision
	}
	return repo
}

// simplified hides from xurls what the token has already accepted, and xurls
// would stop at: bars, joiners, and brackets within brackets. Offsets stay as they are.
func simplified(token []byte) []byte {
	if !bytes.ContainsAny(token, "|([{"+joiners) {
		return token
	}
	token = bytes.ReplaceAll(token, []byte("|"), []byte("/"))
	for _, joiner := range joiners {
		token = bytes.ReplaceAll(token, []byte(string(joiner)), []byte("___"))
	}
	depth := 0
	for i, c := range token {
		if ascii.IsOneOf(c, "([{") {
			depth++
			if depth > 1 {
				token[i] = '_'
			}
		} else if ascii.IsOneOf(c, ")]}") {
			depth--
			if depth > 0 {
				token[i] = '_'
			}
		}
	}
	return token
}

func isClosingPunctuation(c byte) bool { return ascii.IsOneOf(c, ".,:;!?*'") }

// isDelimited reports whether brackets mark the token's end, so that even a
// final dot belongs to the address.
func (m *matcher) isDelimited(at Span) bool {
	return m.isBetween("<", at, ">") || m.isBetween("](", at, ")")
}

// isWholeValue reports whether the token is all of a field or a string, and has one
// mark after end. There it ends a name, as in "Inc.", and not a sentence.
func (m *matcher) isWholeValue(at Span, end int) bool {
	closed := at.End == m.style.Value.End || !m.style.Prose && ascii.IsOneOf(m.ByteAt(at.End), `"'}`)
	return closed && at.End == end+1 && ascii.IsOneOf(m.Text[end], ".!") && m.style.opensValue(m.Text, at.Start)
}

// opensValue reports whether an address begins a field of a data file, or a string in code.
func (st *Style) opensValue(text Text, start int) bool {
	opensField := st.Value.End > 0 && start == st.Value.Start
	opensString := !st.Prose && ascii.IsOneOf(text.ByteAt(start-1), `"'{`)
	return opensField || opensString
}
