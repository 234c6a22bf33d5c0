package site

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/internal/local/siteconfig"
	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

type jekyll struct {
	settings, collections  *siteconfig.Value
	source, collectionsDir string
	// style is the pattern for the addresses of posts.
	style string
	// posts are by the name that post_url gives them.
	posts map[string]*Page
}

var (
	jekyllStyles = map[string]string{
		"date":    "/:categories/:year/:month/:day/:title:output_ext",
		"pretty":  "/:categories/:year/:month/:day/:title/",
		"ordinal": "/:categories/:year/:y_day/:title:output_ext",
		"none":    "/:categories/:title:output_ext",
	}
	jekyllOutputs = map[string]string{
		".scss": ".css", ".sass": ".css", ".coffee": ".js", ".adoc": ".html", ".textile": ".html",
	}
	jekyllInclude = lazyregexp.New(`\{%-?\s*include(?:_relative|_cached)?\s+([^\s{}]+)[^{}]*%\}`)
	jekyllIDs     = lazyregexp.New(`^markdown-toc|^(?:main|content|main-content|comments)$`)
	notInTitle    = lazyregexp.New(`[^\pL\pM\pN._~!$&'()+,;=@]+`)
	notKramdown   = lazyregexp.New(`^[^a-zA-Z]+|[^a-zA-Z0-9 -]`)
)

func openJekyll(s *site) generator {
	settings := s.settings(s.configFile)
	// Hexo and Jupyter Book give their configs the same name.
	hasHexoFolders := s.files.IsDir(s.path("source/_posts")) && settings.Get("source") == nil
	if hasHexoFolders || settings.Get("source_dir") != nil || s.files.IsFile(s.path("_toc.yml")) {
		return nil
	}
	source := s.path(settings.Get("source").Text())
	style := settings.Get("permalink").Or("date")
	j := &jekyll{
		settings: settings, collections: settings.Get("collections").Named(), posts: map[string]*Page{},
		source: source, collectionsDir: path.Join(source, settings.Get("collections_dir").Text()),
		style: cmp.Or(jekyllStyles[style], style),
	}
	includes := path.Join(source, settings.Get("includes_dir").Or("_includes"))
	s.profile = profile{
		content:   []*section{{dir: source}},
		templates: []string{includes, path.Join(source, settings.Get("layouts_dir").Or("_layouts"))},
		skips:     j.skips,
		extensions: slices.Concat(markdownExtensions, htmlExtensions,
			strings.Fields(".xml .json .scss .sass .coffee .adoc .textile")),
		usesFrontMatter: true,
		base:            basePath(settings.Get("baseurl").Text()),
		// GitHub Pages always has the plugin that follows links to Markdown files.
		pageLinks: filesFromRoot,
		generated: []string{"/feed/**", "/**/page[0-9]*"},
		slugs:     orWithSmartDashes(document.GitHubSlug),
		builtIDs:  jekyllIDs(),
		includes:  []includeRule{{pattern: jekyllInclude(), dirs: []string{includes, besideFile}}},
	}
	if settings.Get("theme") != nil || settings.Get("remote_theme") != nil {
		s.generated = append(s.generated, "/assets/**/*.{css,js}")
	}
	for _, pattern := range settings.Get("jekyll-archives", "permalinks").Fields() {
		s.generated = append(s.generated, strings.TrimSuffix(tokens{}.fill(pattern.Text()), "/"))
	}
	if strings.EqualFold(settings.Get("kramdown", "input").Text(), "kramdown") {
		s.slugs = []slugRule{
			func(title string) string { return document.GitHubSlug(notKramdown().ReplaceAllString(title, "")) },
		}
	}
	return j
}

