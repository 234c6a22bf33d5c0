package local

import (
	"path"
	"strings"
	"sync"

	"github.com/linkvet/linkvet/check/internal/local/convention"
	"github.com/linkvet/linkvet/check/internal/local/site"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/ghlink"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// possibleSite has the plain rules, unless there is a sign of a site whose generator is not known.
// Finding out is costly, so that waits for a link whose verdict depends on it.
type possibleSite struct {
	checker *Checker
	file    location
	// onSite returns false if there is no such sign.
	onSite     func() (*convention.Document, bool)
	isTemplate func() bool
}

// templateSyntax matches front matter, or a tag of Liquid, Jinja, Go or ERB.
var templateSyntax = lazyregexp.New(`\A---\r?\n|\{\{-? *[\w.$]|\{%-? *\w|<%[=-]? `)

func (c *Checker) newPossibleSite(file location) *possibleSite {
	// The start of a built page has no sample of code yet that would look like a template.
	const headBytes = 4 << 10
	r := &possibleSite{checker: c, file: file}
	r.onSite = sync.OnceValues(func() (*convention.Document, bool) {
		return c.conventions.DocumentAt(c.ctx, file.files, file.name)
	})
	r.isTemplate = sync.OnceValue(func() bool {
		return r.isHTML() && templateSyntax().Match(file.files.Head(file.name, headBytes))
	})
	return r
}

func (r *possibleSite) isHTML() bool { return document.FormatOf(r.file.name) == document.HTML }

// isOpenToConvention is false where the user has said what "/" means, and where a browser follows a link as it stands.
func (r *possibleSite) isOpenToConvention(link extract.Link) bool {
	if strings.HasPrefix(link.URL, "/") {
		return !r.checker.startsAtChosenRoot(link)
	}
	return !r.isHTML()
}

// docsifyAnchor matches the way in which sites that route by the fragment name a heading.
var docsifyAnchor = lazyregexp.New(`\?id=([^&#]+)$`)

func (r *possibleSite) check(link extract.Link) site.Result {
	plain := plainRules{r.checker}.check(link)
	isAbsent := plain.Reason == verdict.MissingPath || plain.Reason == verdict.NeedsBuild
	lacksPath := isAbsent && plain.Target == ""
	fails := lacksPath || plain.Reason == verdict.MissingAnchor
	switch {
	case !fails && !r.worksOnlyOnGitHub(link, plain):
		return plain
	case plain.Suggestion != "", r.checker.startsAtChosenRoot(link):
		return plain
	case fails && r.isTemplate():
		const detail = "%s is a template, so the link holds or not in the pages that are made from it"
		return site.NeedsBuild(detail, r.file.name).With(plain.Miss)
	case lacksPath && r.omitsHTMLExtension(link):
		return site.NotInSource("the link holds only on a host that adds .html to an address")
	case !r.isOpenToConvention(link):
		return plain
	case r.isHTML() && !lacksPath:
		return plain
	}
	doc, hasSign := r.onSite()
	if !hasSign {
		return plain
	}
	if !lacksPath && !doc.IsOnSite {
		return plain // The path works, and the file may well be read on GitHub.
	}
	written, fragment := address.PathAndFragment(link.URL)
	if id := docsifyAnchor().FindStringSubmatch(link.URL); id != nil {
		fragment = address.Unescape(id[1])
	}
	if r.file.files.IsFile(plain.Target) {
		return r.checkAnchor(plain.Target, fragment)
	}
	return r.checkAddress(doc, written, fragment, plain)
}

// omitsHTMLExtension reports whether a page's relative link names another page as GitHub Pages and Netlify allow.
func (r *possibleSite) omitsHTMLExtension(link extract.Link) bool {
	written, _ := address.PathAndFragment(link.URL)
	return r.isHTML() && !path.IsAbs(written) && r.file.files.IsFile(path.Join(path.Dir(r.file.name), written+".html"))
}

// worksOnlyOnGitHub reports whether a link leads to what no site shows: a folder's list of files, or a page's lines.
func (r *possibleSite) worksOnlyOnGitHub(link extract.Link, plain site.Result) bool {
	if plain.Status != verdict.OK || plain.Target == "" {
		return false
	}
	if r.file.files.IsDir(plain.Target) {
		return true
	}
	_, fragment := address.PathAndFragment(link.URL)
	_, citesLines := ghlink.ParseLines(fragment)
	return citesLines && document.IsPageSource(plain.Target)
}

func (r *possibleSite) checkAnchor(file, fragment string) site.Result {
	return r.checker.generic.CheckAnchor(r.file.files, file, fragment)
}

// checkAddress follows a decoded path by the site's convention, and then by its host's redirects.
func (r *possibleSite) checkAddress(doc *convention.Document, written, fragment string, plain site.Result) site.Result {
	answer := doc.Resolve(written)
	if answer.Outcome == convention.Found {
		return r.checkAnchor(answer.File, fragment)
	}
	for hop := range r.checker.hosts.Of(r.file.files, answer.Root).From(written) {
		if hop.LeavesSite {
			return site.NeedsBuild("the address redirects to %s", hop.To)
		}
		if next := doc.Resolve(hop.To); next.Outcome == convention.Found {
			return r.checkAnchor(next.File, hop.Keeps(fragment))
		}
	}
	isAsset := document.IsAsset(written)
	switch {
	case answer.Outcome == convention.InPlace:
		return plain
	case answer.Outcome == convention.Outside && isAsset:
		return site.NotInSource("no file is found, unless something is served beside the site").With(site.MayBeBuilt)
	case answer.Outcome == convention.Outside:
		return site.NeedsBuild("the address leaves the site, for whatever is served beside it").With(site.MayBeBuilt)
	case site.IsUsualOutput(written) && !document.IsMedia(written):
		return site.NeedsBuild("the site may make %s during the build", written).With(site.MayBeBuilt)
	case isAsset && r.file.files.IsBuiltFor(r.file.name, path.Join(answer.Root, written)):
		return site.NeedsBuild("git ignores such a file, so the build may make it")
	case answer.Rule == "":
		return site.NotInSource("it is an address on a site, but no file is found for it").With(site.Unexplained)
	}
	return site.NotInSource("here %s, but no file is found for this one", answer.Rule).With(site.Unexplained)
}

func (r *possibleSite) formerTarget(file string, link extract.Link) string {
	if r.isOpenToConvention(link) {
		if doc, hasSign := r.onSite(); hasSign {
			written, _ := address.PathAndFragment(link.URL)
			return doc.FormerTarget(file, written)
		}
	}
	return plainRules{r.checker}.formerTarget(file, link)
}
