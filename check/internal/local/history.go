package local

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/internal/local/site"
	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/document"
)

// A loss is the change in git's history that has left a link leading nowhere.
type loss struct {
	detail string
	// former is the name that the link once led to, and current is that file's name today, or "".
	former, current string
}

// withHistory judges a link that leads to nothing by what became of its target.
func (c *Checker) withHistory(from *origin, link extract.Link, result site.Result) verdict.Verdict {
	lost, ok := lossOf(from, link)
	v := result.Verdict
	if !ok {
		return v
	}
	written, rest := address.CutPath(link.URL)
	written = address.Unescape(written)
	// doubt says what may keep the address alive.
	var doubt string
	switch {
	case v.Status == verdict.Broken: // No redirect helps a link that is dead without history.
	case from.project.IsBuiltFor(from.file.name, lost.former):
		return v
	case result.Miss == site.MayBeBuilt:
		doubt = v.Detail
	case result.Miss == site.FolderMayBeBuilt && !hasSiblings(from.project, lost.former):
		doubt = v.Detail
	case hasDynamicRoute(from.project, lost.former):
		doubt = "a route with a parameter may serve the address"
	default:
		if settings := c.mentions.Find(from.project, from.file.name, written, lost.current); settings != "" {
			doubt = settings + " mentions the address, and may redirect it"
		}
	}
	if doubt == "" {
		v = verdict.For(verdict.MissingPath, lost.detail)
	} else {
		v = verdict.For(verdict.NotInSource, lost.detail+", but "+doubt)
	}
	if lost.current == "" || address.IsGeneratorSyntax(link.URL) {
		return v
	}
	for _, candidate := range addressesAfterMove(written, path.Dir(from.file.name), lost.former, lost.current) {
		// A page that the site no longer publishes has no address to suggest.
		if tried := from.rules.check(link.WithURL(candidate)); tried.Target == lost.current && tried.Status != verdict.Suspect {
			v.Suggestion = candidate + rest
			break
		}
	}
	return v
}

// lossOf looks for the removal of the link's target, and then for a move of its own file.
func lossOf(from *origin, link extract.Link) (loss, bool) {
	files := from.project
	history := from.project.History()
	if len(history.Removed()) == 0 {
		return loss{}, false
	}
	exists := func(name string) bool {
		_, err := files.Find(name)
		return err == nil
	}
	target := from.rules.formerTarget(from.file.name, link)
	if removal, ok := history.RemovalOf(target); ok && !exists(target) {
		if removal.RenamedTo == "" || !exists(removal.RenamedTo) {
			return loss{fmt.Sprintf("%s was deleted in %v", target, removal.Commit), target, ""}, true
		}
		detail := fmt.Sprintf("%s was renamed in %v, and is now %s", target, removal.Commit, removal.RenamedTo)
		return loss{detail, target, removal.RenamedTo}, true
	}
	if strings.HasPrefix(link.URL, "/") {
		return loss{}, false
	}
	for _, former := range history.FormerNames(from.file.name) {
		target := from.rules.formerTarget(former.Name, link)
		if target == "" {
			continue
		}
		lost := loss{fmt.Sprintf("the link led to %s until this file was moved in %v", target, former.Until), target, target}
		if !exists(target) {
			removal, _ := history.RemovalOf(target)
			lost.current = removal.RenamedTo
		}
		return lost, true
	}
	return loss{}, false
}

// hasSiblings reports whether files of a removed one's type are left in its folder, which is then still kept by hand.
func hasSiblings(files *tree.Tree, removed string) bool {
	entries, _ := files.List(path.Dir(removed))
	return slices.ContainsFunc(entries, func(entry tree.Entry) bool {
		return entry.IsFile() && path.Ext(entry.Name) == path.Ext(removed)
	})
}

// hasDynamicRoute reports whether something such as [name] stands where a page's file or folder was.
func hasDynamicRoute(files *tree.Tree, page string) bool {
	entries, _ := files.List(path.Dir(document.PageAddress(page)))
	return document.IsPageSource(page) && slices.ContainsFunc(entries, func(entry tree.Entry) bool {
		return strings.HasPrefix(path.Base(entry.Name), "[")
	})
}
