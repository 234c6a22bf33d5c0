package local

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

// maxStubs is far more than a page gathers by being moved again and again.
const maxStubs = 10

// followStub looks for the fragment in the page that a redirect stub stands in
// for. Generators leave one at each old address, with a script that passes the fragment on.
func (c *Checker) followStub(t *target, stub tree.Entry, redirect string) verdict.Verdict {
	if t.redirects == maxStubs {
		return verdict.For(verdict.RedirectLoop, fmt.Sprintf("the redirects through %s never end", stub.Name))
	}
	if strings.HasPrefix(redirect, "//") {
		redirect = "https:" + redirect
	}
	next := extract.NewLink(redirect)
	// A fragment in the redirect wins.
	if !strings.Contains(redirect, "#") {
		next = extract.NewLink(redirect + "#" + url.PathEscape(t.fragment))
	}
	next.File, next.Root = location{t.root.files, stub.Name}.path(), t.root.path()
	v := c.checkPlain(next, t.redirects+1).Verdict
	v.Suggestion, v.Repo = "", ""
	if v.Status != verdict.OK && t.redirects == 0 {
		v.Detail = fmt.Sprintf("%s redirects to %s: %s", stub.Name, redirect, v.Detail)
	}
	return v
}
