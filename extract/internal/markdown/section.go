package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"

	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/ascii"
)

// sectionBytes bounds the syntax tree, which takes some ten times the memory of its text.
const sectionBytes = 256 << 10

// A cursor steers the parser through a document. It has the parser take one section at a time,
// and step over the stretches that are not wanted.
type cursor struct {
	scan.Text
	parser       parser.Parser
	sectionBytes int
	// wants reports whether a stretch of text needs parsing. If it is nil, all does.
	wants func(scan.Span) bool
	// definitions has those of all sections, if there are several.
	definitions parser.Context

	section scan.Span
	// resume is past what is known to need parsing, so that nothing is looked at twice.
	resume int
	// run is the last that was examined by canCutRun, and isRunCuttable the outcome.
	run           scan.Span
	isRunCuttable bool
}

var cursorKey = parser.NewContextKey()

// parse hands the syntax tree of each section from start on to use.
func (c *cursor) parse(start int, maySkip bool, use func(root ast.Node)) {
	hasDefinitions := c.definesLabel(c.All())
	if hasDefinitions && len(c.Text) > c.sectionBytes {
		// A definition holds for the whole document, so a first pass collects those of every section.
		c.definitions = parser.NewContext()
		if maySkip {
			c.wants = c.definesLabel
		}
		c.pass(start, func(ast.Node) {})
	}
	if maySkip {
		c.wants = mayHaveLinks(c.Text, hasDefinitions)
	}
	c.pass(start, use)
}

func (c *cursor) pass(start int, use func(root ast.Node)) {
	for c.resume = 0; start < len(c.Text); start = c.section.End {
		c.section = scan.Between(start, len(c.Text))
		state := parser.NewContext()
		if c.definitions != nil {
			state = sharedDefinitions{state, c.definitions}
		}
		state.Set(cursorKey, c)
		use(c.parser.Parse(c.Text, parser.WithContext(state)))
	}
}

// seek returns where the parser is to go on, given the line at which it is about to open a block in parent.
// It moves only between top-level blocks or list items, so that the rest parses as it would have.
func (c *cursor) seek(line int, parent, lastOpened ast.Node) int {
	isTopLevel := parent.Kind() == ast.KindDocument
	paragraph, isInParagraph := lastOpened.(*ast.Paragraph)
	startsBlock := isTopLevel && !isInParagraph
	startsItem := parent.Kind() == ast.KindList && parent.Parent().Kind() == ast.KindDocument
	continuesRun := isTopLevel && isInParagraph && paragraph.Parent() == parent
	isSectionFull := line-c.section.Start > c.sectionBytes
	switch {
	case line < c.section.Start:
		return c.section.Start
	case isSectionFull && (startsBlock || startsItem || continuesRun && c.canCutRun(paragraph.Source()[0].Start)):
		c.section.End = line
		return len(c.Text)
	case startsBlock && c.wants != nil && line >= c.resume:
		return c.nextWanted(line)
	}
	return line
}

// canCutRun reports whether the lines from start up to a blank one can be parsed apart. That holds for
// a paragraph or a table in which nothing runs on from one line to the next.
func (c *cursor) canCutRun(start int) bool {
	if c.run.Start <= start && start < c.run.End {
		return c.isRunCuttable
	}
	c.run = scan.Between(start, start)
	c.isRunCuttable = true
	for line := c.LineAt(start); c.Skip(line.Start, line.End, isBlank) < line.End; line = c.LineAt(line.End) {
		c.run.End = line.End
		if c.definesLabel(line) || !isSelfContained(c.Slice(line)) {
			c.isRunCuttable = false
		}
	}
	return c.isRunCuttable
}

func (c *cursor) definesLabel(at scan.Span) bool { return bytes.Contains(c.Slice(at), []byte("]:")) }

// isSelfContained reports whether a line can start a paragraph, and closes all that it opens.
func isSelfContained(line []byte) bool {
	for _, pair := range []string{"[]", "()", "<>"} {
		opener, closer := []byte(pair[:1]), []byte(pair[1:])
		if bytes.Count(line, opener) != bytes.Count(line, closer) || bytes.LastIndex(line, opener) > bytes.LastIndex(line, closer) {
			return false
		}
	}
	closesCode := bytes.Count(line, []byte("`"))%2 == 0 && !bytes.Contains(line, []byte("``"))
	startsPlainly := ascii.IsLetter(line[0]) || ascii.IsOneOf(line[0], "[|-")
	hasTag := bytes.Count(line, []byte("<")) > bytes.Count(line, []byte("<http"))
	return closesCode && startsPlainly && !hasTag && !bytes.ContainsRune(line, '\\')
}

// seeker is offered each line before the real block parsers are, and moves the reader as the cursor says.
type seeker struct{}

func (seeker) Trigger() []byte {
	all := make([]byte, 256)
	for c := range all {
		all[c] = byte(c)
	}
	return all
}

func (seeker) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	c, _ := pc.Get(cursorKey).(*cursor)
	number, line := reader.Position()
	next := c.seek(line.Start, parent, pc.LastOpenedBlock().Node)
	if next == line.Start {
		return nil, parser.NoChildren
	}
	reader.SetPosition(number, text.NewSegment(next, next))
	return ast.NewThematicBreak(), parser.NoChildren
}

func (seeker) Continue(ast.Node, text.Reader, parser.Context) parser.State { return parser.Close }
func (seeker) Close(ast.Node, text.Reader, parser.Context)                 {}
func (seeker) CanInterruptParagraph() bool                                 { return true }
func (seeker) CanAcceptIndentedLine() bool                                 { return true }

// sharedDefinitions is the context of one section, with the link definitions of all.
type sharedDefinitions struct {
	parser.Context
	all parser.Context
}

func (s sharedDefinitions) AddLinkDefinition(definition parser.LinkDefinition) {
	s.all.AddLinkDefinition(definition)
}

func (s sharedDefinitions) LinkDefinition(label string) (parser.LinkDefinition, bool) {
	return s.all.LinkDefinition(label)
}
