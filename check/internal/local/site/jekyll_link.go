package site

import (
	"cmp"
	"path"
	"strings"

	"github.com/linkvet/linkvet/internal/lazyregexp"
)

var (
	liquidSite = lazyregexp.New(`^(?:\{\{-?\s*site\.(?:url|baseurl|github\.url)\s*-?\}\}/??)+`)
	liquidLink = lazyregexp.New(`^/?\{%-?\s*(link|post_url)\s+["']?([^{}"']+?)["']?\s*-?%\}([^{}]*)$`)
	liquidURL  = lazyregexp.New(`^\{\{-?\s*["']([^"'{}]*)["']\s*(?:\|\s*(?:relative_url|` +
		`absolute_url|prepend:\s*site\.(?:base)?url)\s*)+-?\}\}([^{}]*)$`)
)

// check fills in the Liquid tags whose paths are written out.
func (j *jekyll) check(s *site, from *Page, destination string) Result {
	rest := liquidSite().ReplaceAllString(destination, "")
	if match := liquidURL().FindStringSubmatch(rest); match != nil && !strings.Contains(match[1], "//") {
		return s.followExactly(from, "/"+strings.TrimPrefix(match[1]+match[2], "/"), true)
	}
	if match := liquidLink().FindStringSubmatch(rest); match != nil {
		name := path.Join(j.source, match[2])
		target := cmp.Or(s.pages[name], s.pages[path.Join(j.collectionsDir, match[2])])
		if match[1] == "post_url" {
			name = "the post " + match[2]
			target = j.posts[path.Base(match[2])]
		}
		if target == nil {
			return s.explainMissingSource(name)
		}
		return s.checkPage(from, target, parseReference(match[3]).fragment)
	}
	if rest != destination && !isTemplate(rest) {
		return s.followExactly(from, "/"+strings.TrimPrefix(rest, "/"), true)
	}
	return s.follow(from, destination)
}
