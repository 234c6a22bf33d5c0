package site

import (
	"context"
	"path"
	"sync"

	"github.com/linkvet/linkvet/check/internal/local/convention"
	"github.com/linkvet/linkvet/check/internal/local/siteconfig"
	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/ghlink"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// Unknown checks the links on sites whose generator is not known, by the
// convention that package convention finds. Its zero value is ready to use, and it
// is safe for concurrent use.
type Unknown struct {
	Learner convention.Learner

	sites memo.Map[*tree.Tree, *site]
	pages memo.Map[place, *page]
	hosts siteconfig.HostRedirects
}

// An UnknownPage is a file that may be part of such a site. Finding out
// is costly, so that waits for a link whose verdict depends on it.
type UnknownPage struct {
	unknown *Unknown
	place
	onSite     func() (*convention.Page, bool)
	isTemplate func() bool
}

// PageAt reads nothing yet.
func (u *Unknown) PageAt(ctx context.Context, files *tree.Tree, name string) *UnknownPage {
	// The start of a built page has no sample of code yet that would look like a template.
	const headBytes = 4 << 10
	return &UnknownPage{
		unknown: u,
		place:   place{files, name},
		onSite:  sync.OnceValues(func() (*convention.Page, bool) { return u.Learner.PageAt(ctx, files, name) }),
		isTemplate: sync.OnceValue(func() bool {
			return hasExtension(name, htmlExtensions) && templateSign().Match(files.Head(name, headBytes))
		}),
	}
}

// docsifyAnchor matches the way in which sites that route by the fragment name a heading.
var docsifyAnchor = lazyregexp.New(`\?id=([^&#]+)$`)

// Reconsider takes the result of the rules for plain files, and returns it as it is unless the page is on a site.
func (p *UnknownPage) Reconsider(link extract.Link, plain Result) Result {
	ref := parseReference(link.URL)
	lacksPath := plain.Target == "" && (plain.Reason == verdict.MissingPath || plain.Reason == verdict.NeedsBuild)
	fails := lacksPath || plain.Reason == verdict.MissingAnchor
	switch {
	case plain.Suggestion != "", !fails && !p.worksOnlyOnGitHub(plain, ref):
		return plain
	case fails && p.isTemplate():
		return needsBuild("%s is a template, so the link holds or not in the pages that are made from it", p.name)
	case hasExtension(p.name, htmlExtensions) && !(lacksPath && ref.isAbsolute()):
		return plain // A browser follows it as it stands.
	}
	page, ok := p.onSite()
	if !ok || !lacksPath && !page.IsOnSite {
		return plain
	}
	if id := docsifyAnchor().FindStringSubmatch(link.URL); id != nil {
		ref.fragment = address.Unescape(id[1])
	}
	if p.files.IsFile(plain.Target) {
		return p.checkAnchor(plain.Target, ref.fragment)
	}
	return p.checkPath(page, ref, plain)
}

// worksOnlyOnGitHub reports whether a link leads to what no site shows: a folder's list of files, or a page's lines.
func (p *UnknownPage) worksOnlyOnGitHub(plain Result, ref reference) bool {
	if plain.Status != verdict.OK || plain.Target == "" {
		return false
	}
	_, citesLines := ghlink.ParseLines(ref.fragment)
	return p.files.IsDir(plain.Target) || citesLines && document.IsPageSource(plain.Target)
}

func (p *UnknownPage) checkPath(page *convention.Page, ref reference, plain Result) Result {
	answer := page.Resolve(ref.path)
	if answer.Outcome == convention.Found {
		return p.checkAnchor(answer.File, ref.fragment)
	}
	for hop := range p.unknown.hosts.Of(p.files, answer.Root).From(ref.path) {
		if hop.LeavesSite {
			return needsBuild("the address redirects to %s", hop.To)
		}
		if next := page.Resolve(hop.To); next.Outcome == convention.Found {
			return p.checkAnchor(next.File, hop.Keeps(ref.fragment))
		}
	}
	switch {
	case answer.Outcome == convention.InPlace:
		return plain
	case answer.Outcome == convention.Outside && document.IsAsset(ref.path):
		return notInSource("no file is found, unless something is served beside the site").withMiss(MayBeBuilt)
	case answer.Outcome == convention.Outside:
		return needsBuild("the address leaves the site, for whatever is served beside it").withMiss(MayBeBuilt)
	case p.unknown.siteOf(p.files).isGenerated(ref.path) && !document.IsMedia(ref.path):
		return needsBuild("the site may make %s during the build", ref.path).withMiss(MayBeBuilt)
	case document.IsAsset(ref.path) && p.files.IsBuiltFor(p.name, path.Join(answer.Root, ref.path)):
		return needsBuild("git ignores such a file, so the build may make it")
	case answer.Rule == "":
		return notInSource("it is an address on a site, but no file is found for it").withMiss(Unexplained)
	}
	return notInSource("here %s, but no file is found for this one", answer.Rule).withMiss(Unexplained)
}

// FormerTarget is like [Page.FormerTarget].
func (p *UnknownPage) FormerTarget(file string, link extract.Link) (string, bool) {
	ref := parseReference(link.URL)
	if hasExtension(p.name, htmlExtensions) && !ref.isAbsolute() {
		return "", false
	}
	page, ok := p.onSite()
	if !ok {
		return "", false
	}
	return page.FormerTarget(file, ref.path), true
}

func (p *UnknownPage) checkAnchor(file, fragment string) Result {
	s := p.unknown.siteOf(p.files)
	target := p.unknown.pages.Get(place{p.files, file}, func() *page {
		return &page{site: s, file: file, address: "/" + file, isSource: true}
	})
	return s.arrive(target, target, fragment)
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
