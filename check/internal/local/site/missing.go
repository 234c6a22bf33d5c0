package site

import (
	"errors"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// explainMissingFile judges a link that names a source file which the site lacks.
func (s *site) explainMissingFile(ref reference, name string) Result {
	result := s.explainMissingSource(name)
	if result.Miss == NoMiss || result.Miss == Ignored {
		return result
	}
	if supplied, ok := s.maySupply(ref); ok {
		return supplied
	}
	if result.Status == verdict.Broken && !ref.isAbsolute() {
		return result.deferToPlainRules() // They come to the same, and can suggest a repair.
	}
	return result
}

// explainMissingSource judges a source file that the generator would look for and not find.
func (s *site) explainMissingSource(name string) Result {
	_, err := s.files.Find(name)
	switch {
	case err == nil && !s.isGitIgnored(name):
		return NotInSource("%s is there, but %s does not publish it", name, s.name)
	case errors.Is(err, tree.ErrOutsideRoot):
		return For(verdict.OutsideRoot, "%s is outside the root", name).deferToPlainRules()
	case s.files.NotCheckedOut(name) != "":
		return Result{Verdict: verdict.For(verdict.NotCheckedOut, s.files.NotCheckedOut(name))}
	case s.isGitIgnored(name):
		return NeedsBuild("git ignores %s, so the build may make it", name).With(Ignored)
	case s.fileMaker != "":
		miss := FolderMayBeBuilt
		if document.IsMedia(name) { // Plugins take over a folder of pages, but not one of pictures.
			miss = Unexplained
		}
		return NotInSource("%s does not exist, unless %s makes it", name, s.fileMaker).With(miss)
	}
	return For(verdict.MissingPath, "%s does not exist", name).With(Unexplained)
}

// explainMissingAddress judges a link to an address at which the site serves nothing.
func (s *site) explainMissingAddress(ref reference) Result {
	if result, ok := s.maySupply(ref); ok {
		return result
	}
	addresses := s.addressesMeant(ref)
	switch {
	case ref.from.address == "" && !ref.isAbsolute():
		return NeedsBuild("the link is relative to whichever page uses this template")
	case len(addresses) == 0 && ref.isAbsolute() && s.pageServedAt(ref.path) != nil:
		return NotInSource("the site is served under %s/, which the address leaves out", s.base)
	case len(addresses) == 0:
		return NeedsBuild("the address leaves the site, for whatever is served beside it")
	}
	// GitHub Pages serves a project under its repository's name, which the config need not say.
	project := "/" + filepath.Base(s.files.Root())
	if rest, ok := strings.CutPrefix(ref.path, project+"/"); ok && s.base == "" && s.pageServedAt("/"+rest) != nil {
		return NeedsBuild("the link holds if the site is served under %s/", project).With(Unexplained)
	}
	result := NotInSource("%s would serve nothing at %s", s.name, s.base+addresses[len(addresses)-1]).With(Unexplained)
	if name := ref.file(); s.files.IsFile(name) {
		result.AddDetail(name + " is there, but the link is read as an address")
	}
	return result
}

// mayResolve judges a link to a source file that only a plugin would make an address of.
func (s *site) mayResolve(ref reference, target *Page, plugin string) Result {
	if result := s.checkPage(ref, target); result.Status != verdict.OK {
		return result
	}
	result := NeedsBuild("the link names a source file, which %s may resolve", plugin)
	result.Target = target.file
	return result
}

// maySupply reports whether something that cannot be seen may serve the address.
func (s *site) maySupply(ref reference) (Result, bool) {
	for _, at := range s.addressesMeant(ref) {
		if miss, ok := s.mayGenerate(at); ok {
			return NeedsBuild("%s may make %s during the build", s.name, s.base+at).With(miss), true
		}
		for _, name := range s.sourcesFor(at) {
			if s.isGitIgnored(name) || s.files.NotCheckedOut(name) != "" {
				return s.explainMissingSource(name), true
			}
		}
	}
	return Result{}, false
}

// mayGenerate reports whether the build may write something at an address, and what a removal there would prove.
func (s *site) mayGenerate(address string) (Miss, bool) {
	if IsUsualOutput(address) {
		return MayBeBuilt, true
	}
	pattern, ok := firstMatch(s.generated, address)
	if strings.HasSuffix(pattern, "/**") {
		return FolderMayBeBuilt, true
	}
	return MayBeBuilt, ok
}

func firstMatch(patterns []string, address string) (string, bool) {
	if address != "/" {
		address = strings.TrimSuffix(address, "/")
	}
	for _, pattern := range patterns {
		if matchesPattern(pattern, address) {
			return pattern, true
		}
	}
	return "", false
}

// matchesPattern refuses a config's pattern that has many alternatives, which could take for ever.
func matchesPattern(pattern, name string) bool {
	return strings.Count(pattern, "{") <= 4 && doublestar.MatchUnvalidated(pattern, name)
}

// sourcesFor returns the files that would most plainly be served at an address.
func (s *site) sourcesFor(address string) (names []string) {
	stem := strings.TrimSuffix(strings.TrimSuffix(address, "/"), ".html")
	isFile := document.IsAsset(address)
	for _, in := range s.content {
		rest, ok := strings.CutPrefix(stem, in.prefix+"/")
		if name := path.Join(in.dir, rest); ok && isFile {
			names = append(names, name)
		} else if ok {
			names = append(names, name+".md", name+".mdx", name+"/index.md")
		}
	}
	for _, dir := range s.static {
		// A name with no extension is caught by a rule for its folder, and not by "*.html".
		if name := path.Join(dir, stem); isFile {
			names = append(names, name)
		} else {
			names = append(names, name+"/index")
		}
	}
	return names
}

var placeholder = lazyregexp.New(`\[+\.\.\.[^\]]*\]+|\[[^\]]*\]|[*?{}\\\[]`)

// routePattern returns the pattern for a route with parameters, such as /blog/[...slug].
func routePattern(route string) string {
	return placeholder().ReplaceAllStringFunc(route, func(part string) string {
		switch {
		case len(part) == 1:
			return `\` + part
		case strings.Contains(part, "..."):
			return "**"
		}
		return "*"
	})
}

func (s *site) isGitIgnored(name string) bool { return s.files.IsBuiltFor(s.configFile, name) }

// usualOutputs are the files that most generators, or their usual plugins, write.
var usualOutputs = []string{
	"/**/{sitemap,sitemap-*,feed,rss,atom}.xml", "/**/feed.json", "/**/llms{,-*}.txt",
	"/**/favicon.*", "/robots.txt", "/404{,.html}",
}

// IsUsualOutput reports whether most builds write something at an address, such as a feed or a sitemap.
func IsUsualOutput(address string) bool {
	_, ok := firstMatch(usualOutputs, address)
	return ok
}
