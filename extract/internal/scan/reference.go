package scan

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/extract/internal/ascii"
	"github.com/linkvet/linkvet/extract/internal/ghname"
)

const (
	md5Digits = 32
	// maxBareIssueDigits is past any repository's count; longer numbers are ids or colours.
	maxBareIssueDigits = 7
	// clueBytes is how far around a number to look for what it means.
	clueBytes = 120
)

// A referenceMatcher tells references to issues and commits from other numbers.
type referenceMatcher struct{ Text }

// issueReference matches #12 or owner/repo#12 around the "#" at hash.
func (m referenceMatcher) issueReference(hash int) (Hit, bool) {
	number, ok := m.issueNumber(hash + 1)
	if !ok {
		return Hit{}, false
	}
	found := Hit{Span: Span{hash, number.End}, Form: IssueRef, Target: string(m.Slice(number))}
	if repo, ok := m.repoBefore(hash); ok {
		found.Start, found.Repo = repo.Start, string(m.Slice(repo))
		return found, true
	}
	glued := ascii.IsWord(m.ByteAt(hash-1)) || ascii.IsOneOf(m.ByteAt(hash-1), `&/#\$=`) || m.HasBefore(hash, "](")
	return found, !glued && len(found.Target) <= maxBareIssueDigits && !m.isStackFrame(found) && !m.isColour(found)
}

// ghReference matches GH-12 around its first digit.
func (m referenceMatcher) ghReference(digit int) (Hit, bool) {
	start := digit - len("GH-")
	number, ok := m.issueNumber(digit)
	if c := m.ByteAt(start - 1); !ok || ascii.IsWord(c) || ascii.IsOneOf(c, "/-.") {
		return Hit{}, false
	}
	return Hit{Span: Span{start, number.End}, Form: IssueRef, Target: string(m.Slice(number))}, true
}

func (m referenceMatcher) issueNumber(start int) (Span, bool) {
	end := m.Skip(start, len(m.Text), ascii.IsDigit)
	next, afterNext := m.ByteAt(end), m.ByteAt(end+1)
	runsOn := ascii.IsWord(next) || next == '#' || next == '.' && ascii.IsDigit(afterNext) || next == '-' && ascii.IsLetter(afterNext)
	return Span{start, end}, end > start && m.Text[start] != '0' && !runsOn
}

// commitReference matches owner/repo@sha around the "@".
func (m referenceMatcher) commitReference(sign int) (Hit, bool) {
	sha, ok := m.sha(sign + 1)
	if !ok {
		return Hit{}, false
	}
	repo, ok := m.repoBefore(sign)
	if !ok {
		return Hit{}, false
	}
	return Hit{Span: Span{repo.Start, sha.End}, Form: CommitRef, Target: string(m.Slice(sha)), Repo: string(m.Slice(repo))}, true
}

// notSHA matches what is spelt in hex digits by accident: numbers such as
// 1234567, 1e10000, 0b101010 and 100000f32, and the names of algorithms.
var notSHA = regexp.MustCompile(`^(?:\d+(?:e\d+|f32|f64)?|0b[01]+|ed25519|[a-f]+\d{1,2})$`)

// bareSHA matches the SHA whose first digit is at digit. Needing a digit is
// what rules out words such as "defaced".
func (m referenceMatcher) bareSHA(digit int) (Hit, bool) {
	start := m.SkipBack(digit, digit-ghname.MaxSHADigits, ascii.IsLowerHex)
	sha, ok := m.sha(start)
	if !ok || sha.End-sha.Start == md5Digits || notSHA.Match(m.Slice(sha)) {
		return Hit{}, false
	}
	c := m.ByteAt(start - 1)
	glued := ascii.IsWord(c) || ascii.IsOneOf(c, `-/\#@:=$%&+`) || c == '.' && !m.HasBefore(start, "..")
	return Hit{Span: sha, Form: CommitRef, Target: string(m.Slice(sha))}, !glued
}

func (m referenceMatcher) sha(start int) (Span, bool) {
	end := m.Skip(start, min(len(m.Text), start+ghname.MaxSHADigits), ascii.IsLowerHex)
	next := m.ByteAt(end)
	runsOn := ascii.IsWord(next) || ascii.IsOneOf(next, "-./@=") && ascii.IsAlphanumeric(m.ByteAt(end+1))
	return Span{start, end}, end-start >= ghname.MinSHADigits && !runsOn
}

// repoBefore matches the owner/repo that ends at end.
func (m referenceMatcher) repoBefore(end int) (Span, bool) {
	slash := m.SkipBack(end, end-ghname.MaxRepoBytes, ghname.IsRepoByte) - 1
	if slash+1 == end || m.ByteAt(slash) != '/' {
		return Span{}, false
	}
	start := m.SkipBack(slash, slash-ghname.MaxOwnerBytes, func(c byte) bool { return ascii.IsAlphanumeric(c) || c == '-' })
	name := string(m.Text[slash+1 : end])
	c := m.ByteAt(start - 1)
	inPath := ascii.IsAlphanumeric(c) || ascii.IsOneOf(c, `/\.@-`) || c == '_' && ascii.IsWord(m.ByteAt(start-2))
	return Span{start, end}, ascii.IsAlphanumeric(m.ByteAt(start)) && !inPath && ghname.IsRepo(name) && !HasDocumentExtension(name)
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

func (m referenceMatcher) isStackFrame(found Hit) bool {
	return frameTail.Match(m.After(found.End, clueBytes))
}

var (
	colourWords = strings.Fields("background bg fill stroke solid hex gray grey shade")
	// joiningWords may stand between such a word and the colour.
	joiningWords = strings.Fields("is of to from and or code value")
	issueClue    = regexp.MustCompile(`(?i)\b(?:issues?|prs?|request|bug|fix\w*|clos\w+|resolv\w+|see|refs?|by|in|of)\W*$|\($`)
)

// followsColourWord matches as in "color: " and "background is #fff or ".
func (m referenceMatcher) followsColourWord(offset int) bool {
	for limit := offset - clueBytes; ; {
		end := m.SkipBack(offset, limit, func(c byte) bool { return ascii.IsSpace(c) || ascii.IsOneOf(c, `:=,"'(`) })
		offset = m.SkipBack(end, limit, ascii.IsWord)
		word := strings.ToLower(string(m.Text[offset:end]))
		if word != "" && m.HasBefore(offset, "#") {
			offset--
		} else if !slices.Contains(joiningWords, word) {
			word = strings.TrimSuffix(word, "s")
			return slices.Contains(colourWords, word) || strings.HasSuffix(word, "color") || strings.HasSuffix(word, "colour")
		}
	}
}

// isColour tells #336699 from issue 336699 as well as the words before it allow.
func (m referenceMatcher) isColour(found Hit) bool {
	digits := []byte(found.Target)
	if len(digits) != 3 && len(digits) != 4 && len(digits) != 6 {
		return false
	}
	if m.followsColourWord(found.Start) {
		return true
	}
	grey := len(digits) == 3 && bytes.Count(digits, digits[:1]) == 3 || len(digits) == 6 && bytes.Count(digits, digits[:2]) == 3
	doubled := len(digits) == 6 && digits[0] == digits[1] && digits[2] == digits[3] && digits[4] == digits[5]
	return (grey || doubled) && !issueClue.Match(m.Before(found.Start, clueBytes/3))
}
