package scan

import (
	"bytes"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/internal/ascii"
	"github.com/linkvet/linkvet/internal/ghlink"
	"github.com/linkvet/linkvet/internal/lazyregexp"
	"github.com/linkvet/linkvet/internal/sanitize"
)

// A Clue is what the words before a hex string say about it.
type Clue int8

// The clues, from the least to the most in favour of a commit.
const (
	NamesOther Clue = iota - 1 // "build id"
	NoClue
	FitsCommit  // "since"
	NamesCommit // "commit"
)

var (
	commitWords = Words("commit commits commitid commit_id commit_sha commit_hash commithash " +
		"gitcommit git_commit git_sha ack utack revert reverts reverted reverting")
	// fittingWords lead up to a commit in a sentence, and seldom to an id in a log.
	fittingWords = Words(`
		in at by since from with after before until see of on to via
		head master main branch rev revision sha version merge merged pick picked`)
	// kindWords say what kind of name a commit has, as in "commit hash".
	kindWords  = Words("id ids hash sha sha1 is was")
	otherWords = Words(`
		id ids buildid uuid guid index shasum checksum digest md5 md5sum sha1sum sha256 sha256sum crc crc32 etag fingerprint signature
		key token secret nonce salt seed serial session trace span address addr pointer offset handle code
		container image layer blob hostname host txid`)
	register = lazyregexp.New(
		`^(?:[re](?:[abcd]x|[sd]i|[sbi]p|flags)|[rxw]\d\d?|[cd]r\d|sp|lr|pc|ip|fp|sl|[fg]s|cpsr|pst)$`)
)

var kernelRelease = lazyregexp.New(`^\w+ \d+\.\d+\.\d`)

// clueSeparators may stand between a word and the value that it names.
const clueSeparators = " \t\r\n:=`*\"'([-|>"

// ClueBefore reads the words before the hex string at offset.
func (t Text) ClueBefore(offset int) Clue {
	word, start := t.wordBefore(offset, clueSeparators)
	if bytes.Count(t[start:offset], []byte("\n")) > 1 {
		return NoClue // It belongs to another paragraph.
	}
	earlier, _ := t.wordBefore(start, " -")
	// These are as in "commit hash" and "set the token to".
	isKindOfCommit := kindWords[word] && (commitWords[earlier] || earlier == "git")
	isKindOfSecret := (kindWords[word] || word == "to") && namesSecret(earlier)
	phrase := earlier + " " + word
	switch {
	case commitWords[word] || isKindOfCommit || phrase == "bisected to":
		return NamesCommit
	case namesSecret(word) || isKindOfSecret:
		return NamesOther
	case phrase == "running in" || phrase == "successfully built" || t.HasBefore(offset, "---> "):
		return NamesOther // Docker
	case word == "linux" && kernelRelease().Match(t.After(offset, clueBytes)):
		return NamesOther // a container's name, in uname
	case fittingWords[word]:
		return FitsCommit
	case bytes.IndexByte(t[start:offset], '\n') >= 0 && !t.HasAt(start+len(word), ":"):
		return NoClue
	case otherWords[word] || strings.HasSuffix(word, "_id") || t.HasAt(start+len(word)-len("Id"), "Id"):
		return NamesOther
	}
	return NoClue
}

// namesSecret keeps a key from being sent to GitHub as a commit.
func namesSecret(word string) bool {
	return word == "key" || word == "bearer" || word == "auth" || sanitize.IsName(word)
}

// commitReference matches owner/repo@sha or branch@sha around the "@".
func (m *matcher) commitReference(sign int) (Hit, bool) {
	bare, ok := m.commitAt(sign + 1)
	if found := bare; ok && m.qualify(&found, sign) {
		if isRemote := strings.HasPrefix(found.Repo, "origin/") || strings.HasPrefix(found.Repo, "upstream/"); isRemote {
			return bare, true
		}
		return found, true
	}
	return bare, ok && m.followsBranch(bare.Span)
}

// numberedCommit matches the SHA in "commit #1a2b3c4".
func (m *matcher) numberedCommit(hash int) (Hit, bool) {
	found, ok := m.commitAt(hash + 1)
	return found, ok && m.ClueBefore(hash) == NamesCommit && !ascii.IsWord(m.ByteAt(hash-1))
}

// branchName also matches a repository without its owner, but not Java's com.acme.Type@1b6d3586.
var branchName = lazyregexp.New(`(?:^|[\s(\[*"'` + "`" + `])([a-z][a-z0-9_-]*(?:\.[\dx]+)*|\d+(?:\.[\dx]+)+|HEAD)@$`)

const containerIDDigits = 12

func (m *matcher) followsBranch(sha Span) bool {
	match := branchName().FindSubmatch(m.lineBefore(sha.Start, clueBytes))
	if match == nil || numberOrName().Match(m.Slice(sha)) {
		return false
	}
	if name := string(match[1]); name == "main" || name == "master" || name == "HEAD" {
		return true
	}
	// A shell's prompt in a container is user@id.
	return sha.End-sha.Start != containerIDDigits && !isSizeOfID(sha) && m.ByteAt(sha.End) != ':'
}

