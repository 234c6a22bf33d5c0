// Package scan finds addresses and references in running text.
//
// It knows no file format. A format parses its document, and hands each part
// to a [Scanner] as text, as code or as a link's destination. The scanner
// collects a [Hit] for each link.
package scan

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/ascii"
	"github.com/linkvet/linkvet/internal/ghlink"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// A Style says what to look for in running text, and where it stands.
type Style struct {
	Prose    bool // also references and scheme-less addresses
	Entities bool // the format decodes &amp; and the like
	Macros   bool // "[" after an address opens its label, as in AsciiDoc
	Place    Place
	Value    Span // the field of a data file that the text is all of, if it is
}

// A Scanner collects the hits in one piece of text: a document, a line or a record.
// The formats drive it, each handing over the parts that it has told apart.
type Scanner struct {
	Text
	// Describe asks the formats for the labels of links.
	Describe bool

	Hits []Hit
	// Code is where an ignore comment is only being quoted.
	Code Spans
	// Floor is the end of the last hit in running text. A template can reach
	// past the part that it was found in, and must not be scanned twice.
	Floor int
	// OpenFence is the line of a Markdown fence that was left open and hides a link, or 0.
	OpenFence int
}

// Reset readies the scanner for another text, and keeps its memory.
func (s *Scanner) Reset(text []byte) {
	*s = Scanner{Text: text, Describe: s.Describe, Hits: s.Hits[:0], Code: s.Code[:0]}
}

// Add records a hit. It doubles the room, since append's smaller steps would leave
// four times as much garbage behind a text that is dense with links.
func (s *Scanner) Add(found Hit) {
	if len(s.Hits) == cap(s.Hits) {
		s.Hits = slices.Grow(s.Hits, len(s.Hits))
	}
	s.Hits = append(s.Hits, found)
}

// ScanText finds the links in a stretch of text that has no markup of its own.
func (s *Scanner) ScanText(at Span, st Style) {
	m := matcher{s.Text, st, at.End}
	for i := m.nextTrigger(max(at.Start, s.Floor)); i < at.End; i = m.nextTrigger(i) {
		found, ok := m.matchAt(i)
		if !ok || found.Start < max(at.Start, s.Floor) {
			i = max(i+1, s.Skip(i, at.End, ascii.IsWord))
			continue
		}
		found.Place = st.Place
		found.Truncated = found.Truncated || s.HasAt(found.End, "...") || s.HasAt(found.End, "…")
		s.continueRange(&found)
		s.Add(found)
		s.Floor = found.End
		i = found.End
	}
}

// A matcher recognises the links in running text, which nothing delimits.
type matcher struct {
	Text
	style Style
	limit int // of an address
}

// triggers are the bytes at which a link in prose can be recognised.
var triggers = ascii.SetOf(":#@.0123456789")

// nextTrigger returns the offset of the first trigger that may be part of a link, or the limit.
// Most are a sentence's dot or a small number, which would cost a matcher far more to refuse.
func (m *matcher) nextTrigger(start int) int {
	t, limit, set := m.Text, m.limit, triggers
	if !m.style.Prose && start < limit {
		return t[:limit].Find(start, ':')
	}
	for i := start; i < limit; i++ {
		c := t[i]
		if !set.Has(c) {
			continue
		}
		switch next := t.ByteAt(i + 1); c {
		case ':':
			if next == '/' {
				return i
			}
		case '.':
			if ascii.IsAlphanumeric(next) && t.mayBeInKnownHost(i) {
				return i
			}
		case '#', '@':
			if ascii.IsLowerHex(next) {
				return i
			}
		default:
			word := Span{t.SkipBack(i, i-ghlink.MinSHADigits, ascii.IsLowerHex), t.Skip(i, len(t), ascii.IsLowerHex)}
			if word.End-word.Start >= ghlink.MinSHADigits || t.followsGH(i) {
				return i
			}
			i = t.Skip(i, limit, ascii.IsWord) - 1
		}
	}
	return limit
}

// matchAt returns the link that the trigger at offset belongs to, if there is one.
func (m *matcher) matchAt(offset int) (Hit, bool) {
	switch m.Text[offset] {
	case ':':
		return m.withScheme(offset)
	case '.':
		return m.schemeless(offset)
	case '#':
		if found, ok := m.issueReference(offset); ok {
			return found, true
		}
		return m.numberedCommit(offset)
	case '@':
		return m.commitReference(offset)
	}
	if m.followsGH(offset) {
		return m.ghReference(offset)
	}
	return m.bareSHA(m.SkipBack(offset, offset-ghlink.MaxSHADigits, ascii.IsLowerHex))
}

