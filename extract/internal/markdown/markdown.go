// Package markdown finds the links in Markdown and MDX.
//
// It walks the tree that package mdparser builds, and spares the parser the
// stretches of a document that cannot hold a link.
package markdown

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/util"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"

	"github.com/linkvet/linkvet/extract/internal/html"
	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/lazyregexp"
	"github.com/linkvet/linkvet/internal/mdparser"
)

// A walker goes through a document's syntax tree, and hands each part to the scanner.
type walker struct {
	*scan.Scanner
	// tags follows inline HTML, whose tags come as separate nodes.
	tags html.State
	// definitions are the destinations to report once it is known which are used.
	definitions []text.SingleLineValue
	// used has the label of each definition's first use, by its destination.
	used map[text.Index]string
}

var (
	markdownParser = linkParser(mdparser.Markdown)
	mdxParser      = linkParser(mdparser.MDX)
)

func linkParser(syntax mdparser.Syntax) parser.Parser {
	return mdparser.New(syntax,
		parser.WithBlockParsers(util.Prioritized[parser.BlockParser](seeker{}, 0)),
		parser.WithParagraphTransformers(util.Prioritized[parser.ParagraphTransformer](skipInlines{}, 1000)))
}

// Scan reads a document in GitHub's Markdown. Any text is valid, so it never fails.
func Scan(s *scan.Scanner) error {
	// Telling an ignore comment from a quoted one needs all the code, with links or without.
	maySkip := !scan.MentionsIgnoreComment(s.Text)
	scanDocument(s, cursor{parser: markdownParser, sectionBytes: sectionBytes}, maySkip)
	return nil
}

var (
	mdxComment = lazyregexp.New(`(?s)\{/\*.*?\*/\}`)
	// mdxScript matches an expression, or a block of imports and exports.
	mdxScript = lazyregexp.New(`\{[^{}\n]*\}|(?m:^)(?:import|export) (?:[^\r\n]+\r?\n?)+`)
)

// ScanMDX reads a document in MDX. It never fails.
func ScanMDX(s *scan.Scanner) error {
	scanDocument(s, cursor{parser: mdxParser, sectionBytes: sectionBytes}, false)
	dropCalls(s, mdxScript())
	placeWithin(s, mdxComment(), scan.InComment)
	return nil
}

func scanDocument(s *scan.Scanner, c cursor, maySkip bool) {
	start := document.FrontMatterOf(s.Text).End
	s.ScanText(scan.Between(0, start), scan.Style{})
	c.Text = s.Text
	if hasTemplateTags(s.Text) {
		c.Text = withPlainDestinations(s.Text)
		defer placeTemplateBlocks(s)
	}
	if len(s.Text) > c.sectionBytes {
		// A list that grows would hold its hits twice while it is copied.
		s.Hits = slices.Grow(s.Hits, bytes.Count(s.Text, []byte("https://")))
	}
	w := walker{Scanner: s, used: map[text.Index]string{}}
	c.parse(start, maySkip, w.blocks)
	for _, destination := range w.definitions {
		if label, isUsed := w.used[destination.Index()]; isUsed {
			w.link(destination, scan.InBody, label)
		} else {
			w.link(destination, scan.InUnusedDefinition, "")
		}
	}
	if slices.ContainsFunc(s.Hits, w.isPairOfTags) && !definitionLine().Match(s.Text) {
		s.DropHits(w.isPairOfTags)
	}
	dropCalls(s, formula())
}

func (w *walker) blocks(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch block := node.(type) {
		case *ast.HTMLBlock:
			w.htmlLines(block.Value.Segments())
		case *ast.LinkReferenceDefinition:
			w.definition(block)
		default:
			// A tag left open must not hide the rest of the document.
			w.tags = html.State{}
			w.block(node)
			w.tags = html.State{}
		}
	}
}

// definition takes "[//]: # (text)" for the comment that it is meant as.
func (w *walker) definition(block *ast.LinkReferenceDefinition) {
	title := block.Title.Indices()
	target := block.Destination.Value(w.Text)
	leadsNowhere := target == "#" || target == ""
	if leadsNowhere && len(title) > 0 && !block.Title.IsOwned() {
		w.ScanText(scan.Between(title[0].Start, title[len(title)-1].Stop), scan.Style{Place: scan.InComment})
	}
	w.definitions = append(w.definitions, block.Destination)
}

