package site

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/linkvet/linkvet/check/internal/local/siteconfig"
	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// A site is one config file and what it would publish.
type site struct {
	name            string // the generator's
	files           *tree.Tree
	dir, configFile string
	generator       generator
	profile
	// configErr is why a config could not be read.
	configErr error

	index
	listing sync.Once
	// withRemoved returns the site as it would be with the files that git has removed. That may have no generator.
	withRemoved func() *site

	contents memo.Map[contentsKey, *contents]
	// These are read at the first link that misses.
	includers   func() map[string][]*Page
	templateIDs func() map[string]bool
}

func newSite(name string, files *tree.Tree, dir, configFile string) *site {
	s := &site{name: name, files: files, dir: dir, configFile: configFile}
	s.includers = sync.OnceValue(s.listIncluders)
	s.templateIDs = sync.OnceValue(s.listTemplateIDs)
	return s
}

// path returns the name in the tree of a path that the config gives.
func (s *site) path(parts ...string) string { return path.Join(s.dir, path.Join(parts...)) }

func (s *site) paths(names ...string) (all []string) {
	for _, name := range names {
		all = append(all, s.path(name))
	}
	return all
}

// configText returns nothing for a file that is absent or cannot be read.
func (s *site) configText(name string) []byte {
	if !s.files.IsFile(name) {
		return nil
	}
	text, err := s.files.ReadText(name, tree.MaxConfigBytes)
	s.keepConfigErr(name, err)
	return text
}

// settings reads a config in YAML, TOML or JSON.
func (s *site) settings(name string) *siteconfig.Value {
	text := s.configText(name)
	if text == nil {
		return new(siteconfig.Value)
	}
	settings, err := siteconfig.Parse(name, text)
	s.keepConfigErr(name, err)
	return settings
}

// localImport matches the import of a module in the project. Its groups are the default export's name, and the path.
var localImport = lazyregexp.New(`(?:import\s+(\w*)[^'";]*?from\s*|(\w+)\s*=\s*require\()['"](\.[^'"\n]+)['"]`)

// maxImports limits the modules that are read along with a config.
const maxImports = 32

// withModules puts before a config the modules that it imports its parts from.
func (s *site) withModules(text []byte) []byte {
	var whole []byte
	rule := includeRule{dirs: []string{besideFile}, endings: scriptExtensions}
	for _, match := range localImport().FindAllStringSubmatch(string(text), maxImports) {
		name, exists := s.includedFile(rule, s.configFile, strings.TrimSuffix(match[3], ".js"))
		if exists && hasExtension(name, scriptExtensions) && len(whole) < tree.MaxConfigBytes {
			module, _ := s.files.ReadText(name, tree.MaxConfigBytes) // Its settings then keep their defaults.
			named := cmp.Or(match[1], match[2], "_") + " ="
			whole = append(whole,
				strings.NewReplacer("export default", named, "module.exports =", named).Replace(string(module))+";\n"...)
		}
	}
	return append(whole, text...)
}

func (s *site) keepConfigErr(name string, err error) {
	if err != nil && s.configErr == nil {
		s.configErr = fmt.Errorf("%s cannot be read: %w", name, err)
	}
}

// basePath returns the path of a site's address or base, with a "/" before it and none after.
func basePath(address string) string {
	if parsed, err := url.Parse(address); err == nil {
		address = parsed.Path
	}
	return strings.TrimSuffix(path.Join("/", address), "/")
}

func withinAny(dirs []string, name string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return tree.Holds(dir, name) })
}

// captures returns the first group of each match.
func captures(pattern *regexp.Regexp, text []byte) (groups []string) {
	for _, match := range pattern.FindAllSubmatch(text, -1) {
		groups = append(groups, string(match[1]))
	}
	return groups
}

// withoutExtension returns a path without its extension.
func withoutExtension(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

func hasExtension(name string, extensions []string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(name)))
}

func isMarkdownOrHTML(name string) bool {
	return hasExtension(name, markdownExtensions) || hasExtension(name, htmlExtensions)
}

var (
	markdownExtensions = document.Endings(document.Markdown, document.MDX)
	htmlExtensions     = document.Endings(document.HTML)
	scriptExtensions   = []string{".js", ".ts", ".mjs", ".mts", ".cjs", ".cts"}
)
