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

// checkWithHistory judges a link that leads to nothing by what became of its target.
func (o *origin) checkWithHistory(link extract.Link) site.Result {
	result := o.check(link)
	files := o.inProject.Files
	if result.Miss == site.NoMiss || result.Suggestion != "" || !files.IsCheckout || len(files.Git.History().Removed()) == 0 {
		return result
	}
	lost, ok := o.removalOfTarget(link)
	if !ok && result.Miss != site.Ignored {
		lost, ok = o.moveOfFile(link)
	}
	isDead := result.Status == verdict.Broken // No build or redirect helps a link that is dead without history.
	isExcused := ok && !isDead && o.isLeftToBuild(lost, result.Miss)
	if !ok || isExcused {
		return result
	}
	written, rest := address.CutPath(link.URL)
	written = address.Unescape(written)
	v := verdict.For(verdict.MissingPath, lost.detail)
	if !isDead {
		if doubt := o.doubtAbout(lost, written, result); doubt != "" {
			v = verdict.For(verdict.NotInSource, lost.detail+", but "+doubt)
		}
	}
	if lost.current != "" && !address.IsGeneratorSyntax(link.URL) {
		for _, candidate := range addressesAfterMove(written, path.Dir(o.file.Name), lost.former, lost.current) {
			// A page that the site no longer publishes has no address to suggest.
			if tried := o.check(link.WithURL(candidate)); tried.Target == lost.current && tried.Status != verdict.Suspect {
				v.Suggestion = candidate + rest
				break
			}
		}
	}
	return site.Result{Verdict: v, Note: result.Note}
}

// isLeftToBuild reports whether a file that git ignores has taken the place of the one that was lost.
func (o *origin) isLeftToBuild(lost loss, miss site.Miss) bool {
	if files := o.inProject.Files; files.IsBuiltFor(o.file.Name, lost.former) {
		return files.Git.History().WasGenerated(lost.former)
	}
	return miss == site.Ignored
}

// doubtAbout says what may keep the address of a lost file alive, or returns "".
func (o *origin) doubtAbout(lost loss, written string, result site.Result) string {
	files := o.inProject.Files
	folder := lost.former
	if !files.WithRemoved().IsDir(folder) {
		folder = path.Dir(folder)
	}
	switch {
	case result.Miss == site.MayBeBuilt, result.Miss == site.FolderMayBeBuilt && !hasSiblings(files, lost.former):
		return result.Detail
	case files.IsBuiltFor(o.file.Name, folder):
		return "git ignores the whole of " + folder + "/, which a build may fill"
	case hasDynamicRoute(files, lost.former):
		return "a route with a parameter may serve the address"
	}
	if settings := o.mentions.Find(files, o.file.Name, written, lost.current); settings != "" {
		return settings + " mentions the address, and may redirect it"
	}
	return ""
}

func (o *origin) removalOfTarget(link extract.Link) (loss, bool) {
	files := o.inProject.Files
	target := o.formerTarget(o.file.Name, link)
	removal, ok := files.Git.History().RemovalOf(target)
	switch {
	case !ok || files.Has(target):
		return loss{}, false
	case removal.RenamedTo == "" || !files.Has(removal.RenamedTo):
		return loss{fmt.Sprintf("%s was deleted in %v", target, removal.Commit), target, ""}, true
	}
	detail := fmt.Sprintf("%s was renamed in %v, and is now %s", target, removal.Commit, removal.RenamedTo)
	return loss{detail, target, removal.RenamedTo}, true
}

// moveOfFile looks for a former name of the link's own file, under which the link led somewhere.
func (o *origin) moveOfFile(link extract.Link) (loss, bool) {
	if strings.HasPrefix(link.URL, "/") {
		return loss{}, false
	}
	history := o.inProject.Files.Git.History()
	for _, former := range history.FormerNames(o.file.Name) {
		target := o.formerTarget(former.Name, link)
		if target == "" {
			continue
		}
		lost := loss{fmt.Sprintf("the link led to %s until this file was moved in %v", target, former.Until), target, target}
		if !o.inProject.Files.Has(target) {
			removal, _ := history.RemovalOf(target)
			lost.current = removal.RenamedTo
		}
		return lost, true
	}
	return loss{}, false
}

// hasSiblings reports whether files of a removed one's type are left in its folder, which is then still kept by hand.
func hasSiblings(files *tree.Tree, removed string) bool {
	return slices.ContainsFunc(files.List(path.Dir(removed)), func(entry tree.Entry) bool {
		return entry.IsFile() && path.Ext(entry.Name) == path.Ext(removed)
	})
}

// hasDynamicRoute reports whether something such as [name] stands where a page's file or folder was.
func hasDynamicRoute(files *tree.Tree, page string) bool {
	return document.IsPageSource(page) && slices.ContainsFunc(files.List(path.Dir(document.PageAddress(page))), func(entry tree.Entry) bool {
		return strings.HasPrefix(path.Base(entry.Name), "[")
	})
}
