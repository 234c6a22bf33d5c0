// Package site checks the local links in the source of a generated site, by the
// rules of its generator.
//
// A site is recognised by its config file, which is read and never run. Each
// generator has a file here that says where its content is, at which addresses
// it serves a file, and how it makes an anchor of a heading. From that the
// package lists what a build would publish, and looks links up in the list.
//
// Only the documented defaults are modelled, so a miss is no proof. It is
// suspect, or unverified where something unseen may supply the target. A link is
// broken only if it names a source file that is not there. Git's history may prove
// more, for which a site is listed again with the files that were removed from it.
//
// The set of generators is frozen. A site made by any other is left to package convention.
package site

import (
	"fmt"
	"path"
	"slices"

	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// A Finder finds and reads each site once. Its zero value is ready to use, and
// it is safe for concurrent use.
type Finder struct {
	configured, nearby memo.Map[tree.Place, []*site]
	generic            memo.Map[*tree.Tree, *site]
}

// PageAt looks for the site that a file belongs to, in the nearest folder first. It returns nil if there is none.
func (f *Finder) PageAt(files *tree.Tree, name string) *Page {
	for _, dir := range tree.FoldersAbove(name) {
		for _, s := range f.sitesNear(files, dir) {
			if found := s.pageAt(name); found != nil {
				return found
			}
		}
	}
	return nil
}

// Check judges a link in the page. It returns false where the rules for plain files apply,
// as to a template that cannot be filled in, and to a relative link to a missing file.
func (p *Page) Check(link extract.Link) (Result, bool) {
	result := p.site.checkLink(p, link)
	return result, !result.defersToPlainRules
}

// FormerTarget returns the file that a link would lead to if git's removed files were still there, and
// the page had the given name. It returns "" if there is none, and false where the rules for plain files apply.
func (p *Page) FormerTarget(file string, link extract.Link) (string, bool) {
	past := p.site.withRemoved()
	if past.generator == nil || past.pageAt(file) == nil {
		return "", false
	}
	result := past.checkLink(past.pageAt(file), link)
	return result.Target, !result.defersToPlainRules
}

// IsContent reports whether the page is in the folder of content of a site that is itself no fixture.
func (p *Page) IsContent() bool {
	return p.isSource && p.section.dir != "." && !document.IsFixture(p.site.configFile)
}

// Note tells the user which site the page is on.
func (p *Page) Note() string {
	message := fmt.Sprintf("found %s: checking that site's links by the rules of %s", p.site.configFile, p.site.name)
	if p.site.configErr != nil {
		message += fmt.Sprintf(", with default settings because %v", p.site.configErr)
	}
	return message
}

// ContentNear returns the content folders of the sites whose config is in a folder, or one level below it.
func (f *Finder) ContentNear(files *tree.Tree, dir string) (dirs []string) {
	for _, s := range f.sitesNear(files, dir) {
		for _, in := range s.content {
			if files.IsDir(in.dir) {
				dirs = append(dirs, in.dir)
			}
		}
	}
	return dirs
}

// sitesNear also looks one level down, since a config in website/ may name ../docs.
func (f *Finder) sitesNear(files *tree.Tree, dir string) []*site {
	return f.nearby.Get(files.Place(dir), func() []*site {
		sites := slices.Clone(f.sitesAt(files, dir))
		for _, entry := range files.List(dir) {
			if entry.IsDir() && path.Base(entry.Name) != ".git" {
				sites = append(sites, f.sitesAt(files, entry.Name)...)
			}
		}
		return sites
	})
}

func (f *Finder) sitesAt(files *tree.Tree, dir string) []*site {
	return f.configured.Get(files.Place(dir), func() (sites []*site) {
		for _, kind := range generators {
			if s := kind.openAt(files, dir); s != nil {
				sites = append(sites, s)
			}
		}
		return sites
	})
}

// insertingTag matches a template tag at the start of a line that brings in other text.
var insertingTag = lazyregexp.New(`(?m)^(?:\{%-?|\{\{[<%#]?)\s*(?:include|render|import|partial|for)\b`)

// CheckAnchor is for a file of a site whose generator is not known. It accepts the anchors that any of the known ones would give it.
func (f *Finder) CheckAnchor(files *tree.Tree, file, fragment string) Result {
	s := f.generic.Get(files, func() *site {
		s := newSite("the site", files, ".", ".")
		s.profile = profile{
			slugs:        orWithSmartDashes(document.GitHubSlug, hyphenated, caseKeepingSlug, pythonSlug, vitepressSlug),
			hasOwnSlugs:  true,
			includes:     []includeRule{importRule(".")},
			makesAnchors: insertingTag().Match,
		}
		return s
	})
	target := &Page{site: s, file: file, address: "/" + file, isSource: true}
	return s.checkPage(reference{from: target, fragment: fragment}, target)
}
