package site

import (
	"cmp"
	"path"

	"github.com/linkvet/linkvet/check/internal/convention"
	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/check/internal/redirect"
	"github.com/linkvet/linkvet/check/internal/tree"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// Unknown checks the links on sites whose generator is not known, by the
// convention that their own links show. Its zero value is ready to use, and it
// is safe for concurrent use.
type Unknown struct {
	Learner convention.Learner

	sites     memo.Map[*tree.Tree, *site]
	pages     memo.Map[place, *page]
	templates memo.Map[place, bool]
	hosts     redirect.Hosts
}

// Reconsider takes a link whose path or anchor is missing by GitHub's rules.
// It returns that verdict as it is, unless the link's file is part of a site.
func (u *Unknown) Reconsider(files *tree.Tree, link extract.Link, inPlace verdict.Verdict) verdict.Verdict {
	name, ok := files.NameOf(link.File)
	if !ok {
		return inPlace
	}
	from, ref := place{files, name}, parseReference(link.URL)
	if id := docsifyAnchor().FindStringSubmatch(link.URL); id != nil {
		ref.fragment = address.Unescape(id[1])
	}
	lacksPath := inPlace.Reason != verdict.MissingAnchor
	var v verdict.Verdict
	switch isHTML := hasExtension(name, htmlExtensions); {
	case isHTML && u.isTemplate(from):
		v = needsBuild("%s is a template, so the link holds or not in the pages that are made from it", name)
	case isHTML && (!lacksPath || !ref.isAbsolute()): // A browser follows it as it stands.
	case lacksPath:
		v = u.checkPath(from, ref)
	case u.Learner.IsSite(files, name):
		v = u.checkAnchorInPlace(from, ref)
	}
	return cmp.Or(v, inPlace)
}

// docsifyAnchor matches the way in which sites that route by the fragment name a heading.
var docsifyAnchor = lazyregexp.New(`\?id=([^&#]+)$`)

func (u *Unknown) checkPath(from place, ref reference) verdict.Verdict {
	answer := u.Learner.Resolve(from.files, from.name, ref.path)
	if answer.Outcome == convention.Found {
		return u.checkAnchor(place{from.files, answer.File}, ref.fragment)
	}
	if answer.Outcome == convention.InPlace {
		return plainRules
	}
	for hop := range u.hosts.Of(from.files, cmp.Or(answer.Root, ".")).From(ref.path) {
		if hop.LeavesSite {
			return needsBuild("the address redirects to %s", hop.To)
		}
		if next := u.Learner.Resolve(from.files, from.name, hop.To); next.Outcome == convention.Found {
			return u.checkAnchor(place{from.files, next.File}, hop.Keeps(ref.fragment))
		}
	}
	if answer.Outcome == convention.Unknown || u.siteOf(from.files).isGenerated(ref.path) {
		return needsBuild("it is an address on a site, and the source does not show what is served there")
	}
	return notInSource("%s, but no file is found for this one", answer.Rule)
}

// checkAnchorInPlace gives another chance to an anchor that GitHub would not make.
func (u *Unknown) checkAnchorInPlace(from place, ref reference) verdict.Verdict {
	target := from
	if ref.isAbsolute() {
		target.name = ref.path[1:]
	} else if ref.path != "" {
		target.name = path.Join(path.Dir(from.name), ref.path)
	}
	if from.files.IsFile(target.name) {
		return u.checkAnchor(target, ref.fragment)
	}
	return u.checkPath(from, ref)
}

func (u *Unknown) checkAnchor(file place, fragment string) verdict.Verdict {
	s := u.siteOf(file.files)
	return s.checkAnchor(u.pages.Get(file, func() *page {
		return &page{site: s, file: file.name, address: "/" + file.name, isSource: true}
	}), fragment)
}

// siteOf returns a site with no pages, which makes anchors as any generator that is known would.
func (u *Unknown) siteOf(files *tree.Tree) *site {
	return u.sites.Get(files, func() *site {
		return &site{name: "the site", files: files, dir: ".", configFile: ".", rules: rules{
			slugs:        orWithSmartDashes(document.GitHubSlug, hyphenated, caseKeepingSlug, pythonSlug, vitepressSlug),
			hasOwnSlugs:  true,
			includes:     []includeRule{importRule(".")},
			makesAnchors: insertingTag().Match,
		}}
	})
}

var (
	// insertingTag matches a template tag at the start of a line that brings in other text.
	insertingTag = lazyregexp.New(`(?m)^(?:\{%-?|\{\{[<%#]?)\s*(?:include|render|import|partial|for)\b`)
	// templateSign matches front matter, or a tag of Liquid, Jinja, Go or ERB.
	templateSign = lazyregexp.New(`\A---\r?\n|\{\{-? *[\w.$]|\{%-? *\w|<%[=-]? `)
)

// isTemplate goes by the start of an HTML file, where a built page has no sample of code yet.
func (u *Unknown) isTemplate(file place) bool {
	const headBytes = 4 << 10
	return u.templates.Get(file, func() bool {
		head, _ := u.siteOf(file.files).head(file.name, headBytes) // It has just been read for its links.
		return templateSign().Match(head)
	})
}
