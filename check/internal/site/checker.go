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
// broken only if it names a source file that is not there.
package site

import (
	"fmt"
	"path"

	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/check/internal/tree"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/fixture"
)

// A Checker finds and reads each site once. Its zero value is ready to use, and
// it is safe for concurrent use.
type Checker struct {
	// Note, if it is not nil, is told once of each site that holds a link.
	Note func(message string)

	configured, nearby memo.Map[place, []*site]
	pages              memo.Map[place, *page]
}

// A place is a file or a folder in a tree.
type place struct {
	files *tree.Tree
	name  string
}

// Check returns the verdict on a local link in a file of the tree. It returns
// false where the rules for plain files apply: to a file outside any site, to a
// template that cannot be filled in, and to a relative link to a missing file.
func (c *Checker) Check(files *tree.Tree, link extract.Link) (verdict.Verdict, bool) {
	from := c.pageOf(files, link)
	if from == nil {
		return plainRules, false
	}
	from.site.announce.Do(func() { c.announce(from.site) })
	v := from.site.checkLink(from, link)
	return v, v.Status != ""
}

// Holds reports whether a link's file belongs to a site.
func (c *Checker) Holds(files *tree.Tree, link extract.Link) bool {
	return c.pageOf(files, link) != nil
}

// Publishes reports whether a link's file is in the folder of content of a site that is itself no fixture.
func (c *Checker) Publishes(files *tree.Tree, link extract.Link) bool {
	p := c.pageOf(files, link)
	return p != nil && p.isSource && p.section.dir != "." && !fixture.Is(p.site.configFile)
}

// pageOf looks in the nearest site first.
func (c *Checker) pageOf(files *tree.Tree, link extract.Link) *page {
	name, ok := files.NameOf(link.File)
	if !ok {
		return nil
	}
	return c.pages.Get(place{files, name}, func() *page {
		for _, dir := range tree.FoldersAbove(name) {
			for _, s := range c.sitesNear(place{files, dir}) {
				if found := s.pageAt(name); found != nil {
					return found
				}
			}
		}
		return nil
	})
}

func (c *Checker) announce(s *site) {
	if c.Note == nil {
		return
	}
	message := fmt.Sprintf("found %s: checking that site's links by the rules of %s", s.configFile, s.name)
	if s.trouble != nil {
		message += fmt.Sprintf(", with default settings because %v", s.trouble)
	}
	c.Note(message)
}

// sitesNear also looks one level down, since a config in website/ may name ../docs.
func (c *Checker) sitesNear(dir place) []*site {
	return c.nearby.Get(dir, func() (sites []*site) {
		sites = append(sites, c.sitesAt(dir)...)
		entries, _ := dir.files.List(dir.name)
		for _, entry := range entries {
			if entry.IsDir() && path.Base(entry.Name) != ".git" {
				sites = append(sites, c.sitesAt(place{dir.files, entry.Name})...)
			}
		}
		return sites
	})
}

func (c *Checker) sitesAt(dir place) []*site {
	return c.configured.Get(dir, func() (sites []*site) {
		for _, kind := range generators {
			if s := kind.openAt(dir); s != nil {
				sites = append(sites, s)
			}
		}
		return sites
	})
}
