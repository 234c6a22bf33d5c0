package scan

import (
	"bytes"
	"strings"

	"github.com/linkvet/linkvet/internal/ascii"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// This file tells what looks like #12, but numbers something that is no issue.

var (
	// countedWords are what people count with a "#", though seldom past 99.
	countedWords = Words(`
		step part phase stage round take attempt try iteration epoch benchmark case scenario
		approach alternative solution variant idea question point reason figure operand`)
	// thingWords are counted too, but also end a title, as in "Fix the build #7".
	thingWords = Words(`
		run build job batch message example sample option method item rule note image screenshot table line row column
		arg argument param parameter input output layer node thread worker process frame
		device gpu cpu core port client server peer user player error warning`)
	// seriesWords number their own documents, into the thousands.
	seriesWords = Words("pkcs rfc uax uts utr")
)

func (m *matcher) isOrdinal(found Hit) bool {
	word, start := m.wordBefore(found.Start, " ")
	// A title may end in "command line" and its number.
	if (word == "line" || word == "lines") && m.isLineNumber(found, start) {
		return true
	}
	if len(found.Target) > len("99") {
		return seriesWords[word] && len(found.Target) <= len("9999")
	}
	isLabel := m.HasAt(found.End, ":")
	inSentence := len(found.Target) == 1 && m.isInSentence(found)
	countsThing := thingWords[word] && (isLabel || inSentence)
	return seriesWords[word] || countedWords[word] || countsThing
}

// lineWords lead up to a line's number.
var lineWords = Words("on in at see from to of and")

// isLineNumber is given the start of the word "line" before the number.
func (m *matcher) isLineNumber(found Hit, wordStart int) bool {
	earlier, _ := m.wordBefore(wordStart, " ")
	if lineWords[earlier] || earlier == "" {
		return true
	}
	return m.isInSentence(found) && earlier != "command"
}

func (m *matcher) isInSentence(found Hit) bool {
	return m.HasAt(found.End, " ") && len(m.lineAfter(found.End, clueBytes)) > 0
}

// outputTail matches what follows a number in the output of programs.
var outputTail = lazyregexp.New(`^(?:~\d|[+-]\w+ SMP\b|, (?:queue|name|stop reason) = |[ \t]+(?:` + strings.Join([]string{
	`0x[0-9a-fA-F]+|<signal handler`,                // gdb and the sanitizers
	`at (?:[.~]*/|[A-Z]:\\|\S+:\d|\.\.\.|…|REPL\[)`, // Julia
	`[\w:.<>~]+ ?\(.*\) (?:at|from) \S*[./]`,        // gdb with symbols
	`[\w.<>]+ \(\w+:\S+\)`,                          // Dart
	`/\S+\(\d+\)|\{main\}|\[internal function\]`,    // PHP
	`pc [0-9a-f]{8}`,                                // Android
	`(?:[A-Z]+ )?SMP PREEMPT|SMP\b|PREEMPT|(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun) [A-Z][a-z]{2} +\d`, // uname
	`(?:INITED|NEW|REDUCE|RELOAD|pulse) +cov:`,                                                // libFuzzer
	`\d+\.\d+ |DONE |CACHED|CANCELED|\[(?:(?:\S+ +)?\d+/\d+|internal|auth)\]`,                 // Docker
	`ERROR: |sha256:|(?:extracting|writing image) sha256:|transferring \w+:|` +
		`exporting (?:layers|to )|(?:resolve|naming to) docker\.io/`,
}, "|") + `))`)

// frameEnd matches the end of a stack frame, whose function can be spelt in any way.
var frameEnd = lazyregexp.New(
	`\(\S+\+0x[0-9a-f]+\)|\) (?:const )?(?:at |from )?\S+\.\w+:\d+(?::\d+)?$|^ \w*_\w* \S+\.\w+:\d+(?::\d+)?$`)

// kernelVersion matches what stands before a kernel's build number, in a crash or in BSD's uname.
var kernelVersion = lazyregexp.New(
	`(?:(?:Not tainted|Tainted:[A-Z ]+) \d+\.\d+\S*|BSD \d+\.\d+(?:-(?:RELEASE|STABLE|CURRENT)\S*| \([A-Z.]+\))) $`)

// maxFrameBytes allows for the names of C++ templates.
const maxFrameBytes = 1 << 10

// Julia's closures have a number for a name, which follows that of the frame: "[8] #12".
var (
	juliaFrame   = lazyregexp.New(`^\[\d+\]$`)
	juliaNameEnd = lazyregexp.New(`^(?:$|[(;]|\s*@)`)
)

func (m *matcher) isInOutput(found Hit) bool {
	before, after := m.lineBefore(found.Start, clueBytes), m.lineAfter(found.End, clueBytes)
	// C++ numbers its closures, as in {lambda(int)#1}.
	isClosure := m.isBetween(")", found.Span, "}") || m.HasBefore(found.Start, "{unnamed type")
	mayBeKernel := bytes.Contains(before, []byte("BSD")) || bytes.Contains(before, []byte("Tainted:")) ||
		bytes.Contains(before, []byte("Not tainted"))
	isKernelBuild := mayBeKernel && kernelVersion().Match(before)
	if isClosure || isKernelBuild || outputTail().Match(after) {
		return true
	}
	if lead := bytes.Trim(before, " \t>"); len(lead) > 0 {
		return lead[0] == '[' && juliaFrame().Match(lead) && juliaNameEnd().Match(after)
	}
	return len(found.Target) <= len("999") && frameEnd().Match(m.lineAfter(found.End, maxFrameBytes))
}

var (
	colourWords = Words("background bg fill stroke solid hex gray grey shade")
	// joiningWords may stand between such a word and the colour.
	joiningWords = Words("is of to from and or code value")
	issueClue    = lazyregexp.New(`(?i)\b(?:issues?|prs?|request|bug|fix\w*|clos\w+|resolv\w+|see|refs?|by|in|of)\W*$|\($`)
)

// followsColourWord matches as in "color: " and "background is #fff or ".
func (m *matcher) followsColourWord(offset int) bool {
	for limit := offset - clueBytes; offset > limit; {
		var word string
		word, offset = m.wordBefore(offset, " \t:=,\"'(")
		if word != "" && m.HasBefore(offset, "#") {
			offset--
		} else if !joiningWords[word] {
			word = strings.TrimSuffix(word, "s")
			return colourWords[word] || strings.HasSuffix(word, "color") || strings.HasSuffix(word, "colour")
		}
	}
	return false
}

// isColour tells #336699 from issue 336699 as well as the words before it allow.
func (m *matcher) isColour(found Hit) bool {
	digits := found.Target
	if len(digits) != 3 && len(digits) != 4 && len(digits) != 6 {
		return false
	}
	grey := digits == strings.Repeat(digits[:len(digits)/3], 3)
	doubled := len(digits) == 6 && digits[0] == digits[1] && digits[2] == digits[3] && digits[4] == digits[5]
	if !m.followsColourWord(found.Start) {
		return (grey || doubled) && !issueClue().Match(m.Before(found.Start, clueBytes/3))
	}
	// A squashed commit's title ends in its pull request, whatever word is before it.
	if m.isBetween(" (", found.Span, ")") {
		endsLine := len(m.lineAfter(found.End, clueBytes)) == len(")")
		if len(digits) == 6 {
			return grey || doubled || !endsLine
		}
		return grey && !endsLine
	}
	// Four digits are a colour with an opacity, which hardly anyone writes outside a style sheet.
	isInStyle := bytes.ContainsAny(m.Before(found.Start, len(`: "`)), ":=") && !ascii.IsSpace(m.ByteAt(found.End))
	return len(digits) != 4 || isInStyle
}