func (j *jekyll) skips(name string) bool {
	relative, _ := tree.Within(j.source, name)
	base := path.Base(name)
	matches := func(pattern string) bool { return matchesPattern(strings.Trim(pattern, "/"), relative) }
	included := j.settings.Get("include").Texts()
	isIncluded := slices.Contains(included, base) || slices.ContainsFunc(included, matches)
	isCollection := path.Dir(name) == j.collectionsDir && j.collections.Get(strings.TrimPrefix(base, "_")) != nil
	if isIncluded || isCollection || base == "_posts" || base == "_drafts" {
		return false
	}
	return base[0] == '_' || relative == "vendor/bundle" || slices.ContainsFunc(j.settings.Get("exclude").Texts(), matches)
}

// collectionOf returns a file's collection, or "pages", and its path within that.
func (j *jekyll) collectionOf(p *Page) (collection, name string) {
	for _, folder := range []string{"posts", "drafts"} {
		if _, name, ok := strings.Cut("/"+p.name, "/_"+folder+"/"); ok {
			return folder, name
		}
	}
	relative, _ := tree.Within(j.collectionsDir, p.file)
	folder, name, _ := strings.Cut(relative, "/")
	if strings.HasPrefix(folder, "_") && j.collections.Get(folder[1:]) != nil {
		return folder[1:], name
	}
	return "pages", p.name
}

// setting returns a value from a page's front matter, or else from the config's defaults.
func (j *jekyll) setting(p *Page, collection, key string) *siteconfig.Value {
	if own := p.meta.Get(key); own != nil {
		return own
	}
	var value *siteconfig.Value
	longest := 0
	for _, entry := range j.settings.Get("defaults").Items() {
		scope := strings.Trim(entry.Get("scope", "path").Text(), "/")
		name, _ := tree.Within(j.collectionsDir, p.file)
		setsKey := entry.Get("values", key) != nil && entry.Get("scope", "type").Or(collection) == collection
		if setsKey && len(scope) >= longest && matchesPattern(path.Join(scope, "**"), cmp.Or(name, p.name)) {
			value = entry.Get("values", key)
			longest = len(scope)
		}
	}
	return value
}

func (j *jekyll) publish(s *site, p *Page) {
	collection, name := j.collectionOf(p)
	isMarkdown := hasExtension(name, markdownExtensions)
	// Without front matter Jekyll copies a file, but GitHub Pages renders Markdown.
	if p.meta == nil && collection != "posts" {
		p.readOnGitHub = !hasExtension(name, htmlExtensions)
		p.isSource = isMarkdown
		if collection == "pages" {
			s.serve(p, "/"+name)
		} else {
			s.serve(p, path.Join("/", collection, name))
		}
	}
	if !p.isSource {
		return
	}
	switch {
	case collection == "drafts" || j.setting(p, collection, "published").IsFalse():
		p.unpublished = "it is a draft"
	case collection == "posts" && isInFuture(p.meta.Get("date").Or(path.Base(name))) && !j.settings.Get("future").IsTrue():
		p.unpublished = "its date is in the future"
	case collection != "pages" && collection != "posts" && !j.collections.Get(collection, "output").IsTrue():
		p.unpublished = "its collection has no output"
	}
	t := j.tokensOf(p, collection, name)
	collectionPattern := j.collections.Get(collection, "permalink").Or(j.defaultPattern(collection, t))
	pattern := j.setting(p, collection, "permalink").Or(collectionPattern)
	s.servePermalink(p, withOutputExtension(t.fill(cmp.Or(jekyllStyles[pattern], pattern)), t["output_ext"]))
	if strings.EqualFold(t["basename"], "README") { // GitHub Pages shows it for a folder with no index.
		s.alias(p, folderAddress(path.Dir(name)))
		if p.meta == nil {
			p.address = folderAddress(path.Dir(name))
		}
	}
	for _, alias := range p.meta.Get("redirect_from").Texts() {
		s.alias(p, withOutputExtension(tokens{}.fill(alias), ".html"))
	}
	if collection == "posts" {
		j.posts[t["basename"]] = p
	}
}

// withOutputExtension returns the file that Jekyll writes for an address such as /about.
func withOutputExtension(address, extension string) string {
	if strings.HasSuffix(address, "/") || path.Ext(address) == extension || document.IsAsset(address) {
		return address
	}
	return address + extension
}

