package scan

import (
	"bytes"
	"math"
	"strings"

	"github.com/linkvet/linkvet/internal/ascii"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

const ignoreMarker = "linkvet-ignore"

// MentionsIgnoreComment reports whether the text could hold an ignore comment.
func MentionsIgnoreComment(text []byte) bool { return findMarker(text, 0) >= 0 }

// findMarker returns the offset of the next marker, or -1. A search stops at every occurrence of its first
// letter, so it starts from the rare "k", which is three times as fast on English text.
func findMarker(text Text, offset int) int {
	fromK := strings.IndexByte(ignoreMarker, 'k')
	for {
		n := bytes.Index(text[offset:], []byte(ignoreMarker[fromK:]))
		if n < 0 {
			return -1
		}
		offset += n
		if text.HasBefore(offset, ignoreMarker[:fromK]) {
			return offset - fromK
		}
		offset++
	}
}

var (
	// MarkupComment is for Markdown and HTML, where "#" opens a comment only after a value in front matter.
	MarkupComment = lazyregexp.New(`(?:<!--|\{/\*)\s*$|\]: *(?:#|<>) +[("']$|\S +# +$`)
	// AnyComment knows the comments of most languages.
	AnyComment   = lazyregexp.New(`(?:<!--|\{?/\*)\s*$|(?:^|[\s,;)])(?://|#|\.\.|%|;|--)[ \t]*$`)
	scopedMarker = lazyregexp.New(`^` + ignoreMarker + `(-line|-next-line|-start|-end)?(?:-->|[^\w-]|$)`)
)

// An ignoreScope is the end of an ignore comment's marker, which says what it covers.
type ignoreScope string

const (
	scopeImplied  ignoreScope = ""
	scopeNextLine ignoreScope = "-next-line"
	scopeStart    ignoreScope = "-start"
	scopeEnd      ignoreScope = "-end"
)

// IgnoredLines collects the lines that linkvet-ignore comments cover.
type IgnoredLines struct {
	// Opener matches up to the text of a comment in the format at hand.
	Opener lazyregexp.Regexp
	lines  Spans
}

// Read notes the comments in a piece of text whose first line is number line.
func (l *IgnoredLines) Read(s *Scanner, line int) {
	const lookAround = 40
	for offset := 0; ; offset += len(ignoreMarker) {
		next := findMarker(s.Text, offset)
		if next < 0 {
			return
		}
		line += bytes.Count(s.Text[offset:next], []byte{'\n'})
		offset = next
		opener := l.Opener().Find(s.Before(offset, lookAround))
		scoped := scopedMarker().FindSubmatch(s.After(offset, lookAround))
		if opener == nil || scoped == nil || s.Code.Cover(offset) {
			continue
		}
		// Quote and list markers may come first, as may the quote of a line in a notebook.
		indent := s.SkipBack(offset-len(opener), 0, func(c byte) bool {
			return ascii.IsOneOf(c, " \t>-*+.\"") || ascii.IsDigit(c)
		})
		l.apply(ignoreScope(scoped[1]), line, indent == 0 || s.Text[indent-1] == '\n' || opener[0] == '\n')
	}
}

// Cover reports whether the line is ignored.
func (l *IgnoredLines) Cover(line int) bool { return l.lines.Cover(line) }

// IsOpen reports whether a block has started and not ended.
func (l *IgnoredLines) IsOpen() bool {
	return len(l.lines) > 0 && l.lines[len(l.lines)-1].End == math.MaxInt
}

func (l *IgnoredLines) apply(covers ignoreScope, line int, startsLine bool) {
	switch {
	case l.IsOpen() && covers == scopeEnd:
		l.lines[len(l.lines)-1].End = line + 1
	case l.IsOpen() || covers == scopeEnd:
	case covers == scopeStart:
		l.add(Between(line, math.MaxInt))
	case covers == scopeNextLine:
		l.add(Between(line+1, line+2))
	case covers == scopeImplied && startsLine:
		l.add(Between(line, line+2))
	default:
		l.add(Between(line, line+1))
	}
}

func (l *IgnoredLines) add(lines Span) {
	if last := len(l.lines) - 1; last >= 0 && l.lines[last].End >= lines.Start {
		l.lines[last] = Between(min(l.lines[last].Start, lines.Start), max(l.lines[last].End, lines.End))
	} else {
		l.lines = append(l.lines, lines)
	}
}
