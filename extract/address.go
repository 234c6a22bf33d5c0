package extract

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"mvdan.cc/xurls/v2"
)

// urlPattern is far too slow for whole files, so it is only shown single tokens.
var urlPattern = sync.OnceValue(func() *regexp.Regexp {
	pattern, err := xurls.StrictMatchingScheme(`^(?:https?://|www\.|(?:gist\.)?github\.)`)
	if err != nil {
		panic(err)
	}
	return pattern
})

// address matches the http(s) URL whose "://" is at colon.
func (s *scanner) address(colon, limit int, st style) (hit, bool) {
	if !s.hasAt(colon, "://") {
		return hit{}, false
	}
	for _, scheme := range []string{"https", "http"} {
		if bytes.EqualFold(s.before(colon, len(scheme)), []byte(scheme)) {
			return s.bareURL(colon-len(scheme), limit, st)
		}
	}
	return hit{}, false
}

var wwwHost = regexp.MustCompile(`^www\.(?:[\pL\pN-]+\.)+\pL{2,}`)

// goFrame matches a function of a repository's top package in a Go stack trace.
var goFrame = regexp.MustCompile(`^(https://github\.com/[\w-]+/[\w-]+)\.(?:\(\*|[\w.]+\((?:0x|\{|\.\.\.|\)))`)

const maxHostBytes = 253

// schemeless matches the address whose host has its first dot at dot.
func (s *scanner) schemeless(dot, limit int, st style) (hit, bool) {
	host, ok := s.knownHost(dot)
	if !ok {
		return hit{}, false
	}
	before, next := s.byteAt(host.start-1), s.byteAt(host.end)
	runsOn := isAlphanumeric(next) || isOneOf(next, "-@") || isOneOf(next, "._") && isAlphanumeric(s.byteAt(host.end+1))
	if isAlphanumeric(before) || isOneOf(before, `./\@-`) || runsOn {
		return hit{}, false
	}
	if !isOneOf(next, "/:?#") {
		limit = min(limit, host.end)
	}
	found, ok := s.bareURL(host.start, limit, st)
	found.form, found.target = formSchemeless, "https://"+found.target
	if match := goFrame.FindStringSubmatch(found.target); match != nil {
		found.target = match[1]
	} else if address, onGitHub := ParseGitHub(found.target); onGitHub {
		if repo, isImport := address.importedRepo(); isImport {
			found.target = "https://github.com/" + repo
		}
	}
	return found, ok
}

// knownHost matches a name that is a host's even with no scheme before it, unlike main.rs.
func (s *scanner) knownHost(dot int) (span, bool) {
	if !isAlphanumeric(s.byteAt(dot + 1)) {
		return span{}, false
	}
	if start := dot - len("www"); s.hasAt(start, "www") {
		size := len(wwwHost.Find(s.after(start, maxHostBytes)))
		return span{start, start + size}, size > 0
	}
	if start := dot - len("gist"); s.hasAt(start, "gist.github.com") {
		return span{start, start + len("gist.github.com")}, true
	}
	start := dot - len("github")
	return span{start, start + len("github.com")}, s.hasAt(start, "github.com/") || s.hasAt(start, "GitHub.com/")
}

// bareURL matches the address that begins at start and that nothing delimits.
func (s *scanner) bareURL(start, limit int, st style) (hit, bool) {
	tok := s.token(start, limit, st)
	if s.hasAt(tok.end-len("--"), "-->") {
		tok.end -= len("--")
	}
	end := s.skipBack(tok.end, start, isClosingPunctuation)
	if !tok.template {
		match := urlPattern().FindIndex(withoutBars(s.slice(tok.span)))
		if match == nil {
			return hit{}, false
		}
		end = s.trimPossessive(span{start, s.trimEmphasis(span{start, start + match[1]})})
	}
	if (s.isDelimited(tok.span) || s.isWholeValue(tok.span, end, st)) && end == s.skipBack(tok.end, start, isClosingPunctuation) {
		end = tok.end
	}
	target := string(s.text[start:end])
	if strings.HasSuffix(target, "://") {
		return hit{}, false
	}
	target = strings.ReplaceAll(target, `\`, "")
	if st.entities {
		target = decodeEntities(target)
	}
	return hit{span: span{start, end}, target: target, truncated: tok.tooLong}, true
}

// withoutBars hides from xurls the bars that the token has already accepted.
func withoutBars(token []byte) []byte {
	if bytes.IndexByte(token, '|') < 0 {
		return token
	}
	return bytes.ReplaceAll(token, []byte("|"), []byte("/"))
}

func isClosingPunctuation(c byte) bool { return isOneOf(c, ".,:;!?*'") }

// isDelimited reports whether brackets mark the token's end, so that even a
// final dot belongs to the address.
func (s *scanner) isDelimited(at span) bool {
	return s.hasBefore(at.start, "<") && s.hasAt(at.end, ">") ||
		s.hasBefore(at.start, "](") && s.hasAt(at.end, ")")
}

// opensValue reports whether an address begins a field of a data file, or a string in code.
func (s *scanner) opensValue(start int, st style) bool {
	return st.value.end > 0 && start == st.value.start || !st.prose && isOneOf(s.byteAt(start-1), `"'{`)
}

// isWholeValue reports whether the token is all of such a value, and has one
// mark after end. There it ends a name, as in "Inc.", and not a sentence.
func (s *scanner) isWholeValue(at span, end int, st style) bool {
	closed := at.end == st.value.end || !st.prose && isOneOf(s.byteAt(at.end), `"'}`)
	return closed && at.end == end+1 && isOneOf(s.text[end], ".!") && s.opensValue(at.start, st)
}

// possessive matches "'s" after a host or a repository. In other paths it can be meant.
var possessive = regexp.MustCompile(`^(?:https?://)?(?:[^/]+|(?:www\.)?github\.com/[^/]+(?:/[^/]+)?)(['’]s)$`)

func (s *scanner) trimPossessive(at span) int {
	if s.hasBefore(at.end, "'s") || s.hasBefore(at.end, "’s") {
		if match := possessive.FindSubmatchIndex(s.slice(at)); match != nil {
			return at.start + match[2]
		}
	}
	return at.end
}

var openEmphasis = regexp.MustCompile(`(?:^|[\s(*"])_+(?:[^\s_][^_\n]*)?$`)

// trimEmphasis returns the address's end without the underscores that close an
// emphasis. With no emphasis open they stay: identifiers do end in one.
func (s *scanner) trimEmphasis(at span) int {
	const lookBack = 200
	if s.hasBefore(at.end, "_") && !s.hasBefore(at.end, `\_`) && openEmphasis.Match(s.before(at.start, lookBack)) {
		return s.skipBack(at.end, at.start, func(c byte) bool { return c == '_' || isClosingPunctuation(c) })
	}
	return at.end
}