func (j *jekyll) tokensOf(p *Page, collection, name string) tokens {
	base := withoutExtension(path.Base(name))
	t := dateTokens(p.meta.Get("date").Or(base))
	title := p.meta.Get("slug").Or(datedName().ReplaceAllString(base, "$2"))
	t["title"] = strings.Trim(notInTitle().ReplaceAllString(title, "-"), "-")
	t["slug"] = hyphenated(title)
	t["name"] = hyphenated(base)
	t["collection"] = collection
	t["basename"] = base
	t["path"] = withoutExtension(name)
	t["output_ext"] = cmp.Or(jekyllOutputs[path.Ext(name)], path.Ext(name))
	if hasExtension(name, markdownExtensions) {
		t["output_ext"] = ".html"
	}
	if collection == "pages" {
		t["path"] = path.Dir(name)
	}
	// The folders above _posts are categories too.
	above, _, _ := strings.Cut(strings.TrimPrefix(p.file, j.collectionsDir+"/"), "_"+collection+"/")
	categories := slices.Concat(strings.Split(above, "/"), j.setting(p, collection, "category").Texts())
	if listed := j.setting(p, collection, "categories"); listed.Text() != "" {
		categories = append(categories, strings.Fields(listed.Text())...)
	} else {
		categories = append(categories, listed.Texts()...)
	}
	var plain, slugs []string
	for _, category := range categories {
		category = strings.ToLower(category)
		if !slices.Contains(plain, category) {
			plain = append(plain, category)
			slugs = append(slugs, hyphenated(category))
		}
	}
	t["categories"] = path.Join(plain...)
	t["slugified_categories"] = path.Join(slugs...)
	return t
}

// defaultPattern gives pages and collections the ending that posts have.
func (j *jekyll) defaultPattern(collection string, t tokens) string {
	ending := ""
	if strings.HasSuffix(j.style, "/") {
		ending = "/"
	} else if strings.HasSuffix(j.style, ":output_ext") {
		ending = ":output_ext"
	}
	switch {
	case collection == "posts" || collection == "drafts":
		return j.style
	case collection != "pages":
		return "/:collection/:path" + ending
	case t["output_ext"] != ".html":
		return "/:path/:basename:output_ext"
	case t["basename"] == "index":
		return "/:path/"
	}
	return "/:path/:basename" + ending
}

var (
	liquidSite = lazyregexp.New(`^(?:\{\{-?\s*site\.(?:url|baseurl|github\.url)\s*-?\}\}/??)+`)
	liquidLink = lazyregexp.New(`^/?\{%-?\s*(link|post_url)\s+["']?([^{}"']+?)["']?\s*-?%\}([^{}]*)$`)
	liquidURL  = lazyregexp.New(`^\{\{-?\s*["']([^"'{}]*)["']\s*(?:\|\s*(?:relative_url|` +
		`absolute_url|prepend:\s*site\.(?:base)?url)\s*)+-?\}\}([^{}]*)$`)
)

// check fills in the Liquid tags whose paths are written out.
func (j *jekyll) check(s *site, ref reference) Result {
	rest := liquidSite().ReplaceAllString(ref.written, "")
	if match := liquidURL().FindStringSubmatch(rest); match != nil && !strings.Contains(match[1], "//") {
		return s.followExactly(ref.from.reference("/"+strings.TrimPrefix(match[1]+match[2], "/")), true)
	}
	if match := liquidLink().FindStringSubmatch(rest); match != nil {
		name := path.Join(j.source, match[2])
		target := cmp.Or(s.pages[name], s.pages[path.Join(j.collectionsDir, match[2])])
		if match[1] == "post_url" {
			name = "the post " + match[2]
			target = j.posts[path.Base(match[2])]
		}
		if target == nil {
			return s.explainMissingSource(name)
		}
		return s.checkPage(ref.from.reference(match[3]), target)
	}
	if rest != ref.written && !isTemplate(rest) {
		return s.followExactly(ref.from.reference("/"+strings.TrimPrefix(rest, "/")), true)
	}
	return s.follow(ref)
}
