package site

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// An includeRule is one way in which a page takes in another file.
type includeRule struct {
	// pattern matches what is replaced. Its first group is the file's path.
	pattern *regexp.Regexp
	// listed is set if that group is a list. It matches each path in the list, in its own first group.
	listed *regexp.Regexp
	// dirs are where the path is looked up. besideFile stands for the including file's folder.
	dirs []string
	// endings are tried after the path as it is written.
	endings []string
}

const besideFile = ""

// pathsIn returns the paths that the rule's directives in a text name.
func (r includeRule) pathsIn(text []byte) []string {
	paths := captures(r.pattern, text)
	if r.listed != nil {
		paths = captures(r.listed, []byte(strings.Join(paths, "\n")))
	}
	return paths
}

// The limits on filling in one page, past which it counts as incomplete.
const (
	maxIncludeDepth = 8
	maxIncludes     = 1000
)

// rootAlias matches the prefixes by which a path starts from the site's folder or its source.
// A project's own alias, as in @components/Tabs, is by custom the name of a folder there.
var rootAlias = lazyregexp.New(`^(?:(?:@site|@|~)?/|[@~]\b)`)

// includedFile returns the file that a path in an include names, and whether it is there.
func (s *site) includedFile(rule includeRule, includer, written string) (name string, exists bool) {
	for _, dir := range rule.dirs {
		if dir == besideFile && rootAlias().MatchString(written) {
			continue
		}
		if dir == besideFile {
			dir = path.Dir(includer)
		}
		stem := path.Join(dir, rootAlias().ReplaceAllString(written, ""))
		for _, candidate := range append([]string{stem}, tree.WithExtensions(stem, rule.endings...)...) {
			if s.files.IsFile(candidate) {
				return candidate, true
			}
		}
		if name == "" {
			name = stem
		}
	}
	return name, false
}

// withIncludes returns a page's text with the files that it includes, and
// whether the build would add more that cannot be seen.
func (s *site) withIncludes(file string, text []byte) (whole []byte, incomplete bool) {
	e := expansion{site: s}
	whole = e.expand([]string{file}, text)
	for _, name := range s.appended {
		whole = slices.Concat(whole, []byte("\n\n"), e.textOf([]string{file}, name))
	}
	return whole, e.incomplete
}

// An expansion fills in the includes of one page.
type expansion struct {
	*site
	count, size int
	incomplete  bool
}

// expand fills in the text of the last file in a chain of includes.
func (e *expansion) expand(chain []string, text []byte) []byte {
	for _, rule := range e.includes {
		text = rule.pattern.ReplaceAllFunc(text, func(directive []byte) []byte { return e.fill(chain, rule, directive) })
	}
	return text
}

// fill returns the text that a directive stands for, or the directive if none of its files is there.
func (e *expansion) fill(chain []string, rule includeRule, directive []byte) []byte {
	var texts [][]byte
	for _, written := range rule.pathsIn(directive) {
		if name, exists := e.includedFile(rule, chain[len(chain)-1], written); exists {
			texts = append(texts, e.textOf(chain, name))
		} else if isMarkdownOrHTML(name) {
			e.incomplete = e.incomplete || address.IsHTTP(written) || e.isGitIgnored(name)
		}
	}
	if texts == nil {
		return directive
	}
	return slices.Concat(texts...)
}

var (
	componentExtensions = []string{".js", ".jsx", ".ts", ".tsx", ".astro", ".vue", ".svelte"}
	// anchorMaker matches the code in a component or a template that writes an id, a heading or raw HTML.
	anchorMaker = lazyregexp.New(
		`\bid=["']?[{$]|:id=|<\w*Heading\b|(?m:^#+ )|\.RenderShortcodes|\.(?:Raw)?Content\b|readFile|location\.hash|` +
			`\bset:html=|\bv-html=|dangerouslySetInnerHTML`)
)

// textOf returns what an included file adds to a page.
func (e *expansion) textOf(chain []string, name string) []byte {
	isText := isMarkdownOrHTML(name)
	isShown := isText || hasExtension(name, componentExtensions)
	if !isShown || slices.Contains(chain, name) {
		return nil
	}
	e.count++
	if e.count > maxIncludes || e.size > tree.MaxPageBytes || len(chain) > maxIncludeDepth {
		e.incomplete = true
		return nil
	}
	text, err := e.files.ReadText(name, tree.MaxPageBytes)
	e.size += len(text)
	if err != nil || !isText {
		e.incomplete = e.incomplete || err != nil || anchorMaker().Match(text)
		return nil
	}
	text = e.expand(append(slices.Clip(chain), name), text[document.FrontMatterOf(text).End:])
	return slices.Concat([]byte("\n"), bytes.TrimSpace(text), []byte("\n"))
}

// maxIncluders limits the pages that a link in an included file is tried from.
const maxIncluders = 20

// listIncluders returns the pages that include each file.
func (s *site) listIncluders() map[string][]*Page {
	includers := map[string][]*Page{}
	for _, p := range s.order {
		if !p.isSource || len(s.includes) == 0 {
			continue
		}
		text, _ := s.files.ReadText(p.file, tree.MaxPageBytes) // One that cannot be read includes nothing.
		for _, rule := range s.includes {
			for _, written := range rule.pathsIn(text) {
				name, exists := s.includedFile(rule, p.file, written)
				if known := includers[name]; exists && len(known) < maxIncluders && !slices.Contains(known, p) {
					includers[name] = append(known, p)
				}
			}
		}
	}
	return includers
}

// importRule takes an MDX or Vue import for an include, as what is imported is nearly always shown.
func importRule(root string) includeRule {
	return includeRule{
		pattern: importStatement(),
		dirs:    []string{besideFile, root},
		endings: slices.Concat(componentExtensions, strings.Fields("/index.js /index.jsx /index.ts /index.tsx")),
	}
}

var importStatement = lazyregexp.New(`import(?: [^'"\n]+ from |\()['"]([.@~][^'"\n]+)['"]\)?;?`)
