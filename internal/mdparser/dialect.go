package mdparser

import (
	"bytes"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// container has what the dialects' blocks share. Each becomes a block quote,
// since all that matters is that it holds more Markdown.
type container struct{}

func (container) Close(ast.Node, text.Reader, parser.Context) {}
func (container) CanInterruptParagraph() bool                 { return true }
func (container) CanAcceptIndentedLine() bool                 { return false }

// openWithTitle makes the rest of the line, from offset on, a paragraph in a new container.
func openWithTitle(reader text.Reader, offset int) (ast.Node, parser.State) {
	reader.Advance(offset)
	block := ast.NewBlockquote()
	if line, rest := reader.PeekLine(); !util.IsBlank(line) {
		title := ast.NewParagraph()
		title.SetSource([]text.Segment{rest})
		block.AppendChild(title)
	}
	reader.AdvanceToEOL()
	return block, parser.NoChildren
}

// indentedContainer reads the blocks whose content is indented by four spaces:
// admonitions (!!! note, ??? tip), tabs (=== "Linux") and definitions (: text).
type indentedContainer struct{ container }

var (
	titledOpener     = lazyregexp.New(`^ {0,3}(?:(?:!!!|\?\?\?\+?) ?[\w"]|===[!+]{0,2} +")`)
	definitionOpener = lazyregexp.New(`^ {0,3}:[ \t]{1,3}`)
)

func (indentedContainer) Trigger() []byte { return []byte("!?=:") }

func (indentedContainer) Open(_ ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	if opener := titledOpener().Find(line); opener != nil {
		return openWithTitle(reader, len(opener)-1)
	}
	if opener := definitionOpener().Find(line); opener != nil && !util.IsBlank(line[len(opener):]) {
		reader.Advance(len(opener))
		return ast.NewBlockquote(), parser.HasChildren
	}
	return nil, parser.NoChildren
}

func (indentedContainer) Continue(_ ast.Node, reader text.Reader, _ parser.Context) parser.State {
	const indent = 4
	if line, _ := reader.PeekLine(); !util.IsBlank(line) {
		offset, padding := util.IndentPosition(line, reader.LineOffset(), indent)
		if offset < 0 {
			return parser.Close
		}
		reader.AdvanceAndSetPadding(offset, padding)
	}
	return parser.Continue | parser.HasChildren
}

// fencedContainer reads a fence that holds prose, such as MyST's ```{note}.
type fencedContainer struct{ container }

// proseFence lists the directives that hold prose, because a name that is not
// known is more likely a language, as in R Markdown's ```{r}.
var proseFence = lazyregexp.New("^ {0,3}(?:`{3,}|~{3,}) *(?:mdx-code-block|\\{(?:" +
	`admonition|attention|caution|danger|error|hint|important|note|seealso|tip|todo|warning|` +
	`deprecated|version-?(?:added|changed|removed)|` +
	`aside|compound|container|div|epigraph|figure|figure-md|glossary|highlights|` +
	`hlist|list-table|margin|only|pull-quote|sidebar|table|topic|` +
	`card|card-carousel|dropdown|grid|grid-item|grid-item-card|group-tab|panels|tab|tab-item|tab-set|tabbed|tabs|toggle|` +
	`exercise|solution|prf:\w+)\})`)

// OpensProseFence reports whether a line starts a fence that holds Markdown, not code.
func OpensProseFence(line []byte) bool { return proseFenceOpener(line) != nil }

func proseFenceOpener(line []byte) []byte {
	// This spares nearly every fence the pattern.
	if bytes.IndexByte(line, '{') < 0 && !bytes.Contains(line, []byte("mdx-")) {
		return nil
	}
	opener := proseFence().Find(line)
	if bytes.IndexByte(opener, '`') >= 0 && bytes.IndexByte(line[len(opener):], '`') >= 0 {
		return nil // It is a code span.
	}
	return opener
}

// fencesKey holds the marks that opened each fenced container.
var fencesKey = parser.NewContextKey()

type openFences map[ast.Node][]byte

func (fencedContainer) Trigger() []byte { return []byte("`~") }

func (fencedContainer) Open(_ ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	opener := proseFenceOpener(line)
	if opener == nil {
		return nil, parser.NoChildren
	}
	fences, ok := pc.Get(fencesKey).(openFences)
	if !ok {
		fences = openFences{}
		pc.Set(fencesKey, fences)
	}
	marks := bytes.TrimLeft(opener, " ")
	block, state := openWithTitle(reader, len(opener))
	fences[block] = marks[:len(marks)-len(bytes.TrimLeft(marks, string(marks[:1])))]
	return block, state
}

func (fencedContainer) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	fences, _ := pc.Get(fencesKey).(openFences)
	line, _ := reader.PeekLine()
	width, offset := util.IndentWidth(line, reader.LineOffset())
	if marks := fences[node]; width < 4 && bytes.HasPrefix(line[offset:], marks) &&
		util.IsBlank(bytes.TrimLeft(line[offset:], string(marks[:1]))) {
		reader.AdvanceToEOL()
		return parser.Close
	}
	return parser.Continue | parser.HasChildren
}

// markdownInHTML opens no HTML block at a tag with the markdown attribute,
// by which Python-Markdown and kramdown are told to read what it holds.
type markdownInHTML struct{ parser.BlockParser }

var markdownAttribute = lazyregexp.New(
	`^\s*<\w+(?:\s[^<>]*)?\smarkdown(?:=["']?(?:1|block|span)["']?)?(?:\s+\w[\w-]*=[^<>]*|\s*)>`)

func (m markdownInHTML) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if line, _ := reader.PeekLine(); bytes.Contains(line, []byte("markdown")) && markdownAttribute().Match(line) {
		return nil, parser.NoChildren
	}
	return m.BlockParser.Open(parent, reader, pc)
}
