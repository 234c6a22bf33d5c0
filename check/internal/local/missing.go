package local

import (
	"path"
	"strings"

	"github.com/linkvet/linkvet/check/internal/local/site"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

func missingPath(detail string) site.Result {
	return site.Result{Verdict: verdict.For(verdict.MissingPath, detail), Miss: site.Unexplained}
}

// explainMissing judges a target that is not on disk.
func (c *Checker) explainMissing(t *target, err error) site.Result {
	files := t.root.files
	if why := files.NotCheckedOut(t.name); why != "" {
		return site.Result{Verdict: verdict.For(verdict.NotCheckedOut, why)}
	}
	result := missingPath(err.Error())
	if t.served {
		if redirected, ok := c.followHost(t); ok {
			return redirected
		}
		suggestCase(&result.Verdict, files, t.name, t.link, pageExtensions...)
		return result
	}
	from, _ := files.NameOf(t.link.File)
	isMiscased := suggestCase(&result.Verdict, files, t.name, t.link)
	if !isMiscased && t.link.Kind == extract.KindLocal && files.IsBuiltFor(from, t.name) {
		return site.Result{Verdict: verdict.For(verdict.NeedsBuild, "git ignores "+t.name+", so a build may make it")}
	}
	return result
}

// followHost returns false unless the host's redirects lead from a missing page to another.
func (c *Checker) followHost(t *target) (site.Result, bool) {
	served := path.Join("/", strings.TrimPrefix(t.name, t.root.name+"/"))
	for hop := range c.hosts.Of(t.root.files, t.root.name).From(served) {
		if hop.LeavesSite {
			return site.Result{Verdict: verdict.For(verdict.OutsideRoot, "the host redirects it to "+hop.To)}, true
		}
		next := *t
		next.name = path.Join(t.root.name, hop.To)
		next.fragment = hop.Keeps(t.fragment)
		next.deeper = ""
		next.endsInSlash = false
		if _, exists := next.findSource(); exists {
			return c.checkTarget(&next), true
		}
	}
	return site.Result{}, false
}
