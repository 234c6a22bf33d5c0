package html

import (
	"html"

	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/document"
)

// Outline returns the ids in a page and the names of its <a> elements, as a browser reads them.
func Outline(page []byte) (o document.Outline) {
	openTemplates := 0 // What a <template> holds is no part of the document.
	for z := (tokenizer{text: page}); z.next(); {
		if z.kind == startTagToken && openTemplates == 0 {
			o.IDs = z.tag.appendIDs(o.IDs, z.tag.is("a"))
			if z.tag.is("meta") && o.Redirect == "" {
				if target, isPrompt := z.tag.refresh(); isPrompt {
					o.Redirect = addressAt(page, target)
				}
			}
		}
		if z.kind == startTagToken && z.tag.is("template") {
			openTemplates++
		} else if z.kind == endTagToken && z.tag.is("template") {
			openTemplates = max(0, openTemplates-1)
		}
	}
	return o
}

// RenderedOutline reads the HTML that Markdown became as GitHub does. That gives headings anchors,
// takes the name of any element, and escapes the tags that would swallow what follows them.
func RenderedOutline(page []byte) (o document.Outline) {
	var heading []byte
	inHeading := false
	for z := (tokenizer{text: page, lacksRawText: true}); z.next(); {
		switch {
		case z.kind == textToken && inHeading:
			heading = append(heading, z.text.Slice(z.at)...)
		case z.kind == startTagToken:
			o.IDs = z.tag.appendIDs(o.IDs, true)
			if z.tag.isHeading() {
				heading = heading[:0]
				inHeading = true
			}
		case z.kind == endTagToken && z.tag.isHeading() && inHeading:
			o.Headings = append(o.Headings, document.Heading{Text: html.UnescapeString(string(heading))})
			inHeading = false
		}
	}
	return o
}

func (t *tag) appendIDs(ids []string, nameCounts bool) []string {
	for _, attr := range t.attributes {
		if isName := string(attr.name) == "name"; string(attr.name) == "id" || isName && nameCounts {
			id := scan.DecodeEntities(string(t.text.Slice(attr.value)))
			ids = append(ids, id, address.Unescape(id)) // Browsers try a fragment undecoded too.
		}
	}
	return ids
}
