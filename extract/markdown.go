package extract

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
)

// markdown walks a document's syntax tree, and hands each part to the scanner.
type markdown struct {
	*scanner
	parser parser.Parser
	// parseAll finds all the code, with links or without, for telling a comment from a quoted one.
	parseAll bool
	// tags follows inline HTML, whose tags come as separate nodes.
	tags htmlState
	// definitions are reported once it is known which are used.
	definitions []*ast.LinkReferenceDefinition
	used        map[text.Index]bool
}

func scanMarkdown(s *scanner) error {
	(&markdown{scanner: s, parser: linkParser(), parseAll: indexMarker(s.text) >= 0}).scan()
	return nil
}

func (m *markdown) scan() {
	m.running(span{0, frontMatterEnd(m.text)}, style{})
	m.used = map[text.Index]bool{}
	m.blocks(m.parse())
	for _, definition := range m.definitions {
		place := InUnusedDefinition
		if m.used[definition.Destination.Index()] {
			place = InBody
		}
		m.link(definition.Destination, place)
	}
	m.dropCalls(formula)
}

func (m *markdown) parse() ast.Node {
	source, state := withoutFrontMatter(m.text), parser.NewContext()
	if !m.parseAll {
		state.Set(skipperKey, newSkipper(source))
	}
	return m.parser.Parse(source, parser.WithContext(state))
}

func (m *markdown) blocks(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch block := node.(type) {
		case *ast.HTMLBlock:
			m.html(block.Value.Segments())
		case *ast.LinkReferenceDefinition:
			m.definition(block)
		default:
			// A tag left open must not hide the rest of the document.
			m.tags = htmlState{}
			m.block(node)
			m.tags = htmlState{}
		}
	}
}

// definition takes "[//]: # (text)" for the comment that it is meant as.
func (m *markdown) definition(block *ast.LinkReferenceDefinition) {
	title := block.Title.Indices()
	if target := block.Destination.Value(m.text); (target == "#" || target == "") && len(title) > 0 && !block.Title.IsOwned() {
		m.running(span{title[0].Start, title[len(title)-1].Stop}, style{place: InComment})
	}
	m.definitions = append(m.definitions, block)
}

func (m *markdown) block(node ast.Node) {
	if code, ok := node.(*ast.CodeBlock); ok {
		m.codeBlock(code)
	} else if _, isContainer := node.FirstChild().(ast.BlockNode); isContainer {
		m.blocks(node)
	} else {
		m.inlines(node)
	}
}

func (m *markdown) codeBlock(block *ast.CodeBlock) {
	lines := block.Value.Segments()
	if info := block.Info.Index(); !block.Info.IsEmpty() && !block.Info.IsOwned() {
		m.codeText(spanOf(info))
	}
	if len(lines) > 0 {
		m.codeText(span{lines[0].Start, lines[len(lines)-1].Stop})
	}
}

func (m *markdown) inlines(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch inline := node.(type) {
		case *ast.Text:
			var run span
			run, node = textRun(inline)
			m.tags.text(m.scanner, run, style{entities: true})
		case *ast.CodeSpan:
			if parts := inline.Value.Indices(); len(parts) > 0 && !inline.Value.IsOwned() && !m.tags.inLink {
				m.codeText(span{parts[0].Start, parts[len(parts)-1].Stop})
			}
		case *ast.AutoLink:
			if !inline.Destination.IsOwned() { // An email address is.
				m.link(inline.Destination, InBody)
			}
		case *ast.Link:
			m.inlineLink(inline.Destination, inline.Reference)
			outer := m.tags
			m.tags.inLink = true
			m.inlines(inline)
			m.tags = outer
		case *ast.Image:
			m.inlineLink(inline.Destination, inline.Reference)
		case *ast.RawHTML:
			var lines []text.Segment
			for _, part := range inline.Value.Indices() {
				lines = append(lines, text.NewSegment(part.Start, part.Stop))
			}
			m.html(lines)
			m.tags.inScript = false // In a sentence, GitHub shows <script> as it is.
		}
	}
}

// textRun joins the adjacent nodes that the parser cut one stretch of text into.
func textRun(first *ast.Text) (run span, last ast.Node) {
	run, last = spanOf(first.Value.Index()), first
	for {
		next, ok := last.NextSibling().(*ast.Text)
		if !ok || next.Value.Index().Start != run.end {
			return run, last
		}
		run.end, last = next.Value.Index().Stop, next
	}
}

// inlineLink reports a link where its address is: here, or at its definition.
func (m *markdown) inlineLink(destination text.SingleLineValue, reference *ast.ReferenceLink) {
	if reference != nil {
		m.used[destination.Index()] = true
	} else {
		m.link(destination, InBody)
	}
}

func (m *markdown) link(destination text.SingleLineValue, place Place) {
	// The value shares the source's memory, which the next file will reuse.
	m.destination(spanOf(destination.Index()), strings.Clone(destination.Value(m.text)), place)
}

// html scans lines of HTML, without the quote or list markers between them.
func (m *markdown) html(lines []text.Segment) {
	var markup decodedText
	for _, line := range lines {
		if line.Stop > m.floor {
			markup.add(m.text[line.Start:line.Stop], span{line.Start, line.Stop})
		}
	}
	if bytes.IndexByte(markup.text, '<') >= 0 {
		m.nested(&markup, m.tags.scan)
	}
}

func spanOf(index text.Index) span { return span{index.Start, index.Stop} }
