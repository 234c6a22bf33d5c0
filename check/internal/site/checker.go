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
	"github.com/linkvet/linkvet/internal/ignore"
)

// A Checker finds and reads each site once. Its zero value is ready to use, and
// it is safe for concurrent use.
type Checker struct {
	// Note, if it is not nil, is told once of each site that holds a link.
	Note func(message string)

	configured, nearby memo.Map[place, []*site]
	pages              memo.Map[place, *page]
	viteFolders        memo.Map[place, string]
	ignored            memo.Map[*tree.Tree, *ignore.Rules]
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
	name, ok := files.NameOf(link.File)
	if !ok {
		return plainRules, false
	}
	from := c.pages.Get(place{files, name}, func() *page { return c.pageAt(files, name) })
	var v verdict.Verdict
	if from != nil {
		v = from.site.checkLink(from, link)
	} else {
		v = c.checkViteEntry(place{files, name}, link.URL)
	}
	return v, v.Status != ""
}

// pageAt looks in the nearest site first.
func (c *Checker) pageAt(files *tree.Tree, name string) *page {
	for dir := name; dir != "."; {
		dir = path.Dir(dir)
		for _, s := range c.sitesNear(place{files, dir}) {
			if found := s.pageAt(name); found != nil {
				s.announce.Do(func() { c.announce(s) })
				return found
			}
		}
	}
	return nil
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
				s.ignored = func() *ignore.Rules {
					return c.ignored.Get(dir.files, func() *ignore.Rules { return ignore.New(dir.files.Root(), nil) })
				}
				sites = append(sites, s)
			}
		}
		return sites
	})
}
