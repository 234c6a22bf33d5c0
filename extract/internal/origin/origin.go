// Package origin says where a scraped text came from, by what the text itself shows.
package origin

import (
	"bytes"
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/linkvet/linkvet/internal/ascii"
	"github.com/linkvet/linkvet/internal/ghlink"
	"github.com/linkvet/linkvet/internal/lazyregexp"
	"github.com/linkvet/linkvet/internal/sanitize"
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
	// Title and Number are those of a thread whose repository is not named, if the page was public.
	Title, Number string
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
func Of(text []byte) Header {
	h := headerOf(text[:min(len(text), headerBytes)])
	if h.Repo == "" && asksToSignUp(text) {
		h.Title, h.Number = threadTitle(text[:min(len(text), headerBytes)])
		h.IsThread = h.Title != ""
	}
	return h
}

func headerOf(text []byte) (h Header) {
	if bytes.Contains(text, []byte("It is now read-only")) {
		h.Archive = bannerIn(text)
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
	h.Repo = exportedRepo(text)
	h.IsThread = h.Repo != ""
	return h
}

var linkedHeading = lazyregexp.New(`^#+ [^\[]{0,20}\[([^\]]*)\]\((https://github\.com/[^\s)]+)\)`)

// exportedRepo knows a thread that was exported as Markdown by one of its first two headings, which links to
// the thread by its number.
func exportedRepo(text []byte) string {
	if !bytes.Contains(text, []byte("](https://github.com/")) {
		return ""
	}
	headings := 0
	for line := range bytes.Lines(text) {
		if !bytes.HasPrefix(line, []byte("#")) {
			continue
		}
		if match := linkedHeading().FindSubmatch(line); match != nil {
			thread, _ := ghlink.Parse(string(match[2]))
			if thread.Kind == ghlink.Issue && bytes.Contains(match[1], []byte(thread.Path[0])) {
				return thread.Repo
			}
		}
		if headings++; headings == 2 {
			break
		}
	}
	return ""
}

var (
	// signUp matches what GitHub says to a visitor who is not signed in, and who can so see only public threads.
	signUp = lazyregexp.New(`(?m)^[\[ ]*(?:Sign up for free(?:\]\(\S+\))?[\s*]+to (?:join|subscribe to) this conversation on GitHub|` +
		`\**Have a question about this project\?\** Sign up for a free GitHub account)`)
	titleLine = lazyregexp.New(`(?m)^(?:# )?(\S[^\n]{0,255}?) \\?#(\d{1,7})[ \r]*$`)
)

func asksToSignUp(text []byte) bool {
	return bytes.Contains(text, []byte("Sign up for ")) && signUp().Match(text)
}

// threadTitle returns the first line that ends in a number, as the heading of a thread's page does.
func threadTitle(text []byte) (title, number string) {
	const fewestTitleWords = 2
	match := titleLine().FindSubmatch(text)
	if match == nil {
		return "", ""
	}
	// A search cannot quote a quote, so the longest part between them stands for the title.
	for part := range strings.SplitSeq(string(match[1]), `"`) {
		if part = strings.TrimSpace(part); len(part) > len(title) {
			title = part
		}
	}
	if len(strings.Fields(title)) < fewestTitleWords || sanitize.MaskProse(title) != title {
		return "", ""
	}
	return title, string(match[2])
}

// cutField reads "URL: …", also in front matter, in bold, or in WARC's spelling. Any other line has no name.
func cutField(line []byte) (name, value []byte) {
	const longestName = 25
	isMarkup := func(r rune) bool { return r >= utf8.RuneSelf || !ascii.IsWord(byte(r)) } //nolint:gosec // It is ASCII.
	name, rest, hasColon := bytes.Cut(bytes.TrimLeftFunc(line, isMarkup), []byte(":"))
	name = bytes.TrimRightFunc(name, isMarkup)
	value = bytes.TrimLeftFunc(rest, func(r rune) bool { return isMarkup(r) && !unicode.IsSpace(r) })
	isName := len(name) <= longestName && ascii.Every(name, nameBytes.Has)
	hasSpaceAfterColon := len(value) == 0 || ascii.IsSpace(value[0])
	if !hasColon || !isName || !hasSpaceAfterColon {
		return nil, nil
	}
	return name, bytes.TrimSpace(value)
}

var nameBytes = ascii.SetOf(ascii.Alphanumerics + "_- ")

// takeFrom reports whether a line of the header names the page's repository.
func (h *Header) takeFrom(line []byte) bool {
	if bytes.Contains(line, []byte("·")) {
		if title := pageTitle().FindSubmatch(line); title != nil {
			h.Repo = string(title[1]) + string(title[2])
			h.IsThread = true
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
	h.Repo = address.Repo
	h.IsThread = address.IsThread()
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
