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

// maxIncluders limits the pages that a link in an included file is tried from.
const maxIncluders = 20

func (s *site) checkLink(from *Page, link extract.Link) Result {
	result := s.generator.check(s, from, link.URL)
	if link.InHTML && s.leavesInHTML(from, link.URL) {
		result = s.followExactly(from, link.URL, false)
	}
	if result.Status == verdict.OK {
		return result
	}
	// An included file's links are followed from the page that includes it.
	for _, includer := range s.includersOf(from) {
		if included := s.generator.check(s, includer, link.URL); included.Status == verdict.OK {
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
func (s *site) leavesInHTML(from *Page, destination string) bool {
	ref := parseReference(destination)
	isBundled := s.assetLinks == filesAnywhere && !hasExtension(ref.path, s.extensions)
	return !s.rewritesHTML && !isBundled && !isTemplate(destination) &&
		slices.ContainsFunc(s.filesMeant(from, ref), s.files.IsFile)
}

// A reference is a link's destination, taken apart and decoded.
type reference struct{ path, fragment string }

func parseReference(destination string) (ref reference) {
	ref.path, ref.fragment = address.PathAndFragment(destination)
	return ref
}

func (r reference) isAbsolute() bool { return strings.HasPrefix(r.path, "/") }

// isTemplate reports whether a destination has something in it that a build would replace.
func isTemplate(destination string) bool {
	target, _, _ := strings.Cut(destination, "#")
	return strings.ContainsAny(destination, "{<") || strings.ContainsAny(target, "$*`|") ||
		strings.HasPrefix(target, "@") || strings.Contains(target, "::")
}

// follow checks a destination as the path of a source file, and then as an address.
func (s *site) follow(from *Page, destination string) Result {
	ref := parseReference(destination)
	if ref.path == "" && !isTemplate(destination) {
		return s.checkAnchor(from, ref.fragment)
	}
	files := s.filesMeant(from, ref)
	for _, name := range files {
		if target := s.pages[name]; target != nil {
			return s.checkPage(from, target, ref.fragment)
		}
		if s.reach(ref) == filesAnywhere && s.files.IsFile(name) {
			return reached(name)
		}
	}
	result, isServed := s.followAddress(from, ref, s.addsBase)
	isOK := isServed && result.Status == verdict.OK
	// Even where it would be read as an address, a link to a page.md that is not there is dead.
	name := from.fileNamed(ref)
	if files == nil && from.address != "" && hasExtension(name, markdownExtensions) &&
		!s.files.IsFile(name) && !s.files.IsFile(ref.path) {
		files = []string{name}
	}
	switch {
	case !isOK && isTemplate(destination):
		return Result{Verdict: verdict.For(verdict.Placeholder, "the build fills it in")}.deferToPlainRules()
	case isServed:
		return result
	case len(files) > 0:
		return s.explainMissingFile(from, ref, files[0])
	}
	return s.explainMissingAddress(from, ref, s.addsBase)
}

// followExactly checks a destination that is an address and nothing else.
// inSite says that a leading "/" means the site's base, not the top of the host.
func (s *site) followExactly(from *Page, destination string, inSite bool) Result {
	ref := parseReference(destination)
	if result, isServed := s.followAddress(from, ref, inSite); isServed {
		return result
	}
	return s.explainMissingAddress(from, ref, inSite)
}

// fileNamed returns the file that a reference in the page would name, if it were a path.
func (p *Page) fileNamed(ref reference) string {
	if ref.isAbsolute() {
		return path.Join(p.section.dir, ref.path)
	}
	return path.Join(path.Dir(p.file), ref.path)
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

// isDownload reports whether a reference names a file beside the page, whose extension may be of any kind.
func (s *site) isDownload(from *Page, ref reference) bool {
	return !ref.isAbsolute() && !hasExtension(ref.path, htmlExtensions) && !hasExtension(ref.path, s.extensions) &&
		s.files.IsFile(from.fileNamed(ref))
}

// filesMeant returns the source files that a reference may name, the likeliest first.
func (s *site) filesMeant(from *Page, ref reference) (names []string) {
	reach := s.reach(ref)
	if reach == noFiles && s.isDownload(from, ref) {
		reach = s.assetLinks
	}
	isOutOfReach := ref.isAbsolute() && reach == filesInContent
	if reach == noFiles || isOutOfReach || from.address == "" {
		return nil
	}
	for _, dir := range []string{from.section.dir, from.section.original} {
		if dir != "" && ref.isAbsolute() {
			names = append(names, path.Join(dir, ref.path))
		} else if dir != "" {
			names = append(names, path.Join(dir, path.Dir(from.name), ref.path))
		}
	}
	return names
}

// addressesMeant returns the addresses within the site that a reference may
// lead to, the likeliest first. It returns none if the reference leaves the site.
func (s *site) addressesMeant(from *Page, ref reference, inSite bool) (addresses []string) {
	target := ref.path
	if !ref.isAbsolute() {
		dir, _ := path.Split(from.address)
		if dir == "" {
			return nil
		}
		if s.hasNeighbours && tree.LeavesRoot(path.Join(dir[1:], target)) {
			return nil
		}
		target = s.base + dir + target
	}
	if last := path.Base(target); strings.HasSuffix(target, "/") || last == "." || last == ".." {
		target = folderAddress(target)
	} else {
		target = path.Clean(target)
	}
	if ref.isAbsolute() && inSite {
		if from.section.language != "" {
			addresses = append(addresses, from.section.language+target)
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
func (s *site) followAddress(from *Page, ref reference, inSite bool) (Result, bool) {
	addresses := s.addressesMeant(from, ref, inSite)
	for _, at := range addresses {
		if target := s.pageServedAt(at); target != nil {
			if s.redirects.Has(at + "#" + ref.fragment) {
				return reached(target.file), true
			}
			return s.checkPage(from, target, ref.fragment), true
		}
	}
	for _, at := range addresses {
		for hop := range s.redirects.From(at) {
			if hop.LeavesSite {
				return NeedsBuild("the address redirects to %s", hop.To), true
			}
			if target := s.pageServedAt(hop.To); target != nil {
				return s.checkPage(from, target, hop.Keeps(ref.fragment)), true
			}
		}
	}
	return Result{}, false
}

// checkPage judges a link whose page has been found.
func (s *site) checkPage(from, target *Page, fragment string) Result {
	var result Result
	if target.unpublished != "" && from.unpublished == "" {
		result = NotInSource("%s is not published: %s", target.file, target.unpublished)
	} else {
		result = s.checkAnchor(target, fragment)
	}
	result.Target = target.file
	return result
}
