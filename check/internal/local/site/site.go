package site

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/linkvet/linkvet/check/internal/local/siteconfig"
	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/lazyregexp"
	"github.com/linkvet/linkvet/internal/textio"
)

// The limits on what is read of one file.
const (
	maxConfigBytes      = 1 << 20
	maxFrontMatterBytes = 64 << 10
	maxPageBytes        = 16 << 20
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
	// announce tells the user of the site, the first time that it is called.
	announce func()

	index
	listing sync.Once
	// withRemoved returns the site as it would be with the files that git has removed, or nil.
	withRemoved func() *site

	// These are read at the first link that misses.
	includers   lazy[map[string][]*Page]
	templateIDs lazy[map[string]bool]
}

// A lazy value is computed when it is first asked for.
type lazy[T any] struct {
	once  sync.Once
	value T
}

func (l *lazy[T]) get(compute func() T) T {
	l.once.Do(func() { l.value = compute() })
	return l.value
}

// path returns the name in the tree of a path that the config gives.
func (s *site) path(parts ...string) string { return path.Join(s.dir, path.Join(parts...)) }

func (s *site) paths(names ...string) (all []string) {
	for _, name := range names {
		all = append(all, s.path(name))
	}
	return all
}

// read returns the whole text of a file.
func (s *site) read(name string, limit int64) ([]byte, error) {
	content, err := s.files.ReadFile(name, limit)
	if _, isTooLarge := errors.AsType[textio.TooLargeError](err); isTooLarge {
		return nil, fmt.Errorf("the file is %w", err)
	}
	return textio.Decode(content), err
}

// configText returns nothing for a file that is absent or cannot be read.
func (s *site) configText(name string) []byte {
	if !s.files.IsFile(name) {
		return nil
	}
	text, err := s.read(name, maxConfigBytes)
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

// script reads a config in JavaScript.
func (s *site) script(text []byte) *siteconfig.Script {
	return siteconfig.ParseScript(s.withModules(text))
}

// withModules puts before a config the modules that it imports its parts from.
func (s *site) withModules(text []byte) []byte {
	var whole []byte
	rule := includeRule{dirs: []string{besideFile}, endings: scriptExtensions}
	for _, match := range localImport().FindAllStringSubmatch(string(text), maxImports) {
		name, exists := s.includedFile(rule, s.configFile, strings.TrimSuffix(match[3], ".js"))
		if exists && hasExtension(name, scriptExtensions) && len(whole) < maxConfigBytes {
			module, _ := s.read(name, maxConfigBytes) // Its settings then keep their defaults.
			named := cmp.Or(match[1], match[2], "_") + " ="
			whole = append(whole,
				strings.NewReplacer("export default", named, "module.exports =", named).Replace(string(module))+";\n"...)
		}
	}
	return append(whole, text...)
}

// optionalSettings reads a file that only adds to what is known, so an error in it is not reported.
func (s *site) optionalSettings(name string) *siteconfig.Value {
	text, _ := s.read(name, maxConfigBytes)
	settings, _ := siteconfig.Parse(name, text)
	return settings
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
	return slices.ContainsFunc(dirs, func(dir string) bool {
		_, ok := tree.Within(dir, name)
		return ok
	})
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
