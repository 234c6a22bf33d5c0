package extract

import (
	"bytes"
	"math"
	"regexp"
)

const ignoreMarker = "linkvet-ignore"

// indexMarker starts from the marker's rarest letter, which is several times faster.
func indexMarker(text []byte) int {
	const rarest = len("lin")
	for offset := rarest; offset < len(text); offset++ {
		n := bytes.Index(text[offset:], []byte(ignoreMarker[rarest:]))
		if n < 0 {
			break
		}
		if offset += n; bytes.HasPrefix(text[offset-rarest:], []byte(ignoreMarker)) {
			return offset - rarest
		}
	}
	return -1
}

var (
	// markupOpener is for Markdown and HTML, where "#" opens a comment only after a value in front matter.
	markupOpener = regexp.MustCompile(`(?:<!--|\{/\*)\s*$|\]: *(?:#|<>) +[("']$|\S +# +$`)
	anyOpener    = regexp.MustCompile(`(?:<!--|\{?/\*)\s*$|(?:^|[\s,;)])(?://|#|\.\.|%|;|--)[ \t]*$`)
	ignoreScope  = regexp.MustCompile(`^` + ignoreMarker + `(-line|-next-line|-start|-end)?(?:-->|[^\w-]|$)`)
)

// A scope is the end of an ignore comment's marker, which says what it covers.
type scope string

const (
	scopeImplied  scope = ""
	scopeNextLine scope = "-next-line"
	scopeStart    scope = "-start"
	scopeEnd      scope = "-end"
)

// ignoredLines collects the lines that linkvet-ignore comments cover.
type ignoredLines struct {
	opener *regexp.Regexp
	lines  spans
}

// read notes the comments in a piece of text whose first line is number line.
func (ig *ignoredLines) read(s *scanner, line int) {
	const lookAround = 40
	for offset := 0; ; offset += len(ignoreMarker) {
		n := indexMarker(s.text[offset:])
		if n < 0 {
			return
		}
		line += bytes.Count(s.text[offset:offset+n], []byte{'\n'})
		offset += n
		opener := ig.opener.Find(s.before(offset, lookAround))
		marker := ignoreScope.FindSubmatch(s.after(offset, lookAround))
		if opener == nil || marker == nil || s.code.cover(offset) {
			continue
		}
		// Quote and list markers may come first, as may the quote of a line in a notebook.
		indent := s.skipBack(offset-len(opener), 0, func(c byte) bool { return isOneOf(c, " \t>-*+.\"") || isDigit(c) })
		ig.apply(scope(marker[1]), line, indent == 0 || s.text[indent-1] == '\n' || opener[0] == '\n')
	}
}

// isOpen reports whether a block has started and not ended.
func (ig *ignoredLines) isOpen() bool {
	return len(ig.lines) > 0 && ig.lines[len(ig.lines)-1].end == math.MaxInt
}

func (ig *ignoredLines) apply(covers scope, line int, startsLine bool) {
	if ig.isOpen() {
		if covers == scopeEnd {
			ig.lines[len(ig.lines)-1].end = line + 1
		}
		return
	}
	switch {
	case covers == scopeEnd:
	case covers == scopeStart:
		ig.add(span{line, math.MaxInt})
	case covers == scopeNextLine:
		ig.add(span{line + 1, line + 2})
	case covers == scopeImplied && startsLine:
		ig.add(span{line, line + 2})
	default:
		ig.add(span{line, line + 1})
	}
}

func (ig *ignoredLines) add(lines span) {
	if last := len(ig.lines) - 1; last >= 0 && ig.lines[last].end >= lines.start {
		ig.lines[last] = span{min(ig.lines[last].start, lines.start), max(ig.lines[last].end, lines.end)}
	} else {
		ig.lines = append(ig.lines, lines)
	}
}
