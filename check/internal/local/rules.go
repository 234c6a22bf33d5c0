package local

import (
	"github.com/linkvet/linkvet/check/internal/local/site"
	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

// rules say where the links in one file lead.
type rules interface {
	check(link extract.Link) site.Result
	// formerTarget returns the file or folder that a link would lead to if git's removed
	// files were still there, and its own file had the given name. It returns "" if there is none.
	formerTarget(file string, link extract.Link) string
}

// rulesFor is the one place where a file's rules are chosen.
func (c *Checker) rulesFor(project *tree.Tree, file string) rules {
	plain := plainRules{c}
	name, isInside := project.NameOf(file)
	if !isInside {
		return plain
	}
	if page := c.generators.PageAt(project, name); page != nil {
		return knownSite{plain, page}
	}
	if c.opts.Site {
		return plain
	}
	return c.newPossibleSite(location{project, name})
}

// plainRules are GitHub's, or a browser's.
type plainRules struct{ checker *Checker }

func (r plainRules) check(link extract.Link) site.Result { return r.checker.checkPlain(link, 0) }

func (r plainRules) formerTarget(file string, link extract.Link) string {
	from := *r.checker.originOf(link)
	from.file.name = file
	t, isInside := r.checker.targetOf(&from, link)
	if !isInside || t.root.files != from.project {
		return ""
	}
	t.root.files = from.project.WithRemoved()
	found, err := t.find()
	if err == nil && found.IsDir() && from.project.IsDir(found.Name) && t.needsPage() {
		found, _ = t.pageOfFolder(found.Name)
	}
	return found.Name
}

// knownSite has the rules of a generator, which leaves some links to the plain ones.
type knownSite struct {
	plain plainRules
	page  *site.Page
}

func (r knownSite) check(link extract.Link) site.Result {
	result, ok := r.page.Check(link)
	if !ok {
		return r.plain.check(link)
	}
	// The user may know better than the config shows.
	if result.Reason == verdict.NotInSource && r.plain.checker.startsAtChosenRoot(link) {
		if plain := r.plain.check(link); plain.Status == verdict.OK {
			return plain
		}
	}
	return result
}

func (r knownSite) formerTarget(file string, link extract.Link) string {
	if target, ok := r.page.FormerTarget(file, link); ok {
		return target
	}
	return r.plain.formerTarget(file, link)
}
