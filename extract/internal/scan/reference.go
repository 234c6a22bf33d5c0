package scan

import (
	"github.com/linkvet/linkvet/internal/ascii"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/ghlink"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// maxBareIssueDigits is past any repository's count; longer numbers are ids or colours.
const maxBareIssueDigits = 7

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
		found.Start = repo.Start
		found.Repo = string(m.Slice(repo))
		return found, true
	}
	followsWord := m.wordEndsAt(hash) || ascii.IsOneOf(m.ByteAt(hash-1), `&/#\$=`) || m.HasBefore(hash, "](")
	if followsWord && !m.hasReferencePrefix(hash) {
		return Hit{}, false
	}
	return found, len(found.Target) <= maxBareIssueDigits && !m.isOtherNumber(found)
}

// hasReferencePrefix matches what stands before the last "#" in PR#16 and in #14/#15.
func (m referenceMatcher) hasReferencePrefix(hash int) bool {
	return referencePrefix().Match(m.Before(hash, clueBytes/3))
}

var referencePrefix = lazyregexp.New(`(?i)(?:^|[\s(\[*_])(?:pr|issue|(?:(?:#|gh-)\d+/)+)$`)

// wordEndsAt reports whether a word comes right before offset. Underscores alone open an emphasis.
func (m referenceMatcher) wordEndsAt(offset int) bool {
	return ascii.IsAlphanumeric(m.ByteAt(m.SkipBack(offset, offset-len("___"), isUnderscore) - 1))
}

// wordStartsAt reports whether a word goes on at offset. Underscores alone close an emphasis.
func (m referenceMatcher) wordStartsAt(offset int) bool {
	return ascii.IsWord(m.ByteAt(m.Skip(offset, min(len(m.Text), offset+len("___")), isUnderscore)))
}

func isUnderscore(c byte) bool { return c == '_' }

// ghPrefix matches what may join GH-12 without making it part of a name: another reference, or "pre-".
var ghPrefix = lazyregexp.New(`(?i)(?:^|[\s(\[*_])(?:(?:(?:gh-|#)\d+[/-])+|pre-|post-)$`)

// ghReference matches GH-12 around its first digit.
func (m referenceMatcher) ghReference(digit int) (Hit, bool) {
	start := digit - len("GH-")
	number, ok := m.issueNumber(digit)
	inName := ascii.IsOneOf(m.ByteAt(start-1), "/-.") && !ghPrefix().Match(m.Before(start, clueBytes/3))
	if !ok || m.wordEndsAt(start) || inName {
		return Hit{}, false
	}
	return Hit{Span: Span{start, number.End}, Form: IssueRef, Target: string(m.Slice(number))}, true
}

func (m referenceMatcher) issueNumber(start int) (Span, bool) {
	end := m.Skip(start, len(m.Text), ascii.IsDigit)
	next, afterNext := m.ByteAt(end), m.ByteAt(end+1)
	isVersion := next == '.' && ascii.IsDigit(afterNext)
	runsOn := m.wordStartsAt(end) || next == '#' || isVersion
	return Span{start, end}, end > start && m.Text[start] != '0' && !runsOn
}

// repoBefore matches the owner/repo that ends at end.
func (m referenceMatcher) repoBefore(end int) (Span, bool) {
	slash := m.SkipBack(end, end-ghlink.MaxRepoBytes, ghlink.IsRepoByte) - 1
	if slash+1 == end || m.ByteAt(slash) != '/' {
		return Span{}, false
	}
	start := m.SkipBack(slash, slash-ghlink.MaxOwnerBytes,
		func(c byte) bool { return ascii.IsAlphanumeric(c) || c == '-' })
	name := string(m.Text[slash+1 : end])
	c := m.ByteAt(start - 1)
	inSnakeCase := c == '_' && ascii.IsWord(m.ByteAt(start-2))
	inPath := ascii.IsAlphanumeric(c) || ascii.IsOneOf(c, `/\.@-`) || inSnakeCase
	return Span{start, end}, ascii.IsAlphanumeric(m.ByteAt(start)) && !inPath &&
		ghlink.IsRepo(name) && !document.HasKnownEnding(name)
}
