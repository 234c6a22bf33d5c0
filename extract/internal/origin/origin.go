// Package origin says where a scraped text came from, by what the text itself shows.
package origin

import (
	"bytes"
	"cmp"
	"unicode"
	"unicode/utf8"

	"github.com/linkvet/linkvet/internal/ascii"
	"github.com/linkvet/linkvet/internal/ghlink"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// A header lies within this much of a text's start. A site's menus come before GitHub's banner.
const (
	headerBytes = 8 << 10
	bannerLines = 150
)

// A Header is what the top of a saved page says about it.
type Header struct {
	// Repo is the OWNER/NAME that the page belongs to, if it says so.
	Repo string
	// IsThread means that the page is one on which GitHub links references.
	IsThread bool
	Archive  ghlink.Archive
}

var (
	// pageTitle matches GitHub's title of an issue, a pull request, a commit or a discussion.
	pageTitle = lazyregexp.New(` · (?:(?:Issue|Pull Request) #\d+ · ([\w-]+/[\w.-]+)|` +
		`([\w-]+/[\w.-]+)(?:@[0-9a-f]{7,40}| · Discussion #\d+))(?: · GitHub)?(?:["']|</title>)?$`)
	sourceName = lazyregexp.New(`(?i)\b(?:url|uri|source|permalink|canonical)\b|_url$`)
	canonical  = lazyregexp.New(
		`(?i)<(?:link|meta)\s[^<>]*(?:rel=["']?canonical|["']og:url)[^<>]*>|<!-- saved from url=[^<>]*>`)
	gitHubURL = lazyregexp.New(`https?://(?:www\.)?github\.com/[^\s"'<>)\]]+`)
)

// Of reads the start of a text. Its header is the lines of the form "Name: value", and one title.
func Of(text []byte) (h Header) {
	text = text[:min(len(text), headerBytes)]
	if bytes.Contains(text, []byte("It is now read-only")) {
		h.Archive = bannerIn(text)
	}
	if !bytes.Contains(text, []byte("github.com/")) && !bytes.Contains(text, []byte("·")) {
		return h
	}
	titles := 0
	for line := range bytes.Lines(text) {
		line = bytes.TrimSpace(line)
		if h.takeFrom(line) {
			return h
		}
		if name, _ := cutField(line); name == nil && bytes.ContainsFunc(line, unicode.IsLetter) && line[0] != '<' {
			titles++
		}
		if titles > 1 {
			break
		}
	}
	return h
}

// cutField reads "URL: …", also in front matter, in bold, or in WARC's spelling. Any other line has no name.
func cutField(line []byte) (name, value []byte) {
	const longestName = 25
	isMarkup := func(r rune) bool { return r >= utf8.RuneSelf || !ascii.IsWord(byte(r)) } //nolint:gosec // It is ASCII.
	name, rest, hasColon := bytes.Cut(bytes.TrimLeftFunc(line, isMarkup), []byte(":"))
	name = bytes.TrimRightFunc(name, isMarkup)
	value = bytes.TrimLeftFunc(rest, func(r rune) bool { return isMarkup(r) && !unicode.IsSpace(r) })
	if !hasColon || len(name) > longestName || !ascii.Every(name, nameBytes.Has) ||
		len(value) > 0 && !ascii.IsSpace(value[0]) {
		return nil, nil
	}
	return name, bytes.TrimSpace(value)
}

var nameBytes = ascii.SetOf(ascii.Alphanumerics + "_- ")

// takeFrom reports whether a line of the header names the page's repository.
func (h *Header) takeFrom(line []byte) bool {
	if bytes.Contains(line, []byte("·")) {
		if title := pageTitle().FindSubmatch(line); title != nil {
			h.Repo, h.IsThread = string(title[1])+string(title[2]), true
			return true
		}
	}
	if !bytes.Contains(line, []byte("github.com/")) {
		return false
	}
	name, value := cutField(line)
	if bytes.Contains(value, []byte(" ")) || !sourceName().Match(name) {
		value = nil
		if bytes.IndexByte(line, '<') >= 0 {
			value = canonical().Find(line)
		}
	}
	address, _ := ghlink.Parse(string(gitHubURL().Find(value)))
	h.Repo, h.IsThread = address.Repo, address.IsThread()
	return h.Repo != ""
}

// bannerIn takes only a line that is all banner, since people quote it.
func bannerIn(text []byte) (found ghlink.Archive) {
	lines := bytes.SplitN(text, []byte("\n"), bannerLines)
	for _, line := range lines {
		found = cmp.Or(found, ghlink.ParseBanner(string(bytes.TrimSpace(line))))
	}
	return found
}
