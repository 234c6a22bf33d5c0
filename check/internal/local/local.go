// Package local checks links to files on disk by GitHub's rules, the same on
// every system. It opens nothing outside a link's root.
package local

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

// A Checker reads each folder and each file once. Its zero value is ready to use.
type Checker struct {
	// Site also accepts the addresses that site generators serve a file at.
	Site bool

	folders   memo.Map[string, folder]
	realPaths memo.Map[string, string]
	anchors   memo.Map[string, fileAnchors]
	lines     memo.Map[string, lineCount]
}

// Check returns the verdict on a local link.
func (c *Checker) Check(link extract.Link) verdict.Verdict {
	target, fragment, _ := strings.Cut(link.URL, "#")
	target, _, _ = strings.Cut(target, "?")
	target, fragment = unescape(target), unescape(fragment)
	if target == "" {
		if link.File == "-" {
			return verdict.For(verdict.Unreadable, "standard input cannot be read again for its anchors")
		}
		return c.checkFragment(entry{path: link.File, name: link.File}, fragment)
	}

	root := c.realPath(cmp.Or(link.Root, "."))
	found, err := c.locate(root, link.File, target)
	if missing, ok := errors.AsType[*missingError](err); ok {
		return verdict.For(verdict.MissingPath, missing.Error())
	}
	switch {
	case errors.Is(err, errOutsideRoot):
		return verdict.For(verdict.OutsideRoot, "the path leaves the root folder; --root moves it")
	case err != nil:
		return unreadable(target, err)
	case found.isDir && fragment != "":
		return c.checkFolderFragment(root, found, fragment)
	}
	return c.checkFragment(found, fragment)
}

// locate finds what target, as written in file, points at.
func (c *Checker) locate(root, file, target string) (entry, error) {
	base := "."
	if !strings.HasPrefix(target, "/") {
		dir, err := filepath.Rel(root, c.realPath(filepath.Dir(file)))
		if err != nil {
			return entry{}, errOutsideRoot
		}
		base = filepath.ToSlash(dir)
	}
	name := path.Join(base, target)
	found, err := c.find(root, name)
	if err == nil || !c.Site {
		return found, err
	}
	// A page.md is also served as page/, which puts its links one folder deeper.
	for _, served := range []string{name, path.Join(base, "page", target)} {
		for _, source := range sourcesOf(served) {
			if found, err := c.find(root, source); err == nil {
				return found, nil
			}
		}
		if !strings.HasPrefix(target, "../") {
			break
		}
	}
	return found, err
}

var pageExtensions = []string{".md", ".mdx", ".markdown", ".html", ".htm", ".rst", ".adoc", ".ipynb", ".qmd"}

// sourcesOf returns the files that a site generator might serve at name.
func sourcesOf(name string) []string {
	sources := []string{name}
	stem := strings.TrimSuffix(name, ".html")
	for _, extension := range pageExtensions {
		sources = append(sources, stem+extension)
	}
	if path.Base(stem) == "index" {
		sources = append(sources, path.Join(path.Dir(stem), "README.md"), path.Join(path.Dir(stem), "_index.md"))
	}
	return sources
}

// checkFolderFragment looks in the page that is shown for a folder.
func (c *Checker) checkFolderFragment(root string, dir entry, fragment string) verdict.Verdict {
	stems := []string{"readme"}
	if c.Site {
		stems = []string{"index", "_index", "readme"}
	}
	names := c.list(dir.path).names
	for _, stem := range stems {
		for _, extension := range append(slices.Clone(pageExtensions), ".txt", "") {
			i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, stem+extension) })
			if i < 0 {
				continue
			}
			if index, err := c.find(root, path.Join(dir.name, names[i])); err == nil && !index.isDir {
				return c.checkFragment(index, fragment)
			}
		}
	}
	if c.Site {
		if found, err := c.find(root, dir.name+".md"); err == nil {
			return c.checkFragment(found, fragment)
		}
	}
	if fragment == "top" {
		return verdict.Verdict{Status: verdict.OK}
	}
	return missingAnchor(fmt.Sprintf("the folder %s has no README to hold #%s", dir.name, fragment))
}

func unreadable(name string, err error) verdict.Verdict {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return verdict.For(verdict.Unreadable, fmt.Sprintf("%s cannot be read: %v", name, err))
}

// unescape leaves a name such as "100%.md" as it is.
func unescape(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		return decoded
	}
	return text
}
