package prose

import (
	"bytes"

	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/ascii"
)

const minFenceBytes = len("```")

// fences follows the fenced code in scraped text. Scraping joins lines, so a
// fence opens and closes anywhere in one. It also cuts texts short, so a fence
// that is not known to close ends with its paragraph.
type fences struct {
	// isWholeText says that the text is whole, so a closing fence can be looked for.
	isWholeText bool

	// mark and size are those of the last fence to open, until it closes.
	mark byte
	size int
	// inCode is false in a fence that ended with its paragraph, or that holds no code.
	inCode bool
	// closes says that the closing fence has been seen ahead.
	closes bool
}

// codeIn adds to code the fenced and backquoted parts of the next piece of text.
func (f *fences) codeIn(text scan.Text, code scan.Spans) scan.Spans {
	backtick, tilde := -1, -1 // the next of each
	for start := 0; start < len(text); {
		if backtick < start {
			backtick = text.Find(start, '`')
		}
		if tilde < start {
			tilde = text.Find(start, '~')
		}
		if !f.inCode { // A line with neither changes nothing.
			start += bytes.LastIndexByte(text[start:min(backtick, tilde)], '\n') + 1
		}
		line := text.LineAt(start)
		start = line.End
		if content := text.Trimmed(line); content.Start < content.End {
			code = f.appendCode(code, text, content)
		} else if !f.closes {
			f.inCode = false
		}
	}
	return code
}

func (f *fences) appendCode(code scan.Spans, text scan.Text, line scan.Span) scan.Spans {
	opened := line.Start
	for run := firstRun(text, line); run.Start < line.End; run = backticks(text, scan.Between(run.End, line.End)) {
		switch {
		case f.isClosedBy(text, run):
			if f.inCode {
				code = append(code, scan.Between(opened, run.End))
			}
			*f = fences{isWholeText: f.isWholeText}
		case run.End-run.Start >= minFenceBytes && !f.closes && !f.isMentioned(text, run):
			if !f.inCode {
				opened = run.Start
			}
			f.open(text, run)
		case !f.inCode:
			if end, ok := closingBackticks(text, run, line.End); ok {
				code = append(code, scan.Between(run.Start, end))
				run.End = end
			}
		}
	}
	if f.inCode {
		code = append(code, scan.Between(opened, line.End))
	}
	return code
}

func (f *fences) open(text scan.Text, run scan.Span) {
	// GitHub shows a task list's fence as a list of issues.
	f.mark = text[run.Start]
	f.size = run.End - run.Start
	f.inCode = !text.HasAt(run.End, "[tasklist]")
	f.closes = f.isWholeText && f.closesAfter(text, run.End)
}

// isMentioned is true of backticks that a sentence only speaks of, so that the
// next fence, in a later paragraph, opens code and does not close it.
func (f *fences) isMentioned(text scan.Text, run scan.Span) bool {
	if !f.isWholeText || startsLine(text, run.Start) || !text.HasBefore(run.Start, " ") ||
		!ascii.IsOneOf(text.ByteAt(run.End), " .,)") {
		return false
	}
	rest, _, hasNext := bytes.Cut(text.After(run.End, maxFenceBytes), text.Slice(run))
	restOfLine, _, _ := bytes.Cut(rest, []byte("\n"))
	spansParagraphs := bytes.Contains(rest, []byte("\n\n")) || bytes.Contains(rest, []byte("\n\r\n"))
	return hasNext && len(bytes.TrimSpace(restOfLine)) > 0 && spansParagraphs
}

// isClosedBy is false of a fence that names a language, which opens another.
func (f *fences) isClosedBy(text scan.Text, run scan.Span) bool {
	if f.size == 0 || text[run.Start] != f.mark || run.End-run.Start < f.size {
		return false
	}
	if !f.inCode && !f.closes && !startsLine(text, run.Start) {
		return false // A fence that ended with its paragraph is closed only from a line of its own.
	}
	return !startsLine(text, run.Start) || !ascii.IsLetter(text.ByteAt(run.End))
}

// maxFenceBytes is the most that GitHub allows in a comment. It keeps the search for closing fences linear enough.
const maxFenceBytes = 64 << 10

// closesAfter reports whether the next fence of the open kind is a closing one.
func (f *fences) closesAfter(text scan.Text, offset int) bool {
	n := bytes.Index(text.After(offset, maxFenceBytes), bytes.Repeat([]byte{f.mark}, f.size))
	if n < 0 {
		return false
	}
	start := offset + n
	return f.isClosedBy(text, scan.Between(start, text.Skip(start, len(text), func(c byte) bool { return c == f.mark })))
}

func startsLine(text scan.Text, offset int) bool {
	const maxIndent = 40
	start := text.SkipBack(offset, offset-maxIndent, func(c byte) bool { return ascii.IsOneOf(c, " \t>") })
	return start == 0 || text[start-1] == '\n'
}

// firstRun is like backticks, but tildes alone on a line, or with a language, are a fence too.
func firstRun(text scan.Text, line scan.Span) scan.Span {
	tildes := scan.Between(line.Start, text.Skip(line.Start, line.End, func(c byte) bool { return c == '~' }))
	if tildes.End-tildes.Start >= minFenceBytes && !bytes.ContainsAny(text[tildes.End:line.End], "~^") {
		return tildes
	}
	return backticks(text, line)
}

// backticks returns the first run of backticks, or an empty span at the end.
func backticks(s scan.Text, in scan.Span) scan.Span {
	n := bytes.IndexByte(s.Slice(in), '`')
	if n < 0 {
		return scan.Between(in.End, in.End)
	}
	return scan.Between(in.Start+n, s.Skip(in.Start+n, in.End, func(c byte) bool { return c == '`' }))
}

// closingBackticks returns the end of the next run as long as opening.
func closingBackticks(s scan.Text, opening scan.Span, limit int) (int, bool) {
	next := func(run scan.Span) scan.Span { return backticks(s, scan.Between(run.End, limit)) }
	for run := next(opening); run.Start < limit; run = next(run) {
		if run.End-run.Start == opening.End-opening.Start {
			return run.End, true
		}
	}
	return 0, false
}