func (w *walker) block(node ast.Node) {
	if code, ok := node.(*ast.CodeBlock); ok {
		w.codeBlock(code)
	} else if _, isContainer := node.FirstChild().(ast.BlockNode); isContainer {
		w.blocks(node)
	} else {
		w.inlines(node)
	}
}

func (w *walker) codeBlock(block *ast.CodeBlock) {
	if !block.Info.IsEmpty() && !block.Info.IsOwned() {
		w.ScanCode(spanOf(block.Info.Index()))
	}
	if lines := block.Value.Segments(); len(lines) > 0 {
		w.ScanCode(spanOfLines(lines))
		if w.OpenFence == 0 && isLeftOpen(w.Text, block, spanOfLines(lines)) {
			w.OpenFence = 1 + bytes.Count(w.Text[:block.Pos()], []byte("\n"))
		}
	}
}

func (w *walker) inlines(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch inline := node.(type) {
		case *ast.Text:
			var run scan.Span
			run, node = textRun(inline)
			w.tags.ScanText(w.Scanner, run, scan.Style{Entities: true})
			w.undefinedLabels(run)
		case *ast.CodeSpan:
			if parts := inline.Value.Indices(); len(parts) > 0 && !inline.Value.IsOwned() && !w.tags.InLink {
				w.ScanCode(scan.Between(parts[0].Start, parts[len(parts)-1].Stop))
			}
		case *ast.AutoLink:
			if !inline.Destination.IsOwned() { // An email address is.
				w.link(inline.Destination, scan.InBody, "")
			}
		case *ast.Link:
			w.inlineLink(inline, inline.Destination, inline.Reference)
			outer := w.tags
			w.tags.InLink = true
			w.inlines(inline)
			w.tags = outer
		case *ast.Image:
			w.inlineLink(inline, inline.Destination, inline.Reference)
		case *ast.RawHTML:
			var lines []text.Segment
			for _, part := range inline.Value.Indices() {
				lines = append(lines, text.NewSegment(part.Start, part.Stop))
			}
			first := len(w.Hits)
			w.htmlLines(lines)
			if w.Describe && w.tags.InLink && len(lines) > 0 {
				w.SetLabel(first, html.LabelAfter(w.Text, lines[len(lines)-1].Stop))
			}
			w.tags.InScript = false // In a sentence, GitHub shows <script> as it is.
		}
	}
}

// textRun joins the adjacent nodes that the parser cut one stretch of text into.
func textRun(first *ast.Text) (run scan.Span, last ast.Node) {
	run = spanOf(first.Value.Index())
	last = first
	for {
		next, ok := last.NextSibling().(*ast.Text)
		if !ok || next.Value.Index().Start != run.End {
			return run, last
		}
		run.End = next.Value.Index().Stop
		last = next
	}
}

// inlineLink reports a link where its address is: here, or at its definition.
func (w *walker) inlineLink(node ast.Node, destination text.SingleLineValue, reference *ast.ReferenceLink) {
	switch {
	case reference == nil && destination.IsEmpty():
		w.emptyAddress(node)
	case reference == nil:
		w.link(destination, scan.InBody, w.labelOf(node))
	case w.used[destination.Index()] == "":
		w.used[destination.Index()] = w.labelOf(node)
	}
}

func (w *walker) link(destination text.SingleLineValue, place scan.Place, label string) {
	first := len(w.Hits)
	// The value shares the source's memory, which the next file will reuse.
	w.AddDestination(spanOf(destination.Index()), strings.Clone(destination.Value(w.Text)), place)
	w.SetLabel(first, label)
}

// htmlLines scans lines of HTML, without the quote or list markers between them.
func (w *walker) htmlLines(lines []text.Segment) {
	var markup []scan.Span
	hasTag := false
	for _, line := range lines {
		if line.Stop > w.Floor {
			markup = append(markup, scan.Between(line.Start, line.Stop))
			hasTag = hasTag || bytes.IndexByte(w.Text[line.Start:line.Stop], '<') >= 0
		}
	}
	if hasTag {
		first := len(w.Hits)
		w.ScanDecoded(markup, nil, w.tags.Scan)
		for i := range w.Hits[first:] {
			w.Hits[first+i].InHTML = true
		}
	}
}

func spanOf(index text.Index) scan.Span { return scan.Between(index.Start, index.Stop) }

func spanOfLines(lines []text.Segment) scan.Span {
	return scan.Between(lines[0].Start, lines[len(lines)-1].Stop)
}
