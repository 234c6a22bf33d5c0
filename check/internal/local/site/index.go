package site

import (
	"path"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/internal/local/siteconfig"
	"github.com/linkvet/linkvet/check/internal/local/tree"
)

// A Page is a file of a site, or a page that the build makes from no file.
type Page struct {
	site *site
	// file is its name in the tree, and name its path within its section.
	file, name string
	section    *section
	// isSource is set if the generator renders the file, and does not merely copy it.
	isSource bool
	// meta is the front matter, or nil if there is none.
	meta *siteconfig.Value
	// address is what a browser resolves its relative links against. A template has none.
	address string
	// unpublished says why a build leaves it out, if it does.
	unpublished string
	// readOnGitHub is set if the file may not be meant for the site at all.
	readOnGitHub bool
}

// An index lists what a build would publish.
type index struct {
	pages map[string]*Page // by file
	// order has the files of the content, as they were listed.
	order []*Page
	// routes are by the path of the file that a build writes, such as "/guide/index.html".
	routes    map[string]*Page
	redirects siteconfig.Redirects
}

// pageAt returns the page for a file, or nil if the file is no part of the site.
func (s *site) pageAt(name string) *Page {
	isTemplate := withinAny(s.templates, name) || withinAny(s.components, name)
	if !isTemplate && !withinAny(s.static, name) && s.sectionOf(name) == nil {
		return nil
	}
	s.listing.Do(s.list)
	if found := s.pages[name]; found != nil || !isTemplate {
		return found
	}
	if hasExtension(name, markdownExtensions) && !withinAny(s.templates, name) && s.includers()[name] == nil {
		return nil // It is no part of a page, so it may be content that the config does not show.
	}
	return &Page{site: s, file: name, section: &section{}}
}

// sectionOf returns the innermost section that holds a file, or nil.
func (s *site) sectionOf(name string) (found *section) {
	for _, candidate := range s.content {
		isInnermost := found == nil || len(candidate.dir) > len(found.dir)
		if tree.Holds(candidate.dir, name) && isInnermost {
			found = candidate
		}
	}
	return found
}

func (s *site) list() {
	s.pages = map[string]*Page{}
	s.routes = map[string]*Page{}
	for _, in := range s.content {
		for file := range s.files.Files(in.dir, s.isSkipped) {
			// A folder that is mounted twice is published twice.
			if !s.isSkipped(file) && s.sectionOf(file.Name).dir == in.dir {
				s.addContent(in, file.Name)
			}
		}
	}
	for _, dir := range slices.Concat(s.static, s.overlays) {
		s.addStatic(dir)
	}
	s.redirects.AddHost(s.files, s.base, append([]string{s.dir}, s.static...)...)
}

func (s *site) isSkipped(entry tree.Entry) bool {
	base := path.Base(entry.Name)
	isHidden := base[0] == '.' && base != ".well-known"
	hasOtherUse := slices.Contains(s.static, entry.Name) || slices.Contains(s.templates, entry.Name)
	isLeftOut := s.skips != nil && s.skips(entry.Name)
	return isHidden || hasOtherUse || isLeftOut || base == "node_modules"
}

func (s *site) addContent(in *section, file string) {
	p := &Page{site: s, file: file, section: in, isSource: hasExtension(file, s.extensions)}
	p.name, _ = tree.Within(in.dir, file)
	if p.isSource && s.usesFrontMatter {
		p.meta = siteconfig.FrontMatterOf(s.files, file)
	}
	s.generator.publish(s, p)
	if slices.ContainsFunc(s.excluded, func(pattern string) bool { return matchesPattern(pattern, p.name) }) {
		p.unpublished = s.configFile + " leaves it out"
	}
	if s.pages[file] == nil {
		s.pages[file] = p
		s.order = append(s.order, p)
	}
}

// addStatic serves the files of a folder as they are.
func (s *site) addStatic(dir string) {
	in := &section{dir: dir}
	for file := range s.files.Files(dir, nil) {
		p := &Page{site: s, file: file.Name, section: in}
		p.name, _ = tree.Within(dir, file.Name)
		s.serveAsFile(p)
		if s.pages[p.file] == nil && !withinAny(s.templates, p.file) {
			s.pages[p.file] = p
		}
	}
}

// serve gives a page its own address.
func (s *site) serve(p *Page, address string) {
	p.address = address
	s.alias(p, address)
}

// serveAsFile serves a file that is copied under its own name.
func (s *site) serveAsFile(p *Page) { s.serve(p, path.Join("/", p.section.prefix, p.name)) }

// alias serves a page at a further address, unless another page has that for its own.
func (s *site) alias(p *Page, address string) {
	output := outputFile(address)
	other := s.routes[output]
	isFree := other == nil || other.unpublished != "" || other.file == ""
	displacesAlias := !isFree && address == p.address && p.unpublished == "" && outputFile(other.address) != output
	if isFree || displacesAlias {
		s.routes[output] = p
	}
}

// serveList adds a page that the build makes by itself, such as a list of posts.
func (s *site) serveList(address string) {
	if output := outputFile(address); s.routes[output] == nil {
		s.routes[output] = &Page{site: s, address: address}
	}
}

func outputFile(address string) string {
	if strings.HasSuffix(address, "/") {
		return address + "index.html"
	}
	return address
}

// pageServedAt looks an address up as static hosts do, which add ".html" or a "/" to it.
func (s *site) pageServedAt(address string) *Page {
	for _, output := range []string{outputFile(address), address + ".html", address + "/index.html"} {
		if found := s.routes[output]; found != nil {
			return found
		}
	}
	return nil
}

// folderAddress joins the parts into an address that ends with "/".
func folderAddress(parts ...string) string { return tree.CleanAddress(path.Join(parts...) + "/") }

// withoutIndex returns the folder of a path whose last part is one of the names, and else the path.
func withoutIndex(stem string, names ...string) (string, bool) {
	if slices.Contains(names, path.Base(stem)) {
		return path.Dir(stem), true
	}
	return stem, false
}
