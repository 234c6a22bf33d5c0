package extract

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

const (
	minSHADigits = 7
	maxSHADigits = 40
	md5Digits    = 32
	// maxBareIssueDigits is past any repository's count; longer numbers are ids or colours.
	maxBareIssueDigits = 7
	// clueBytes is how far around a number to look for what it means.
	clueBytes = 120
)

// issueReference matches #12 or owner/repo#12 around the "#" at hash.
func (s *scanner) issueReference(hash int) (hit, bool) {
	number, ok := s.issueNumber(hash + 1)
	if !ok {
		return hit{}, false
	}
	found := hit{span: span{hash, number.end}, form: formIssue, target: string(s.slice(number))}
	if repo, ok := s.repoBefore(hash); ok {
		found.start, found.repo = repo.start, string(s.slice(repo))
		return found, true
	}
	glued := isWord(s.byteAt(hash-1)) || isOneOf(s.byteAt(hash-1), `&/#\$=`) || s.hasBefore(hash, "](")
	return found, !glued && len(found.target) <= maxBareIssueDigits && !s.isStackFrame(found) && !s.isColour(found)
}

// ghReference matches GH-12 around its first digit.
func (s *scanner) ghReference(digit int) (hit, bool) {
	start := digit - len("GH-")
	number, ok := s.issueNumber(digit)
	if c := s.byteAt(start - 1); !ok || isWord(c) || isOneOf(c, "/-.") {
		return hit{}, false
	}
	return hit{span: span{start, number.end}, form: formIssue, target: string(s.slice(number))}, true
}

func (s *scanner) issueNumber(start int) (span, bool) {
	end := s.skip(start, len(s.text), isDigit)
	next, afterNext := s.byteAt(end), s.byteAt(end+1)
	runsOn := isWord(next) || next == '#' || next == '.' && isDigit(afterNext) || next == '-' && isLetter(afterNext)
	return span{start, end}, end > start && s.text[start] != '0' && !runsOn
}

// commitReference matches owner/repo@sha around the "@".
func (s *scanner) commitReference(sign int) (hit, bool) {
	sha, ok := s.sha(sign + 1)
	if !ok {
		return hit{}, false
	}
	repo, ok := s.repoBefore(sign)
	if !ok {
		return hit{}, false
	}
	return hit{span: span{repo.start, sha.end}, form: formCommit, target: string(s.slice(sha)), repo: string(s.slice(repo))}, true
}

// notSHA matches what is spelt in hex digits by accident: numbers such as
// 1234567, 1e10000, 0b101010 and 100000f32, and the names of algorithms.
var notSHA = regexp.MustCompile(`^(?:\d+(?:e\d+|f32|f64)?|0b[01]+|ed25519|[a-f]+\d{1,2})$`)

// bareSHA matches the SHA whose first digit is at digit. Needing a digit is
// what rules out words such as "defaced".
func (s *scanner) bareSHA(digit int) (hit, bool) {
	start := s.skipBack(digit, digit-maxSHADigits, isLowerHex)
	sha, ok := s.sha(start)
	if !ok || sha.end-sha.start == md5Digits || notSHA.Match(s.slice(sha)) {
		return hit{}, false
	}
	c := s.byteAt(start - 1)
	glued := isWord(c) || isOneOf(c, `-/\#@:=$%&+`) || c == '.' && !s.hasBefore(start, "..")
	return hit{span: sha, form: formCommit, target: string(s.slice(sha))}, !glued
}

func (s *scanner) sha(start int) (span, bool) {
	end := s.skip(start, min(len(s.text), start+maxSHADigits), isLowerHex)
	next := s.byteAt(end)
	runsOn := isWord(next) || isOneOf(next, "-./@=") && isAlphanumeric(s.byteAt(end+1))
	return span{start, end}, end-start >= minSHADigits && !runsOn
}

// repoBefore matches the owner/repo that ends at end.
func (s *scanner) repoBefore(end int) (span, bool) {
	slash := s.skipBack(end, end-maxRepoNameBytes, isRepoNameByte) - 1
	if slash+1 == end || s.byteAt(slash) != '/' {
		return span{}, false
	}
	start := s.skipBack(slash, slash-maxOwnerBytes, func(c byte) bool { return isAlphanumeric(c) || c == '-' })
	name := string(s.text[slash+1 : end])
	c := s.byteAt(start - 1)
	inPath := isAlphanumeric(c) || isOneOf(c, `/\.@-`) || c == '_' && isWord(s.byteAt(start-2))
	return span{start, end}, isAlphanumeric(s.byteAt(start)) && !inPath && isRepoName(name) && !isDefaultInput(name)
}

// frameTail matches what follows the number of a stack frame or a build step.
var frameTail = regexp.MustCompile(`^[ \t]+(?:` + strings.Join([]string{
	`0x[0-9a-fA-F]+|<signal handler`,                            // gdb and the sanitizers
	`\S+ \S+ \(\S+\+0x`,                                         // ThreadSanitizer
	`at (?:[.~]*/|[A-Z]:\\|\S+:\d|\.\.\.|…|REPL\[)`,             // Julia
	`[\w:.<>~]+ ?\(.*\) (?:at|from) \S*[./]`,                    // gdb with symbols
	`[\w.<>]+ \(\w+:\S+\)`,                                      // Dart
	`/\S+\(\d+\)|\{main\}`,                                      // PHP
	`pc [0-9a-f]{8}`,                                            // Android
	`\d+\.\d+ |DONE |CACHED|\[(?:(?:\S+ +)?\d+/\d+|internal)\]`, // Docker
}, "|") + `)`)

func (s *scanner) isStackFrame(found hit) bool {
	return frameTail.Match(s.after(found.end, clueBytes))
}

var (
	colourWords = strings.Fields("background bg fill stroke solid hex gray grey shade")
	// joiningWords may stand between such a word and the colour.
	joiningWords = strings.Fields("is of to from and or code value")
	issueClue    = regexp.MustCompile(`(?i)\b(?:issues?|prs?|request|bug|fix\w*|clos\w+|resolv\w+|see|refs?|by|in|of)\W*$|\($`)
)

// followsColourWord matches as in "color: " and "background is #fff or ".
func (s *scanner) followsColourWord(offset int) bool {
	for limit := offset - clueBytes; ; {
		end := s.skipBack(offset, limit, func(c byte) bool { return isSpace(c) || isOneOf(c, `:=,"'(`) })
		offset = s.skipBack(end, limit, isWord)
		word := strings.ToLower(string(s.text[offset:end]))
		if word != "" && s.hasBefore(offset, "#") {
			offset--
		} else if !slices.Contains(joiningWords, word) {
			word = strings.TrimSuffix(word, "s")
			return slices.Contains(colourWords, word) || strings.HasSuffix(word, "color") || strings.HasSuffix(word, "colour")
		}
	}
}

// isColour tells #336699 from issue 336699 as well as the words before it allow.
func (s *scanner) isColour(found hit) bool {
	digits := []byte(found.target)
	if len(digits) != 3 && len(digits) != 4 && len(digits) != 6 {
		return false
	}
	if s.followsColourWord(found.start) {
		return true
	}
	grey := len(digits) == 3 && bytes.Count(digits, digits[:1]) == 3 || len(digits) == 6 && bytes.Count(digits, digits[:2]) == 3
	doubled := len(digits) == 6 && digits[0] == digits[1] && digits[2] == digits[3] && digits[4] == digits[5]
	return (grey || doubled) && !issueClue.Match(s.before(found.start, clueBytes/3))
}
