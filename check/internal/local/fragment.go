package local

import (
	"bufio"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"

	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/ghlink"
)

// fileAnchors are what is kept of a file that links have fragments in.
type fileAnchors struct {
	anchors *extract.Anchors // nil if the format's anchors are not known
	err     error
	// index is made at the first miss.
	index func() *document.AnchorIndex
}

type lineCount struct {
	count int
	err   error
}

func (c *Checker) checkFragment(t *target, file tree.Entry) verdict.Verdict {
	if t.fragment == "" || !file.IsFile() {
		return okVerdict
	}
	key := location{t.root.files, file.Real}
	shown := c.anchorsAt(key)
	if shown.anchors != nil && shown.anchors.Has(t.fragment) {
		return okVerdict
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
		return okVerdict
	case errors.Is(shown.err, errInLFS):
		return verdict.For(verdict.NotCheckedOut, fmt.Sprintf("%s: %v", file.Name, shown.err))
	case shown.err != nil:
		return unreadable(file.Name, shown.err)
	case isLines:
		counted := c.linesAt(key)
		if counted.err != nil {
			return unreadable(file.Name, counted.err)
		}
		if detail := cited.PastEnd(file.Name, counted.count, ""); detail != "" {
			return verdict.For(verdict.LineOutOfRange, detail)
		}
		return okVerdict
	case shown.anchors == nil:
		return verdict.For(verdict.AnchorNotChecked, fmt.Sprintf("%s is there, but its anchors are not read", file.Name))
	case shown.anchors.Has(name):
		return okVerdict
	case shown.anchors.Redirect() != "":
		return c.followStub(t, file, shown.anchors.Redirect())
	}
	return missingAnchor(fmt.Sprintf("%s has no heading or id for #%s%s", file.Name, name, shown.index().Hint(name)))
}

// missingAnchor is broken, not suspect: no script can add to a file that we have read.
func missingAnchor(detail string) verdict.Verdict {
	return verdict.Verdict{Status: verdict.Broken, Reason: verdict.MissingAnchor, Detail: detail}
}

const lfsPointer = "version https://git-lfs.github.com/spec/"

var errInLFS = errors.New("only its Git LFS pointer is checked out")

func (c *Checker) anchorsAt(key location) *fileAnchors {
	return c.anchors.Get(key, func() *fileAnchors {
		file, err := key.files.Open(key.name)
		if err != nil {
			return &fileAnchors{err: err}
		}
		defer file.Close()
		content := bufio.NewReader(file)
		if head, _ := content.Peek(len(lfsPointer)); string(head) == lfsPointer {
			return &fileAnchors{err: errInLFS}
		}
		anchors, err := extract.ReadAnchors(content, document.FormatOf(key.name))
		index := sync.OnceValue(func() *document.AnchorIndex { return document.NewAnchorIndex(anchors.All()) })
		return &fileAnchors{anchors, err, index}
	})
}

var errPacked = errors.New("it is compressed, so it has no lines to cite")

func (c *Checker) linesAt(key location) lineCount {
	return c.lines.Get(key, func() lineCount {
		file, err := key.files.Open(key.name)
		if err != nil {
			return lineCount{err: err}
		}
		defer file.Close()
		content := bufio.NewReader(file)
		if head, _ := content.Peek(document.MarkBytes); document.IsPacked(head) {
			return lineCount{err: errPacked}
		}
		count, err := ghlink.CountLines(content)
		return lineCount{count, err}
	})
}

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
	next.File = location{t.root.files, stub.Name}.path()
	next.Root = t.root.path()
	v := c.checkPlain(next, t.redirects+1).Verdict
	v.Suggestion = ""
	v.Repo = ""
	if v.Status != verdict.OK && t.redirects == 0 {
		v.Detail = fmt.Sprintf("%s redirects to %s: %s", stub.Name, redirect, v.Detail)
	}
	return v
}
