package extract

import (
	"bytes"
	"slices"
	"sort"
	"strings"
)

// A span is a half-open range of byte offsets.
type span struct{ start, end int }

// spans are in order and do not overlap.
type spans []span

func (all spans) cover(offset int) bool {
	i := sort.Search(len(all), func(i int) bool { return all[i].end > offset })
	return i < len(all) && all[i].start <= offset
}

// form is how a link is written.
type form uint8

const (
	formAbsolute form = iota
	formRelative
	formSchemeless
	formIssue
	formCommit
)

// A hit is a link as a scanner sees it, before it has a line and a kind.
type hit struct {
	span
	target    string // the decoded address, or a reference's number or SHA
	repo      string // the repository that a reference names, if it does
	form      form
	place     Place
	truncated bool
}

// A style says what to look for in running text, and where it stands.
type style struct {
	prose    bool // also references and scheme-less addresses
	entities bool // the format decodes &amp; and the like
	macros   bool // "[" after an address opens its label, as in AsciiDoc
	place    Place
	value    span // the field of a data file that the text is all of, if it is
}

// A scanner collects the hits in one piece of text: a document or a line.
// The formats drive it, each handing over the parts that it has told apart.
type scanner struct {
	text []byte
	hits []hit
	// code is where an ignore comment is only being quoted.
	code spans
	// floor is the end of the last hit in running text. A template can reach
	// past the part that it was found in, and must not be scanned twice.
	floor int
}

func (s *scanner) reset(text []byte) {
	*s = scanner{text: text, hits: s.hits[:0], code: s.code[:0]}
}

func (s *scanner) all() span { return span{0, len(s.text)} }

func (s *scanner) slice(at span) []byte { return s.text[at.start:at.end] }

// byteAt returns 0 outside the text.
func (s *scanner) byteAt(offset int) byte {
	if offset < 0 || offset >= len(s.text) {
		return 0
	}
	return s.text[offset]
}

func (s *scanner) hasAt(offset int, want string) bool {
	return offset >= 0 && offset+len(want) <= len(s.text) && string(s.text[offset:offset+len(want)]) == want
}

func (s *scanner) hasBefore(offset int, want string) bool { return s.hasAt(offset-len(want), want) }

// before returns up to limit bytes that end at offset.
func (s *scanner) before(offset, limit int) []byte { return s.text[max(0, offset-limit):offset] }

// after returns up to limit bytes that start at offset.
func (s *scanner) after(offset, limit int) []byte {
	return s.text[offset:min(len(s.text), offset+limit)]
}

// skip returns the first offset from start, up to limit, whose byte fails the test.
func (s *scanner) skip(start, limit int, test func(byte) bool) int {
	for start < limit && test(s.text[start]) {
		start++
	}
	return start
}

// skipBack returns where the run of passing bytes that ends at end begins.
func (s *scanner) skipBack(end, limit int, test func(byte) bool) int {
	for end > max(limit, 0) && test(s.text[end-1]) {
		end--
	}
	return end
}

func (s *scanner) trimmed(at span) span {
	at.start = s.skip(at.start, at.end, isSpace)
	at.end = s.skipBack(at.end, at.start, isSpace)
	return at
}

// lineAt returns the line that starts at offset, with its line break.
func (s *scanner) lineAt(offset int) span {
	if n := bytes.IndexByte(s.text[offset:], '\n'); n >= 0 {
		return span{offset, offset + n + 1}
	}
	return span{offset, len(s.text)}
}

// triggers are the bytes at which a link in prose can be recognised.
var triggers = func() (table [256]bool) {
	for _, c := range ":#@.0123456789" {
		table[c] = true
	}
	return table
}()

// running finds the links in a stretch of text that has no markup of its own.
func (s *scanner) running(at span, st style) {
	for i := max(at.start, s.floor); i < at.end; i++ {
		if st.prose {
			i += indexTrigger(s.text[i:at.end])
		} else if n := bytes.Index(s.text[i:at.end], []byte("://")); n >= 0 {
			i += n
		} else {
			return
		}
		if i == at.end {
			return
		}
		found, ok := s.match(i, at.end, st)
		if ok && found.start >= max(at.start, s.floor) {
			found.place = st.place
			found.truncated = found.truncated || s.hasAt(found.end, "...") || s.hasAt(found.end, "…")
			s.hits = append(s.hits, found)
			s.floor = found.end
			i = found.end - 1
		} else if isDigit(s.text[i]) {
			i = s.skip(i, at.end, isWord) - 1
		}
	}
}

// indexTrigger returns the offset of the first trigger, or len(text).
func indexTrigger(text []byte) int {
	for i, c := range text {
		if triggers[c] {
			return i
		}
	}
	return len(text)
}

func (s *scanner) match(trigger, limit int, st style) (hit, bool) {
	switch s.text[trigger] {
	case ':':
		return s.address(trigger, limit, st)
	case '.':
		return s.schemeless(trigger, limit, st)
	case '#':
		return s.issueReference(trigger)
	case '@':
		return s.commitReference(trigger)
	default:
		if s.hasBefore(trigger, "GH-") || s.hasBefore(trigger, "gh-") {
			return s.ghReference(trigger)
		}
		return s.bareSHA(trigger)
	}
}

// codeText finds the addresses in a stretch of code.
func (s *scanner) codeText(at span) {
	s.code = append(s.code, at)
	s.running(at, style{place: InCode})
}

// destination records a link that the format itself delimits.
// Schemes other than http(s), such as mailto, are not links to check.
func (s *scanner) destination(at span, target string, place Place) {
	found := hit{span: at, target: target, place: place}
	switch {
	case target == "" || at.start == at.end:
		return
	case isHTTP(target):
	case strings.HasPrefix(target, "//"):
		found.target = "https:" + target
	case hasScheme(target):
		return
	default:
		found.form = formRelative
	}
	s.hits = append(s.hits, found)
}

// nested scans text that was decoded from part of s.text, and adopts the hits.
func (s *scanner) nested(inner *decodedText, scan func(*scanner)) {
	sub := scanner{text: inner.text}
	scan(&sub)
	for _, found := range sub.hits {
		found.span = inner.sourceOf(found.span)
		s.hits = append(s.hits, found)
	}
	for _, at := range sub.code {
		s.code = append(s.code, inner.sourceOf(at))
	}
}

// dropHits removes the unwanted ones from s.hits[first:].
func (s *scanner) dropHits(first int, unwanted func(hit) bool) {
	s.hits = s.hits[:first+len(slices.DeleteFunc(s.hits[first:], unwanted))]
}

func isHTTP(target string) bool {
	scheme, _, ok := strings.Cut(target[:min(len(target), len("https://"))], "://")
	return ok && (strings.EqualFold(scheme, "https") || strings.EqualFold(scheme, "http"))
}

// hasScheme follows RFC 3986, section 3.1.
func hasScheme(target string) bool {
	scheme, _, ok := strings.Cut(target, ":")
	return ok && scheme != "" && isLetter(scheme[0]) && every(scheme, func(c byte) bool {
		return isAlphanumeric(c) || c == '+' || c == '-' || c == '.'
	})
}
