package local

import (
	"bufio"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"

	"github.com/linkvet/linkvet/check/internal/local/site"
	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/ghlink"
)

// contents is what is kept of a file that links have fragments in.
type contents struct {
	anchors *extract.Anchors // nil if the format's anchors are not known
	err     error
	// These are made when they are first needed.
	index     func() *document.AnchorIndex
	lineCount func() (int, error)
}

var holds = site.Reached("")

func (c *Checker) checkFragment(t *target, file tree.Entry) site.Result {
	if t.fragment == "" || !file.IsFile() {
		return holds
	}
	place := t.root.Files.Place(file.Real)
	shown := c.contents.Get(place, func() *contents { return readContents(place) })
	if shown.anchors != nil && shown.anchors.Has(t.fragment) {
		return holds
	}
	cited, isLines := ghlink.ParseLines(t.fragment)
	name := address.AnchorName(t.fragment)
	if isLines {
		name = t.fragment
	}
	// Only GitHub gives a file's lines anchors, and a README one of its own.
	isRenderedBySite := t.served && shown.anchors != nil
	isOnGitHub := !t.inBrowser && !isRenderedBySite
	isLines = isLines && isOnGitHub
	isForViewer := !isLines && document.IsMedia(file.Name)
	isReadmeAnchor := isOnGitHub && strings.EqualFold(name, "readme")
	switch {
	case name == "", isForViewer, isReadmeAnchor:
		return holds
	case errors.Is(shown.err, errInLFS):
		return site.For(verdict.NotCheckedOut, "%s: %v", file.Name, shown.err)
	case shown.err != nil:
		return unreadable(file.Name, shown.err)
	case isLines:
		count, err := shown.lineCount()
		if err != nil {
			return unreadable(file.Name, err)
		}
		if detail := cited.PastEnd(file.Name, count, ""); detail != "" {
			return site.For(verdict.LineOutOfRange, "%s", detail)
		}
		return holds
	case shown.anchors == nil:
		return site.For(verdict.AnchorNotChecked, "%s is there, but its anchors are not read", file.Name)
	case shown.anchors.Has(name):
		return holds
	case shown.anchors.Redirect() != "":
		return c.followStub(t, file, shown.anchors.Redirect())
	}
	return missingAnchor("%s has no heading or id for #%s%s", file.Name, name, shown.index().Hint(name))
}

// missingAnchor is broken, not suspect: no script can add to a file that we have read.
func missingAnchor(format string, args ...any) site.Result {
	result := site.For(verdict.MissingAnchor, format, args...)
	result.Status = verdict.Broken
	return result
}

const lfsPointer = "version https://git-lfs.github.com/spec/"

var (
	errInLFS  = errors.New("only its Git LFS pointer is checked out")
	errPacked = errors.New("it is compressed, so it has no lines to cite")
)

func readContents(place tree.Place) *contents {
	file, err := place.Files.Open(place.Name)
	if err != nil {
		return &contents{err: err}
	}
	defer file.Close()
	text := bufio.NewReader(file)
	head, _ := text.Peek(len(lfsPointer))
	if string(head) == lfsPointer {
		return &contents{err: errInLFS}
	}
	isPacked := document.IsPacked(head[:min(len(head), document.MarkBytes)])
	c := new(contents)
	c.anchors, c.err = extract.ReadAnchors(text, document.FormatOf(place.Name))
	c.index = sync.OnceValue(func() *document.AnchorIndex { return document.NewAnchorIndex(c.anchors.All()) })
	c.lineCount = sync.OnceValues(func() (int, error) {
		if isPacked {
			return 0, errPacked
		}
		file, err := place.Files.Open(place.Name)
		if err != nil {
			return 0, err
		}
		defer file.Close()
		return ghlink.CountLines(file)
	})
	return c
}

// maxStubs is far more than a page gathers by being moved again and again.
const maxStubs = 10

// followStub looks for the fragment in the page that a redirect stub stands in
// for. Generators leave one at each old address, with a script that passes the fragment on.
func (c *Checker) followStub(t *target, stub tree.Entry, redirect string) site.Result {
	if t.redirects == maxStubs {
		return site.For(verdict.RedirectLoop, "the redirects through %s never end", stub.Name)
	}
	if strings.HasPrefix(redirect, "//") {
		redirect = "https:" + redirect
	}
	next := extract.NewLink(redirect)
	// A fragment in the redirect wins.
	if !strings.Contains(redirect, "#") {
		next = extract.NewLink(redirect + "#" + url.PathEscape(t.fragment))
	}
	next.File = t.root.Files.Place(stub.Name).Path()
	next.Root = t.root.Path()
	v := c.checkPlain(next, t.redirects+1)
	v.Suggestion = ""
	v.Repo = ""
	if v.Status != verdict.OK && t.redirects == 0 {
		v.Detail = fmt.Sprintf("%s redirects to %s: %s", stub.Name, redirect, v.Detail)
	}
	return v
}
