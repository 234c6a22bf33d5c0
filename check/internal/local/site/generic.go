package site

import (
	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// Generic knows what most generators have in common, for the sites of the others.
// Its zero value is ready to use, and it is safe for concurrent use.
type Generic struct {
	sites memo.Map[*tree.Tree, *site]
	pages memo.Map[place, *Page]
}

// insertingTag matches a template tag at the start of a line that brings in other text.
var insertingTag = lazyregexp.New(`(?m)^(?:\{%-?|\{\{[<%#]?)\s*(?:include|render|import|partial|for)\b`)

// CheckAnchor accepts the anchors that any of the known generators would give a file.
func (g *Generic) CheckAnchor(files *tree.Tree, file, fragment string) Result {
	s := g.sites.Get(files, func() *site {
		return &site{name: "the site", files: files, dir: ".", configFile: ".", profile: profile{
			slugs:        orWithSmartDashes(document.GitHubSlug, hyphenated, caseKeepingSlug, pythonSlug, vitepressSlug),
			hasOwnSlugs:  true,
			includes:     []includeRule{importRule(".")},
			makesAnchors: insertingTag().Match,
		}}
	})
	target := g.pages.Get(place{files, file}, func() *Page {
		return &Page{site: s, file: file, address: "/" + file, isSource: true}
	})
	return s.checkPage(target, target, fragment)
}

// usualOutputs are the files that most generators, or their usual plugins, write.
var usualOutputs = []string{
	"/**/{sitemap,sitemap-*,feed,rss,atom}.xml", "/**/feed.json", "/**/llms{,-*}.txt",
	"/**/favicon.*", "/robots.txt", "/404{,.html}",
}

// IsUsualOutput reports whether most builds write something at an address, such as a feed or a sitemap.
func IsUsualOutput(address string) bool {
	_, ok := firstMatch(usualOutputs, address)
	return ok
}
