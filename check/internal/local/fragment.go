package local

import (
	"fmt"
	"os"
	"strings"

	"github.com/linkvet/linkvet/check/internal/lines"
	"github.com/linkvet/linkvet/check/internal/web"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

type fileAnchors struct {
	*extract.Anchors
	err error
}

type lineCount struct {
	count int
	err   error
}

func (c *Checker) checkFragment(file entry, fragment string) verdict.Verdict {
	ok := verdict.Verdict{Status: verdict.OK}
	cited, isLines := lines.Parse(fragment)
	name := web.AnchorName(fragment)
	if file.special || !isLines && (name == "" || strings.EqualFold(name, "readme")) {
		return ok
	}
	anchors := c.anchorsOf(file.path)
	switch {
	case anchors.err != nil:
		return unreadable(file.name, anchors.err)
	case isLines && (anchors.Anchors == nil || !anchors.Has(fragment)):
		counted := c.linesOf(file.path)
		if counted.err != nil {
			return unreadable(file.name, counted.err)
		}
		return cited.Check(file.name, counted.count, "")
	case isLines || anchors.Has(name):
		return ok
	}
	return missingAnchor(fmt.Sprintf("%s has no heading or id for #%s", file.name, name))
}

// missingAnchor is broken, not suspect: no script can add to a file that we have read.
func missingAnchor(detail string) verdict.Verdict {
	return verdict.Verdict{Status: verdict.Broken, Reason: verdict.MissingAnchor, Detail: detail}
}

func (c *Checker) anchorsOf(name string) fileAnchors {
	return c.anchors.Get(name, func() fileAnchors {
		file, err := os.Open(name)
		if err != nil {
			return fileAnchors{err: err}
		}
		defer file.Close()
		anchors, err := extract.ReadAnchors(file, extract.FormatOf(name))
		return fileAnchors{anchors, err}
	})
}

func (c *Checker) linesOf(name string) lineCount {
	return c.lines.Get(name, func() lineCount {
		file, err := os.Open(name)
		if err != nil {
			return lineCount{err: err}
		}
		defer file.Close()
		count, err := lines.Count(file)
		return lineCount{count, err}
	})
}
