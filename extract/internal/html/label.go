package html

import (
	"cmp"
	"html"
	"strings"

	"github.com/linkvet/linkvet/extract/internal/scan"
)

// maxLabelMarkup is how far a link's label is looked for. An icon's drawing may come first.
const maxLabelMarkup = 4 << 10

// wordBreaks are the elements besides headings that part the words around them.
var wordBreaks = scan.Words("br hr p div li")

// LabelAfter returns the text of the <a> element whose start tag ends at offset.
// Where it has none, that is what its image shows.
func LabelAfter(text scan.Text, offset int) string {
	var label strings.Builder
	alt := ""
	for z := (tokenizer{text: text.After(offset, maxLabelMarkup)}); z.next(); {
		isTag := z.kind == startTagToken || z.kind == endTagToken
		endsLabel := isTag && z.tag.is("a")
		isCutTag := z.kind == textToken && z.startsMarkup(z.at.Start)
		if endsLabel || isCutTag {
			break
		}
		switch {
		case z.kind == textToken:
			label.Write(z.text.Slice(z.at))
		case isTag && z.tag.is("img"):
			alt = cmp.Or(alt, string(z.tag.raw("alt")))
		case isTag && (z.tag.isHeading() || wordBreaks[string(z.tag.name)]):
			label.WriteByte(' ')
		}
	}
	return html.UnescapeString(cmp.Or(strings.TrimSpace(label.String()), alt))
}

// label returns what a reader is shown for the links in the start tag that was just read.
func (z *tokenizer) label() string {
	label := ""
	if z.tag.is("a") && !z.tag.selfClosing {
		label = LabelAfter(z.text, z.at.End)
	}
	return cmp.Or(label, html.UnescapeString(cmp.Or(string(z.tag.raw("alt")), string(z.tag.raw("aria-label")))))
}
