// Package directive reads linkvet-ignore comments, and says which lines they cover.
package directive

import (
	"bytes"
	"math"

	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/ascii"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

const marker = "linkvet-ignore"

// IsMentioned reports whether the text could hold an ignore comment.
func IsMentioned(text []byte) bool { return indexMarker(text) >= 0 }

// indexMarker starts from the marker's rarest letter, which is several times faster.
func indexMarker(text []byte) int {
	const rarest = len("lin")
	for offset := rarest; offset < len(text); offset++ {
		n := bytes.Index(text[offset:], []byte(marker[rarest:]))
		if n < 0 {
			break
		}
		offset += n
		if bytes.HasPrefix(text[offset-rarest:], []byte(marker)) {
			return offset - rarest
		}
	}
	return -1
}

var (
	// MarkupOpener is for Markdown and HTML, where "#" opens a comment only after a value in front matter.
	MarkupOpener = lazyregexp.New(`(?:<!--|\{/\*)\s*$|\]: *(?:#|<>) +[("']$|\S +# +$`)
	// AnyOpener knows the comments of most languages.
	AnyOpener    = lazyregexp.New(`(?:<!--|\{?/\*)\s*$|(?:^|[\s,;)])(?://|#|\.\.|%|;|--)[ \t]*$`)
	scopedMarker = lazyregexp.New(`^` + marker + `(-line|-next-line|-start|-end)?(?:-->|[^\w-]|$)`)
)

// A scope is the end of an ignore comment's marker, which says what it covers.
type scope string

const (
	scopeImplied  scope = ""
	scopeNextLine scope = "-next-line"
	scopeStart    scope = "-start"
	scopeEnd      scope = "-end"
)

// IgnoredLines collects the lines that linkvet-ignore comments cover.
type IgnoredLines struct {
	// Opener matches up to the text of a comment in the format at hand.
	Opener lazyregexp.Regexp
	lines  scan.Spans
}

// Read notes the comments in a piece of text whose first line is number line.
func (l *IgnoredLines) Read(s *scan.Scanner, line int) {
	const lookAround = 40
	for offset := 0; ; offset += len(marker) {
		n := indexMarker(s.Text[offset:])
		if n < 0 {
			return
		}
		line += bytes.Count(s.Text[offset:offset+n], []byte{'\n'})
		offset += n
		opener := l.Opener().Find(s.Before(offset, lookAround))
		scoped := scopedMarker().FindSubmatch(s.After(offset, lookAround))
		if opener == nil || scoped == nil || s.Code.Cover(offset) {
			continue
		}
		// Quote and list markers may come first, as may the quote of a line in a notebook.
		indent := s.SkipBack(offset-len(opener), 0, func(c byte) bool {
			return ascii.IsOneOf(c, " \t>-*+.\"") || ascii.IsDigit(c)
		})
		l.apply(scope(scoped[1]), line, indent == 0 || s.Text[indent-1] == '\n' || opener[0] == '\n')
	}
}

// Cover reports whether the line is ignored.
func (l *IgnoredLines) Cover(line int) bool { return l.lines.Cover(line) }

// IsOpen reports whether a block has started and not ended.
func (l *IgnoredLines) IsOpen() bool {
	return len(l.lines) > 0 && l.lines[len(l.lines)-1].End == math.MaxInt
}

func (l *IgnoredLines) apply(covers scope, line int, startsLine bool) {
	if l.IsOpen() {
		if covers == scopeEnd {
			l.lines[len(l.lines)-1].End = line + 1
		}
		return
	}
	switch {
	case covers == scopeEnd:
	case covers == scopeStart:
		l.add(scan.Between(line, math.MaxInt))
	case covers == scopeNextLine:
		l.add(scan.Between(line+1, line+2))
	case covers == scopeImplied && startsLine:
		l.add(scan.Between(line, line+2))
	default:
		l.add(scan.Between(line, line+1))
	}
}

func (l *IgnoredLines) add(lines scan.Span) {
	if last := len(l.lines) - 1; last >= 0 && l.lines[last].End >= lines.Start {
		l.lines[last] = scan.Between(min(l.lines[last].Start, lines.Start), max(l.lines[last].End, lines.End))
	} else {
		l.lines = append(l.lines, lines)
	}
}
