package local

import (
	"path"
	"strings"

	"github.com/linkvet/linkvet/check/internal/local/site"
	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/ghlink"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// check judges a link by the rules of its file.
func (o *origin) check(link extract.Link) site.Result {
	switch {
	case o.page != nil:
		result := o.checkOnKnownSite(link)
		result.Note = o.note
		return result
	case o.document != nil:
		return o.checkOnPossibleSite(link)
	}
	return o.checkPlain(link, 0)
}

func (o *origin) checkFlawed(link extract.Link) site.Result {
	if o.page != nil && link.URL == "" {
		if result, ok := o.page.CheckLabel(link); ok {
			return site.Result{Verdict: result.Verdict, Note: o.note}
		}
	}
	return site.Result{Verdict: o.opts.Flaws[link.Flaw], Note: o.note}
}

// formerTarget returns the file or folder that a link would lead to if git's removed
// files were still there, and its own file had the given name. It returns "" if there is none.
func (o *origin) formerTarget(file string, link extract.Link) string {
	if o.page != nil {
		if target, ok := o.page.FormerTarget(file, link); ok {
			return target
		}
	}
	if o.document != nil && o.isOpenToConvention(link) && o.document() != nil {
		written, _ := address.PathAndFragment(link.URL)
		return o.document().FormerTarget(file, written)
	}
	project := o.inProject.Files
	t, isInside := o.targetOf(file, link)
	if !isInside || t.root.Files != project {
		return ""
	}
	t.root.Files = project.WithRemoved()
	found, _ := t.find()
	if found.IsDir() && project.IsDir(found.Name) && t.needsPage() {
		found, _ = t.pageOfFolder(found.Name)
	}
	return found.Name
}

// startsAtChosenRoot reports whether a link starts with a "/" whose meaning the user
// has given, with a root within the checkout or by taking the root for a site's.
func (o *origin) startsAtChosenRoot(link extract.Link) bool {
	isChosen := o.opts.Site || o.root.Name != "."
	return isChosen && strings.HasPrefix(link.URL, "/")
}

// checkOnKnownSite follows a generator, which leaves some links to the plain rules.
func (o *origin) checkOnKnownSite(link extract.Link) site.Result {
	result, ok := o.page.Check(link)
	if !ok {
		return o.checkPlain(link, 0)
	}
	// The user may know better than the config shows.
	if result.Reason == verdict.NotInSource && o.startsAtChosenRoot(link) {
		if plain := o.checkPlain(link, 0); plain.Status == verdict.OK {
			return plain
		}
	}
	return result
}

func (o *origin) isHTML() bool { return document.FormatOf(o.inProject.Name) == document.HTML }

// isOpenToConvention is false where the user has said what "/" means, and where a browser follows a link as it stands.
func (o *origin) isOpenToConvention(link extract.Link) bool {
	if strings.HasPrefix(link.URL, "/") {
		return !o.startsAtChosenRoot(link)
	}
	return !o.isHTML()
}

// templateSyntax matches front matter, or a tag of Liquid, Jinja, Go or ERB.
var templateSyntax = lazyregexp.New(`\A---\r?\n|\{\{-? *[\w.$]|\{%-? *\w|<%[=-]? `)

func isTemplate(file tree.Place) bool {
	// The start of a built page has no sample of code yet that would look like a template.
	const headBytes = 4 << 10
	return templateSyntax().Match(file.Files.Head(file.Name, headBytes))
}

// docsifyAnchor matches the way in which sites that route by the fragment name a heading.
var docsifyAnchor = lazyregexp.New(`\?id=([^&#]+)$`)

// checkOnPossibleSite keeps to the plain rules, unless there is a sign of a site whose generator is not known.
func (o *origin) checkOnPossibleSite(link extract.Link) site.Result {
	plain := o.checkPlain(link, 0)
	files := o.inProject.Files
	written, fragment := address.PathAndFragment(link.URL)
	isAbsent := plain.Reason == verdict.MissingPath || plain.Reason == verdict.NeedsBuild
	lacksPath := isAbsent && plain.Target == ""
	fails := lacksPath || plain.Reason == verdict.MissingAnchor
	switch {
	case !fails && !worksOnlyOnGitHub(files, plain, fragment), plain.Suggestion != "", o.startsAtChosenRoot(link):
		return plain
	case fails && o.isHTML() && o.isTemplate():
		const detail = "%s is a template, so the link holds or not in the pages that are made from it"
		return site.NeedsBuild(detail, o.inProject.Name).With(plain.Miss)
	case lacksPath && o.omitsHTMLExtension(written):
		return site.NotInSource("the link holds only on a host that adds .html to an address")
	case !o.isOpenToConvention(link), o.isHTML() && !lacksPath, o.document() == nil:
		return plain
	case !lacksPath && !o.document().IsOnSite:
		return plain // The path works, and the file may well be read on GitHub.
	}
	if id := docsifyAnchor().FindStringSubmatch(link.URL); id != nil {
		fragment = address.Unescape(id[1])
	}
	result := plain
	if files.IsFile(plain.Target) {
		result = o.generators.CheckAnchor(files, plain.Target, fragment)
	} else if onSite, ok := o.document().Check(written, fragment); ok {
		result = onSite
	}
	result.Note = o.document().Note
	return result
}

// omitsHTMLExtension reports whether a page's relative link names another page as GitHub Pages and Netlify allow.
func (o *origin) omitsHTMLExtension(written string) bool {
	return o.isHTML() && !path.IsAbs(written) && o.inProject.Files.IsFile(path.Join(path.Dir(o.inProject.Name), written+".html"))
}

// worksOnlyOnGitHub reports whether a link leads to what no site shows: a folder's list of files, or a page's lines.
func worksOnlyOnGitHub(files *tree.Tree, plain site.Result, fragment string) bool {
	if plain.Status != verdict.OK || plain.Target == "" {
		return false
	}
	_, citesLines := ghlink.ParseLines(fragment)
	citesPageLines := citesLines && document.IsPageSource(plain.Target)
	return citesPageLines || files.IsDir(plain.Target)
}
