// Package blog tells a blog or one of its posts from other pages. It goes by
// the address alone, since a dead blog has no page to look at.
package blog

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/linkvet/linkvet/extract/internal/words"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/ascii"
)

// Is reports whether an http(s) address reads as a blog's. The clues are tried from the surest down.
func Is(url string) bool {
	var labelRoom, segmentRoom [8]string // Most addresses then need no allocation.
	host := strings.TrimPrefix(address.Hostname(url), "www.")
	labels := slices.AppendSeq(labelRoom[:0], strings.SplitSeq(host, "."))
	segments, query := appendPath(segmentRoom[:0], url)
	name, isPage := nameOf(segments)
	switch {
	case !isPage:
		return false
	case isBlogHost(host, labels) || slices.ContainsFunc(segments, saysBlog):
		return true
	case len(labels) > 2 && otherHosts[strings.TrimRight(labels[0], "0123456789")] || anyIn(labels, otherSites) ||
		anyIn(segments[:max(len(segments)-1, 0)], otherFolders):
		return false
	case len(segments) == 0:
		return ascii.IsNumber(strings.TrimPrefix(query, "p=")) // WordPress
	case anyIn(segments[:len(segments)-1], postFolders) && !ascii.IsNumber(name) ||
		segments[0] == "post" || isDated(segments, name):
		return true
	}
	// Deeper in a site, anything may have a title.
	isAtTop := len(segments) == 1 || len(segments) == 2 && segments[0] == "p"
	// On GitHub Pages, a top folder is a repository's site.
	isProject := len(segments) == 1 && name == segments[0] && slices.Contains(labels, "github")
	return isAtTop && !isProject && !anyIn(labels, institutions) && isTitle(name)
}

// appendPath appends the segments in lower case, without a final index page.
func appendPath(segments []string, url string) (_ []string, query string) {
	_, location, _ := strings.Cut(url, "://")
	location, _, _ = strings.Cut(location, "#")
	location, query, _ = strings.Cut(location, "?")
	_, path, _ := strings.Cut(strings.ToLower(location), "/")
	for segment := range strings.SplitSeq(path, "/") {
		if segment != "" {
			segments = append(segments, segment)
		}
	}
	if last := len(segments) - 1; last >= 0 && strings.HasPrefix(segments[last], "index.") {
		segments = segments[:last]
	}
	return segments, query
}

// nameOf returns the last segment without its ending, and whether that is a page's and not a download's.
func nameOf(segments []string) (name string, isPage bool) {
	const longestEnding = len(".shtml")
	if len(segments) == 0 {
		return "", true
	}
	name = segments[len(segments)-1]
	ending := path.Ext(name)
	if len(ending) < len(".c") || len(ending) > longestEnding ||
		!ascii.IsLetter(ending[1]) || strings.Contains(ending, "-") {
		return name, true
	}
	return strings.TrimSuffix(name, ending), pageEndings[ending[1:]]
}

func isBlogHost(host string, labels []string) bool {
	domain := host
	for range len(labels) - 2 {
		_, domain, _ = strings.Cut(domain, ".")
	}
	return platforms[domain] || len(labels) > 2 && ownSubdomains[domain] && !otherHosts[labels[0]] ||
		strings.Contains(host, "blog")
}

func saysBlog(segment string) bool {
	return strings.HasSuffix(strings.TrimSuffix(segment, "s"), "blog") ||
		strings.HasPrefix(segment, "blog.") || segment == "blogposts"
}

// isDated matches /2012/11/name, /2012/name, /201211/name and 2012-11-29-name.
func isDated(segments []string, name string) bool {
	const deepestName = 3 // after the month and the day
	// Mail archives number their messages.
	hasWord := strings.ContainsFunc(strings.TrimPrefix(name, "msg"), unicode.IsLetter)
	for i, segment := range segments {
		year, rest := segment[:min(len(segment), len("2006"))], segment[min(len(segment), len("2006")):]
		isLast := i == len(segments)-1
		switch {
		case len(year) < len("2006") || !ascii.IsNumber(year) || year < "1998" || year > "2049":
		case strings.HasPrefix(rest, "-") && ascii.IsNumber(rest[1:min(len(rest), len("-01"))]):
			return hasWord
		case isLast || rest != "" && (!ascii.IsNumber(rest) || len(rest) > len("0102")):
		case i+deepestName < len(segments)-1:
		case i+2 < len(segments) && (ascii.IsNumber(segments[i+1]) || months[segments[i+1]]):
			return hasWord || i == 0 && len(name) <= len("31")
		case i+2 == len(segments):
			return hasWord && (i == 0 || strings.ContainsAny(name, "-_"))
		}
	}
	return false
}

// isTitle reports whether a name is a sentence's worth of words.
func isTitle(name string) bool {
	const fewestWords = 3
	count := 0
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '-' || r == '_' }) {
		if sitePages[word] {
			return false
		}
		if ascii.Every(word, ascii.IsLetter) {
			count++
		}
	}
	return count >= fewestWords
}

func anyIn(names []string, set words.Set) bool {
	return slices.ContainsFunc(names, func(name string) bool { return set[name] })
}
