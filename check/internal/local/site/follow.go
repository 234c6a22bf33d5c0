package site

import (
	"path"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/document"
)

// A reference is a link's destination in a page.
type reference struct {
	from    *Page
	written string
	// path and fragment are decoded.
	path, fragment string
	// inSite says that a leading "/" means the site's base, not the top of the host.
	inSite bool
}

func (p *Page) reference(destination string) reference {
	target, fragment := address.PathAndFragment(destination)
	return reference{p, destination, target, fragment, p.site.addsBase}
}

func (r reference) isAbsolute() bool { return strings.HasPrefix(r.path, "/") }

// file returns the one that the reference would name, if it were a path.
func (r reference) file() string {
	if r.isAbsolute() {
		return path.Join(r.from.section.dir, r.path)
	}
	return path.Join(path.Dir(r.from.file), r.path)
}

func (s *site) checkLink(from *Page, link extract.Link) Result {
	ref := from.reference(link.URL)
	result := s.generator.check(s, ref)
	if link.InHTML && s.leavesInHTML(ref) {
		result = s.followExactly(ref, false)
	}
	if result.Status == verdict.OK {
		return result
	}
	// An included file's links are followed from the page that includes it.
	for _, includer := range s.includers()[from.file] {
		if included := s.generator.check(s, includer.reference(link.URL)); included.Status == verdict.OK {
			return included
		}
	}
	if from.readOnGitHub && !isTemplate(link.URL) {
		return result.deferToPlainRules()
	}
	return result
}

// leavesInHTML reports whether the generator would make an address of a destination in Markdown, but not in raw HTML.
// Those that bundle a site's images find them in either.
func (s *site) leavesInHTML(ref reference) bool {
	isBundled := s.assetLinks == filesAnywhere && !hasExtension(ref.path, s.extensions)
	return !s.rewritesHTML && !isBundled && !isTemplate(ref.written) && slices.ContainsFunc(s.filesMeant(ref), s.files.IsFile)
}

// isTemplate reports whether a destination has something in it that a build would replace.
func isTemplate(destination string) bool {
	target, _, _ := strings.Cut(destination, "#")
	return strings.ContainsAny(destination, "{<") || strings.ContainsAny(target, "$*`|") ||
		strings.HasPrefix(target, "@") || strings.Contains(target, "::")
}

// follow checks a destination as the path of a source file, and then as an address.
func (s *site) follow(ref reference) Result {
	if ref.path == "" && !isTemplate(ref.written) {
		return s.checkAnchor(ref.from, ref.fragment)
	}
	files := s.filesMeant(ref)
	for _, name := range files {
		if target := s.pages[name]; target != nil {
			return s.checkPage(ref, target)
		}
		if s.reach(ref) == filesAnywhere && s.files.IsFile(name) {
			return Reached(name)
		}
	}
	result, isServed := s.followAddress(ref)
	isOK := isServed && result.Status == verdict.OK
	// Even where it would be read as an address, a link to a page.md that is not there is dead.
	name := ref.file()
	if files == nil && ref.from.address != "" && hasExtension(name, markdownExtensions) &&
		!s.files.IsFile(name) && !s.files.IsFile(ref.path) {
		files = []string{name}
	}
	switch {
	case !isOK && isTemplate(ref.written):
		return For(verdict.Placeholder, "the build fills it in").deferToPlainRules()
	case isServed:
		return result
	case len(files) > 0:
		return s.explainMissingFile(ref, files[0])
	}
	return s.explainMissingAddress(ref)
}

// followExactly checks a reference that is an address and nothing else.
func (s *site) followExactly(ref reference, inSite bool) Result {
	ref.inSite = inSite
	if result, isServed := s.followAddress(ref); isServed {
		return result
	}
	return s.explainMissingAddress(ref)
}

// reach says how far the generator looks for the file that a reference names.
func (s *site) reach(ref reference) linkReach {
	switch {
	case hasExtension(ref.path, htmlExtensions):
		return noFiles
	case hasExtension(ref.path, s.extensions):
		return s.pageLinks
	case document.IsAsset(ref.path) && !ref.isAbsolute():
		return s.assetLinks
	}
	return noFiles
}

// filesMeant returns the source files that a reference may name, the likeliest first.
func (s *site) filesMeant(ref reference) (names []string) {
	reach := s.reach(ref)
	isPage := hasExtension(ref.path, htmlExtensions) || hasExtension(ref.path, s.extensions)
	if !isPage && !ref.isAbsolute() && s.files.IsFile(ref.file()) {
		reach = s.assetLinks // A download's extension may be of any kind.
	}
	isOutOfReach := ref.isAbsolute() && reach == filesInContent
	if reach == noFiles || isOutOfReach || ref.from.address == "" {
		return nil
	}
	name := ref.path
	if !ref.isAbsolute() {
		name = path.Join(path.Dir(ref.from.name), name)
	}
	names = []string{path.Join(ref.from.section.dir, name)}
	if original := ref.from.section.original; original != "" {
		names = append(names, path.Join(original, name))
	}
	return names
}

// addressesMeant returns the addresses within the site that a reference may
// lead to, the likeliest first. It returns none if the reference leaves the site.
func (s *site) addressesMeant(ref reference) (addresses []string) {
	target := ref.path
	if !ref.isAbsolute() {
		dir, _ := path.Split(ref.from.address)
		leadsToNeighbour := s.hasNeighbours && tree.LeavesRoot(path.Join(".", dir, target))
		if dir == "" || leadsToNeighbour {
			return nil
		}
		target = s.base + dir + target
	}
	target = tree.CleanAddress(target)
	if ref.isAbsolute() && ref.inSite {
		if ref.from.section.language != "" {
			addresses = append(addresses, ref.from.section.language+target)
		}
		addresses = append(addresses, target)
	}
	if target == s.base {
		return append(addresses, "/")
	}
	if rest, ok := strings.CutPrefix(target, s.base+"/"); ok && !slices.Contains(addresses, "/"+rest) {
		addresses = append(addresses, "/"+rest)
	}
	return addresses
}

// followAddress returns false if the site serves nothing at the address.
func (s *site) followAddress(ref reference) (Result, bool) {
	addresses := s.addressesMeant(ref)
	for _, at := range addresses {
		if target := s.pageServedAt(at); target != nil {
			if s.redirects.Has(at + "#" + ref.fragment) {
				return Reached(target.file), true
			}
			return s.checkPage(ref, target), true
		}
	}
	for _, at := range addresses {
		hop, ok := s.redirects.Follow(at, ref.fragment, func(to string) bool { return s.pageServedAt(to) != nil })
		if ok && hop.LeavesSite {
			return NeedsBuild("the address redirects to %s", hop.To), true
		} else if ok {
			ref.fragment = hop.Fragment
			return s.checkPage(ref, s.pageServedAt(hop.To)), true
		}
	}
	return Result{}, false
}

// checkPage judges a link whose page has been found.
func (s *site) checkPage(ref reference, target *Page) Result {
	var result Result
	if target.unpublished != "" && ref.from.unpublished == "" {
		result = NotInSource("%s is not published: %s", target.file, target.unpublished)
	} else {
		result = s.checkAnchor(target, ref.fragment)
	}
	result.Target = target.file
	return result
}