func (t Text) followsGH(i int) bool { return t.HasBefore(i, "GH-") || t.HasBefore(i, "gh-") }

// continueRange gives the second SHA of o/r@1a2b3c4...5d6e7f8 the repository of the first.
func (s *Scanner) continueRange(next *Hit) {
	if next.Form != CommitRef || len(s.Hits) == 0 {
		return
	}
	first := &s.Hits[len(s.Hits)-1]
	gap := next.Start - first.End
	isRange := (gap == len("..") || gap == len("...")) && s.HasAt(first.End, strings.Repeat(".", gap))
	if first.Form == CommitRef && isRange {
		next.Repo = first.Repo
		first.Truncated = false
	}
}

// ScanCode finds the addresses in a stretch of code.
func (s *Scanner) ScanCode(at Span) {
	s.Code = append(s.Code, at)
	s.ScanText(at, Style{Place: InCode})
}

// AddDestination records a link that the format itself delimits.
// Schemes other than http(s), such as mailto, are not links to check.
func (s *Scanner) AddDestination(at Span, target string, place Place) {
	found := Hit{Span: at, Target: target, Place: place, Garbled: strings.ContainsRune(target, utf8.RuneError)}
	switch {
	case target == "" || at.Start == at.End:
		return
	case address.IsHTTP(target):
	case strings.HasPrefix(target, "//"):
		found.Target = "https:" + target
	case !address.HasScheme(target):
		found.Form = Relative
	case lacksSlashes().MatchString(target):
	case nearlyHTTP().MatchString(target):
		found.Form = MistypedScheme
	case onOwnDisk().MatchString(target):
		found.Form = OwnDisk
	default:
		return
	}
	s.Add(found)
}

var (
	// lacksSlashes matches a mistyped web address such as http:/a.org, which must not pass unseen.
	lacksSlashes = lazyregexp.New(`(?is)^https?:.`)
	// nearlyHTTP matches "https" with letters dropped, doubled or swapped, or with one wrong at its end.
	nearlyHTTP = lazyregexp.New(`(?i)^(?:[hps]*t[htps]*p[htps]*|h[htps]*t[htps]*|htt[a-z]{1,2})://`)
	onOwnDisk  = lazyregexp.New(`(?i)^(?:file:/|[a-z]:[/\\])`)
)

// DropHits removes the unwanted ones.
func (s *Scanner) DropHits(unwanted func(Hit) bool) { s.Hits = slices.DeleteFunc(s.Hits, unwanted) }

// DropLocalHits is for text from some other site, where its relative links lead. What the author
// meant stays: a destination that only lacks its scheme, or else an address in the label.
func (s *Scanner) DropLocalHits() {
	for _, found := range s.Hits {
		if found.isLocal() {
			s.Hits = append(s.Hits, s.addressesMeantBy(found)...)
		}
	}
	s.DropHits(func(found Hit) bool { return found.isLocal() })
}

func (s *Scanner) addressesMeantBy(local Hit) []Hit {
	const longestLabel = 1 << 10
	sub := Scanner{Text: s.Text}
	style := Style{Prose: true, Place: local.Place}
	sub.ScanText(local.Span, style)
	if len(sub.Hits) == 0 && s.HasBefore(local.Start, "](") {
		end := local.Start - len("](")
		sub.ScanText(Between(s.SkipBack(end, end-longestLabel, func(c byte) bool { return c != '[' }), end), style)
	}
	return slices.DeleteFunc(sub.Hits, func(found Hit) bool { return !found.IsAddress() })
}

// SortHits puts the hits in the order of the text.
func (s *Scanner) SortHits() {
	slices.SortStableFunc(s.Hits, func(a, b Hit) int { return cmp.Compare(a.Start, b.Start) })
}

// SetLabel gives a label to those of s.Hits[first:] that have none.
func (s *Scanner) SetLabel(first int, label string) {
	for i := first; i < len(s.Hits); i++ {
		s.Hits[i].Label = cmp.Or(s.Hits[i].Label, label)
	}
}
