package document

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	renderer "github.com/yuin/goldmark/v2/renderer/html"
	"github.com/yuin/goldmark/v2/util"
	"golang.org/x/net/html"

	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/lazyregexp"
	"github.com/linkvet/linkvet/internal/mdparser"
)

// An Outline is what a document offers to link to.
type Outline struct {
	Headings []Heading
	// IDs are those that the author chose, in HTML or in an attribute list such as {#id}.
	IDs []string
}

// A Heading is one heading, in Markdown or in HTML.
type Heading struct {
	Level int
	// Text is what a reader sees on GitHub: no markup, but any attribute list.
	Text string
}

// Title returns the text without its attribute list, and whether that gives the heading an id.
func (h Heading) Title() (title string, hasID bool) {
	title = strings.TrimSpace(h.Text)
	if strings.HasSuffix(title, "]") {
		hasID = bracketedID().MatchString(title)
		title = strings.TrimSpace(bracketedID().ReplaceAllString(title, ""))
	} else if strings.HasSuffix(title, "}") {
		hasID = listedID().MatchString(title)
		title = strings.TrimSpace(attributeList().ReplaceAllString(title, ""))
	}
	return title, hasID
}

var (
	// listedID matches {#id}, Pandoc's {.class #id}, kramdown's {: #id}, MDX's {/* #id */} and { id="id" }.
	listedID = lazyregexp.New(
		`\{(?::|/\*)?[ \t]*(?:(?:[.-][\w-]*|[\w-]+="[^"\n]*")[ \t]*)*?(?:#|id=["']?)([^\s{}*"'\\]+)[^{}\n]*\}`)
	// commentedID matches the {/*id*/} at the end of a heading that some sites in MDX have instead.
	commentedID = lazyregexp.New(`(?m)^#+ .*\{/\* *([\w-]+) *\*/\}[ \t\r]*$`)
	// bracketedID matches the [#id] at the end of a heading, as Nextra and Fumadocs have it.
	bracketedID = lazyregexp.New(`\[#([^\s\[\]]+)\]\s*$`)
	// attributeList matches such a list at the end of a heading, with or without an id.
	attributeList = lazyregexp.New(`\{(?::|/\*|[ \t]*(?:[#.]|[\w-]+=))[^{}]*\}$`)
	// componentID also finds the ids in JSX that is not well-formed HTML.
	componentID = lazyregexp.New(`\s(?:id|name)=\{?["']([^"'\n]+)`)
)

// The parsers read emphasis too, since a heading's slug is made without its markup.
var parsers = map[Format]func() parser.Parser{
	Markdown: withEmphasis(mdparser.Markdown),
	MDX:      withEmphasis(mdparser.MDX),
}

func withEmphasis(syntax mdparser.Syntax) func() parser.Parser {
	return sync.OnceValue(func() parser.Parser {
		return mdparser.New(syntax,
			parser.WithInlineParsers(util.Prioritized(parser.NewEmphasisParser(), 500)),
			parser.WithExtensions(extension.NewStrikethroughParser()))
	})
}

// OutlineOf returns the outline of a document in Markdown or MDX.
func OutlineOf(source []byte, format Format) (Outline, error) {
	source = WithoutFrontMatter(source)
	var page bytes.Buffer
	err := renderer.New(renderer.WithUnsafe(), renderer.WithExtensions(
		extension.NewTableHTMLRenderer(), extension.NewStrikethroughHTMLRenderer(), extension.NewFootnoteHTMLRenderer(),
	)).Render(&page, source, parsers[format]().Parse(source))
	if err != nil {
		return Outline{}, err
	}
	o := outlineOfRendered(page.Bytes())
	o.addMatches(listedID(), source)
	for _, heading := range o.Headings {
		if strings.Contains(heading.Text, "[#") {
			o.addMatches(bracketedID(), []byte(heading.Text))
		}
	}
	if bytes.Contains(source, []byte("*/}")) {
		o.addMatches(commentedID(), source)
	}
	if format == MDX {
		o.addMatches(componentID(), source)
	}
	return o, nil
}

func (o *Outline) addMatches(pattern *regexp.Regexp, source []byte) {
	for _, match := range pattern.FindAllSubmatch(source, -1) {
		o.IDs = append(o.IDs, string(match[1]))
	}
}

// outlineOfRendered reads the HTML that Markdown became as GitHub does, which differs from how a browser reads a page.
func outlineOfRendered(page []byte) Outline {
	var o Outline
	var heading *strings.Builder
	tokens := html.NewTokenizer(bytes.NewReader(page))
	for tokens.Next() != html.ErrorToken {
		token := tokens.Token()
		isHeading := len(token.Data) == 2 && token.Data[0] == 'h' && '1' <= token.Data[1] && token.Data[1] <= '6'
		switch {
		case token.Type == html.TextToken && heading != nil:
			heading.WriteString(token.Data)
		case token.Type == html.StartTagToken && isHeading:
			heading = new(strings.Builder)
		case token.Type == html.EndTagToken && isHeading && heading != nil:
			o.Headings = append(o.Headings, Heading{Level: int(token.Data[1] - '0'), Text: heading.String()})
			heading = nil
		}
		// GitHub escapes the tags that would swallow what follows them.
		tokens.NextIsNotRawText()
		for _, attr := range token.Attr {
			if attr.Key == "id" || attr.Key == "name" {
				// Browsers try a fragment undecoded too.
				o.IDs = append(o.IDs, attr.Val, address.Unescape(attr.Val))
			}
		}
	}
	return o
}
