package document

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// An Outline is what a document offers to link to.
type Outline struct {
	Headings []Heading
	// IDs are those that the author chose, in HTML or in an attribute list such as {#id}.
	IDs []string
	// Redirect is where an HTML page sends its reader by a prompt meta refresh.
	Redirect string
}

// A Heading is one heading, in Markdown or in HTML.
type Heading struct {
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

// AddListedIDs adds the ids that the source of a document in Markdown or MDX gives by its dialect's own syntax.
func (o *Outline) AddListedIDs(source []byte, isMDX bool) {
	o.addMatches(listedID(), source)
	for _, heading := range o.Headings {
		if strings.Contains(heading.Text, "[#") {
			o.addMatches(bracketedID(), []byte(heading.Text))
		}
	}
	if bytes.Contains(source, []byte("*/}")) {
		o.addMatches(commentedID(), source)
	}
	if isMDX {
		o.addMatches(componentID(), source)
	}
}

func (o *Outline) addMatches(pattern *regexp.Regexp, source []byte) {
	for _, match := range pattern.FindAllSubmatch(source, -1) {
		o.IDs = append(o.IDs, string(match[1]))
	}
}
