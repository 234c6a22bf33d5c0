package scan

import (
	"github.com/linkvet/linkvet/internal/ascii"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/ghlink"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// maxBareIssueDigits is past any repository's count; longer numbers are ids or colours.
const maxBareIssueDigits = 7

// referencePrefix matches what stands before the last "#" in PR#16 and in #14/#15.
var referencePrefix = lazyregexp.New(`(?i)(?:^|[\s(\[*_])(?:pr|issue|(?:(?:#|gh-)\d+/)+)$`)

// issueReference matches #12 or owner/repo#12 around the "#" at hash.
func (m *matcher) issueReference(hash int) (Hit, bool) {
	found, ok := m.issueAt(hash, hash+1)
	if !ok || m.qualify(&found, hash) {
		return found, ok
	}
	followsWord := m.wordEndsAt(hash) || ascii.IsOneOf(m.ByteAt(hash-1), `&/#\$=`) || m.HasBefore(hash, "](")
	if followsWord && !referencePrefix().Match(m.Before(hash, clueBytes/3)) {
		return Hit{}, false
	}
	return found, len(found.Target) <= maxBareIssueDigits && !m.isOrdinal(found) && !m.isInOutput(found) && !m.isColour(found)
}

// wordEndsAt reports whether a word comes right before offset. Underscores alone open an emphasis.
func (m *matcher) wordEndsAt(offset int) bool {
	return ascii.IsAlphanumeric(m.ByteAt(m.SkipBack(offset, offset-len("___"), isUnderscore) - 1))
}

// wordStartsAt reports whether a word goes on at offset. Underscores alone close an emphasis.
func (m *matcher) wordStartsAt(offset int) bool {
	return ascii.IsWord(m.ByteAt(m.Skip(offset, min(len(m.Text), offset+len("___")), isUnderscore)))
}

func isUnderscore(c byte) bool { return c == '_' }

// ghPrefix matches what may join GH-12 without making it part of a name: another reference, or "pre-".
var ghPrefix = lazyregexp.New(`(?i)(?:^|[\s(\[*_])(?:(?:(?:gh-|#)\d+[/-])+|pre-|post-)$`)

// ghReference matches GH-12 around its first digit.
func (m *matcher) ghReference(digit int) (Hit, bool) {
	found, ok := m.issueAt(digit-len("GH-"), digit)
	inName := ascii.IsOneOf(m.ByteAt(found.Start-1), "/-.") && !ghPrefix().Match(m.Before(found.Start, clueBytes/3))
	return found, ok && !m.wordEndsAt(found.Start) && !inName
}

// issueAt matches the number that starts at an offset, and gives it the span from that of its mark on.
func (m *matcher) issueAt(mark, start int) (Hit, bool) {
	end := m.Skip(start, len(m.Text), ascii.IsDigit)
	isVersion := m.HasAt(end, ".") && ascii.IsDigit(m.ByteAt(end+1))
	runsOn := m.wordStartsAt(end) || m.HasAt(end, "#") || isVersion
	found := Hit{Span: Span{mark, end}, Form: IssueRef, Target: string(m.Text[start:end])}
	return found, end > start && m.Text[start] != '0' && !runsOn
}

// qualify extends a reference over the owner/repo that ends at end, and reports whether there is one.
func (m *matcher) qualify(found *Hit, end int) bool {
	slash := m.SkipBack(end, end-ghlink.MaxRepoBytes, ghlink.IsRepoByte) - 1
	if m.ByteAt(slash) != '/' {
		return false
	}
	start := m.SkipBack(slash, slash-ghlink.MaxOwnerBytes, func(c byte) bool { return ascii.IsAlphanumeric(c) || c == '-' })
	name := string(m.Text[slash+1 : end])
	c := m.ByteAt(start - 1)
	inSnakeCase := c == '_' && ascii.IsWord(m.ByteAt(start-2))
	inPath := ascii.IsAlphanumeric(c) || ascii.IsOneOf(c, `/\.@-`) || inSnakeCase
	if inPath || !ascii.IsAlphanumeric(m.ByteAt(start)) || !ghlink.IsRepo(name) || document.HasKnownEnding(name) {
		return false
	}
	found.Start = start
	found.Repo = string(m.Text[start:end])
	return true
}
