package mdparser

import (
	"bytes"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// codeIndent is the indentation from which CommonMark takes a line for code.
const codeIndent = 4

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
	if line, _ := reader.PeekLine(); !util.IsBlank(line) {
		offset, padding := util.IndentPosition(line, reader.LineOffset(), codeIndent)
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

// ProseFence returns the start of a line that opens a fence with Markdown in it and not code, or nil.
func ProseFence(line []byte) []byte {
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

func (fencedContainer) Trigger() []byte { return []byte("`~") }

func (fencedContainer) Open(_ ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	if opener := ProseFence(line); opener != nil {
		return openWithTitle(reader, len(opener))
	}
	return nil, parser.NoChildren
}

func (fencedContainer) Continue(node ast.Node, reader text.Reader, _ parser.Context) parser.State {
	line, _ := reader.PeekLine()
	indent, _ := util.IndentWidth(line, reader.LineOffset())
	opener, closer := reader.Source()[node.Pos():], bytes.TrimSpace(line)
	isAllMarks := bytes.Count(closer, opener[:1]) == len(closer)
	isLongEnough := bytes.Count(opener[:len(closer)+1], opener[:1]) <= len(closer)
	if indent < codeIndent && isAllMarks && isLongEnough {
		reader.AdvanceToEOL()
		return parser.Close
	}
	return parser.Continue | parser.HasChildren
}

// markdownAttribute tells Python-Markdown and kramdown to read what an element holds.
var markdownAttribute = lazyregexp.New(
	`^\s*<\w+(?:\s[^<>]*)?\smarkdown(?:=["']?(?:1|block|span)["']?)?(?:\s+\w[\w-]*=[^<>]*|\s*)>`)

func lacksMarkdownAttribute(line []byte, _ parser.Context) bool {
	return !bytes.Contains(line, []byte("markdown")) || !markdownAttribute().Match(line)
}

// In MDX, components hold Markdown, and indent it.

var opaqueTag = lazyregexp.New(`^\s*<(?:!--|(?:script|style|pre)\b)`)

// holdsNoMarkdown is true of the only lines that open a block of HTML in MDX.
func holdsNoMarkdown(line []byte, _ parser.Context) bool { return opaqueTag().Match(line) }

// anyIndent lets a block open and close however deep it is indented.
type anyIndent struct{ parser.BlockParser }

func (anyIndent) CanAcceptIndentedLine() bool { return true }

func (a anyIndent) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	if line, _ := reader.PeekLine(); !util.IsBlank(line) {
		reader.Advance(util.TrimLeftSpaceLength(line))
	}
	return a.BlockParser.Continue(node, reader, pc)
}