// numberOrName matches what only happens to be hex digits: numbers such as
// 1234567, 1e10000, 0b101010 and 100000f32, and the names of algorithms.
var numberOrName = lazyregexp.New(`^(?:\d+(?:0e\d{1,3}|f32|f64)?|\de\d+|0b[01]+|ed25519|[a-f]+\d{1,2})$`)

// bareSHA is only shown a word with a digit, which rules out the likes of "defaced".
func (m *matcher) bareSHA(start int) (Hit, bool) {
	found, ok := m.commitAt(start)
	return found, ok && !m.wordEndsAt(start) && m.isCommit(found.Span)
}

const md5Digits = 32

func (m *matcher) isCommit(sha Span) bool {
	before := m.ByteAt(sha.Start - 1)
	isEnding := before == '.' && !m.HasBefore(sha.Start, "..")
	if isEnding || ascii.IsOneOf(before, `-/\#@$%&+`) || sha.End-sha.Start == md5Digits {
		return false
	}
	clue := m.ClueBefore(sha.Start)
	if before == '.' || before == ',' {
		// The rest of a range or a list is what its start is.
		first := m.SkipBack(sha.Start, sha.Start-clueBytes, func(c byte) bool {
			return ascii.IsHex(c) || c == ',' || c == '.'
		})
		if m.ClueBefore(first) == NamesOther {
			return false
		}
	}
	switch {
	case clue == NamesCommit:
		return !isRound(m.Slice(sha))
	case clue == NamesOther || m.isInPrompt(sha) || before == ':' || before == '=' ||
		numberOrName().Match(m.Slice(sha)) || m.isMachineWord(sha):
		return false
	case clue == FitsCommit:
		return true
	}
	isLayer := m.HasAt(sha.End, ": ") && dockerLayer().Match(m.After(sha.End, clueBytes))
	return !isSizeOfID(sha) && !m.isDataValue(sha) && !m.isInDump(sha) && !isLayer
}

// isRound is true of a quantity, as in "commit 1000000 rows".
func isRound(digits []byte) bool {
	return ascii.Every(digits, ascii.IsDigit) && bytes.HasSuffix(digits, []byte("000"))
}

// isSizeOfID is true of 64, 80, 96 and 128 bits, to which git shortens no SHA.
func isSizeOfID(at Span) bool {
	digits := at.End - at.Start
	return digits == 16 || digits == 20 || digits == 24 || digits == md5Digits
}

// isMachineWord is true of an address in memory, and of a register's value.
func (m *matcher) isMachineWord(at Span) bool {
	isPadded := m.HasAt(at.Start, "0000") || m.HasAt(at.Start, "ffff")
	if at.End-at.Start == ghlink.MaxSHADigits {
		isPadded = m.HasAt(at.Start, "00000000")
	}
	if isPadded || m.HasBefore(at.Start, "[<") {
		return true
	}
	name, _ := m.wordBefore(at.Start, " \t:")
	return slices.Contains([]int{8, 12, 16}, at.End-at.Start) && register().MatchString(name)
}

// isInPrompt is true of a container's name before its shell's working folder.
func (m *matcher) isInPrompt(at Span) bool {
	return m.HasAt(at.End, ":/") || m.HasAt(at.End, ":~")
}

// isDataValue is true of a whole string in JSON or in an attribute.
func (m *matcher) isDataValue(at Span) bool {
	quote := m.ByteAt(at.Start - 1)
	if !ascii.IsOneOf(quote, `"'`) || m.ByteAt(at.End) != quote {
		return false
	}
	opener := m.SkipBack(at.Start-1, at.Start-clueBytes, ascii.IsSpace)
	return m.HasBefore(opener, "=") || m.HasBefore(opener, `":`) || m.HasBefore(opener, `':`)
}

var wordsInARow = lazyregexp.New(`\b[0-9a-f]{8} [0-9a-f]{8} [0-9a-f]{8}\b`)

// isInDump is true of one in a row of three or more 32-bit words.
func (m *matcher) isInDump(at Span) bool {
	const reach = len(" 01234567 01234567 ")
	return at.End-at.Start == 8 && wordsInARow().Match(m.Text[max(0, at.Start-reach):min(len(m.Text), at.End+reach)])
}

var dockerLayer = lazyregexp.New(
	`^: (?:Pull|Download|Waiting|Verifying|Extracting|Already exists|Preparing|Push|Layer already|Mounted from)`)

// commitAt matches the hex digits that start at an offset.
func (m *matcher) commitAt(start int) (Hit, bool) {
	end := m.Skip(start, min(len(m.Text), start+ghlink.MaxSHADigits), ascii.IsLowerHex)
	if end-start < ghlink.MinSHADigits || m.wordStartsAt(end) || m.joinsWord(end, "-./@=$") {
		return Hit{}, false
	}
	return Hit{Span: Span{start, end}, Form: CommitRef, Target: string(m.Text[start:end])}, true
}
