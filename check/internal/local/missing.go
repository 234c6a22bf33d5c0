package local

import (
	"cmp"
	"path"
	"strings"

	"github.com/linkvet/linkvet/check/internal/mend"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

// explainMissing judges a target that is not on disk.
func (c *Checker) explainMissing(t *target, err error) verdict.Verdict {
	files := t.root.files
	if why := files.NotCheckedOut(t.name); why != "" {
		return verdict.For(verdict.NotCheckedOut, why)
	}
	v := verdict.For(verdict.MissingPath, err.Error())
	if t.served {
		mend.Case(&v, files, t.name, t.link, pageExtensions...)
		return cmp.Or(c.followHost(t), v)
	}
	from, _ := files.NameOf(t.link.File)
	if !mend.Case(&v, files, t.name, t.link) && t.link.Kind == extract.KindLocal && files.IsBuiltFor(from, t.name) {
		return verdict.For(verdict.NeedsBuild, "git ignores "+t.name+", so a build may make it")
	}
	return v
}

// followHost returns no verdict unless the host's redirects lead from a missing page to another.
func (c *Checker) followHost(t *target) verdict.Verdict {
	served := path.Join("/", strings.TrimPrefix(t.name, t.root.name+"/"))
	for hop := range c.hosts.Of(t.root.files, t.root.name).From(served) {
		if hop.LeavesSite {
			return verdict.For(verdict.OutsideRoot, "the host redirects it to "+hop.To)
		}
		next := *t
		next.name, next.deeper, next.fragment = path.Join(t.root.name, hop.To), "", hop.Keeps(t.fragment)
		if _, exists := next.findSource(); exists {
			return c.checkTarget(&next)
		}
	}
	return verdict.Verdict{}
}
