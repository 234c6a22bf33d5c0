// Package markdown finds the links in Markdown and MDX.
//
// It walks the tree that package mdparser builds, and spares the parser the
// stretches of a document that cannot hold a link.
package markdown

import (
	"bytes"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"

	"github.com/linkvet/linkvet/extract/internal/directive"
	"github.com/linkvet/linkvet/extract/internal/html"
	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/mdparser"
)

// A document walks its syntax tree, and hands each part to the scanner.
type document struct {
	*scan.Scanner
	parser parser.Parser
	// parseAll turns off the skipping of stretches that have no links.
	parseAll bool
	// tags follows inline HTML, whose tags come as separate nodes.
	tags html.State
	// definitions are reported once it is known which are used.
	definitions []*ast.LinkReferenceDefinition
	// used has the label of each definition's first use, by its destination.
	used map[text.Index]string
	// hasDefinitions looks at the whole text, and so is asked only when that matters.
	hasDefinitions func() bool
}

// Scan reads a document in GitHub's Markdown. Any text is valid, so it never fails.
func Scan(s *scan.Scanner) error {
	// Telling an ignore comment from a quoted one needs all the code, with links or without.
	(&document{Scanner: s, parser: linkParser(), parseAll: directive.IsMentioned(s.Text)}).scan()
	return nil
}

func (d *document) scan() {
	d.ScanText(scan.Between(0, mdparser.FrontMatterEnd(d.Text)), scan.Style{})
	d.used = map[text.Index]string{}
	d.hasDefinitions = sync.OnceValue(func() bool { return definitionLine().Match(d.Text) })
	isTemplate := hasTemplateTags(d.Text)
	d.blocks(d.parse(isTemplate))
	for _, definition := range d.definitions {
		place := scan.InUnusedDefinition
		label, isUsed := d.used[definition.Destination.Index()]
		if isUsed {
			place = scan.InBody
		}
		d.link(definition.Destination, place, label)
	}
	if isTemplate {
		placeTemplateBlocks(d.Scanner)
	}
	dropCalls(d.Scanner, formula())
}

func (d *document) parse(isTemplate bool) ast.Node {
	source, state := mdparser.WithoutFrontMatter(d.Text), parser.NewContext()
	if isTemplate {
		source = withPlainDestinations(source)
	}
	if !d.parseAll {
		state.Set(skipperKey, newSkipper(source))
	}
	return d.parser.Parse(source, parser.WithContext(state))
}

func (d *document) blocks(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch block := node.(type) {
		case *ast.HTMLBlock:
			d.htmlLines(block.Value.Segments())
		case *ast.LinkReferenceDefinition:
			d.definition(block)
		default:
			// A tag left open must not hide the rest of the document.
			d.tags = html.State{}
			d.block(node)
			d.tags = html.State{}
		}
	}
}

// definition takes "[//]: # (text)" for the comment that it is meant as.
func (d *document) definition(block *ast.LinkReferenceDefinition) {
	title := block.Title.Indices()
	if target := block.Destination.Value(d.Text); (target == "#" || target == "") && len(title) > 0 && !block.Title.IsOwned() {
		d.ScanText(scan.Between(title[0].Start, title[len(title)-1].Stop), scan.Style{Place: scan.InComment})
	}
	d.definitions = append(d.definitions, block)
}

func (d *document) block(node ast.Node) {
	if code, ok := node.(*ast.CodeBlock); ok {
		d.codeBlock(code)
	} else if _, isContainer := node.FirstChild().(ast.BlockNode); isContainer {
		d.blocks(node)
	} else {
		d.inlines(node)
	}
}

func (d *document) codeBlock(block *ast.CodeBlock) {
	lines := block.Value.Segments()
	if info := block.Info.Index(); !block.Info.IsEmpty() && !block.Info.IsOwned() {
		d.ScanCode(spanOf(info))
	}
	if len(lines) > 0 {
		d.ScanCode(scan.Between(lines[0].Start, lines[len(lines)-1].Stop))
	}
}

func (d *document) inlines(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch inline := node.(type) {
		case *ast.Text:
			var run scan.Span
			run, node = textRun(inline)
			d.tags.ScanText(d.Scanner, run, scan.Style{Entities: true})
			d.undefinedLabels(run)
		case *ast.CodeSpan:
			if parts := inline.Value.Indices(); len(parts) > 0 && !inline.Value.IsOwned() && !d.tags.InLink {
				d.ScanCode(scan.Between(parts[0].Start, parts[len(parts)-1].Stop))
			}
		case *ast.AutoLink:
			if !inline.Destination.IsOwned() { // An email address is.
				d.link(inline.Destination, scan.InBody, "")
			}
		case *ast.Link:
			d.inlineLink(inline, inline.Destination, inline.Reference)
			outer := d.tags
			d.tags.InLink = true
			d.inlines(inline)
			d.tags = outer
		case *ast.Image:
			d.inlineLink(inline, inline.Destination, inline.Reference)
		case *ast.RawHTML:
			var lines []text.Segment
			for _, part := range inline.Value.Indices() {
				lines = append(lines, text.NewSegment(part.Start, part.Stop))
			}
			first := len(d.Hits)
			d.htmlLines(lines)
			if d.Describe && d.tags.InLink && len(lines) > 0 {
				d.SetLabel(first, html.LabelAfter(d.Text, lines[len(lines)-1].Stop))
			}
			d.tags.InScript = false // In a sentence, GitHub shows <script> as it is.
		}
	}
}

// textRun joins the adjacent nodes that the parser cut one stretch of text into.
func textRun(first *ast.Text) (run scan.Span, last ast.Node) {
	run, last = spanOf(first.Value.Index()), first
	for {
		next, ok := last.NextSibling().(*ast.Text)
		if !ok || next.Value.Index().Start != run.End {
			return run, last
		}
		run.End, last = next.Value.Index().Stop, next
	}
}

// inlineLink reports a link where its address is: here, or at its definition.
func (d *document) inlineLink(node ast.Node, destination text.SingleLineValue, reference *ast.ReferenceLink) {
	switch {
	case reference == nil && destination.IsEmpty():
		d.emptyAddress(node)
	case reference == nil:
		d.link(destination, scan.InBody, d.labelOf(node))
	case d.used[destination.Index()] == "":
		d.used[destination.Index()] = d.labelOf(node)
	}
}

func (d *document) link(destination text.SingleLineValue, place scan.Place, label string) {
	first := len(d.Hits)
	// The value shares the source's memory, which the next file will reuse.
	d.AddDestination(spanOf(destination.Index()), strings.Clone(destination.Value(d.Text)), place)
	d.SetLabel(first, label)
}

// htmlLines scans lines of HTML, without the quote or list markers between them.
func (d *document) htmlLines(lines []text.Segment) {
	var markup scan.Decoded
	for _, line := range lines {
		if line.Stop > d.Floor {
			markup.Add(d.Text[line.Start:line.Stop], scan.Between(line.Start, line.Stop))
		}
	}
	if bytes.IndexByte(markup.Text, '<') >= 0 {
		d.ScanDecoded(&markup, d.tags.Scan)
	}
}

func spanOf(index text.Index) scan.Span { return scan.Between(index.Start, index.Stop) }
