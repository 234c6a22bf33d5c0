package prose

import (
	"bytes"
	"slices"
	"sort"

	"github.com/linkvet/linkvet/extract/internal/html"
	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/ascii"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// A labelledLink is a destination with the text that is shown for it.
type labelledLink struct {
	label       scan.Span
	destination int // where it starts
}

// applyLabels drops the hits in the links' labels, which only repeat or describe
// the destination, and gives each destination its label.
func applyLabels(s *scan.Scanner) {
	hits := s.Hits
	from := func(offset int) int {
		return sort.Search(len(hits), func(i int) bool { return hits[i].Start >= offset })
	}
	inLabel := map[int]bool{}
	for _, link := range labelledLinks(s.Text) {
		i := from(link.destination)
		leadsToWeb := i < len(hits) && hits[i].Start == link.destination && hits[i].IsAddress()
		if leadsToWeb && s.Describe {
			hits[i].Label = visibleText(s.Slice(link.label))
		}
		for _, found := range hits[from(link.label.Start):from(link.label.End)] {
			// With no real destination, the label is all that the author gave.
			isBlankDestination := s.HasAt(link.destination, ")") || s.HasAt(link.destination, "url)")
			isOnlyTarget := !leadsToWeb && (found.IsAddress() || isBlankDestination)
			if !isOnlyTarget && !isImageSource(s.Text, found) {
				inLabel[found.Start] = true
			}
		}
	}
	s.DropHits(func(found scan.Hit) bool { return inLabel[found.Start] })
}

// isImageSource is true of a badge's address, which is within another link's label.
func isImageSource(text scan.Text, found scan.Hit) bool {
	return text.HasBefore(found.Start, "](") || text.HasBefore(found.Start, `src="`) ||
		text.HasBefore(found.Start, "src='")
}

// markdownLinks returns the links in a text. A label may span lines, but not paragraphs.
func markdownLinks(text scan.Text) (links []labelledLink) {
	if !bytes.Contains(text, []byte("](")) && !bytes.Contains(text, []byte("]: http")) {
		return nil
	}
	var open []int
	for i := 0; i < len(text); i++ {
		if len(open) == 0 {
			i = text.Find(i, '[')
		}
		switch c := text.ByteAt(i); {
		case c == '[':
			open = append(open, i+1)
		case c == '\n' && ascii.Every(text.Slice(text.LineAt(i+1)), ascii.IsSpace):
			open = open[:0]
		case c == ']':
			label := scan.Between(open[len(open)-1], i)
			open = open[:len(open)-1]
			if text.HasAt(i, "](") {
				links = append(links, labelledLink{
					label, text.Skip(i+len("]("), len(text), func(c byte) bool { return c == '<' || c == ' ' }),
				})
			} else if text.HasAt(i, "]: http") {
				links = append(links, labelledLink{label, i + len("]: ")})
			}
		}
	}
	return links
}

// linkForms are the other ways to label an address. The pattern is tried only on a text that has the mark.
var linkForms = []struct {
	mark    string
	pattern lazyregexp.Regexp
}{
	{"</a>", anchorElement},
	{"</A>", anchorElement},
	{"<http", lazyregexp.New(`<(?P<address>https?://)[^\s|<>]+\|(?P<label>[^<>\n]*)>`)},       // Slack
	{"|http", lazyregexp.New(`\[(?P<label>[^\[\]|\n]*)\|(?P<address>https?://)[^\s\[\]]+\]`)}, // Jira
}

// anchorElement matches an <a> that leads to the web, and that closes before the next opens.
var anchorElement = lazyregexp.New(
	`<(?i)a\s[^<>]*?href=["']?(?P<address>http)[^<>]*>(?P<label>(?:[^<]|<+[^<a]|<+a\S)*?<*)</a>`)

func labelledLinks(text scan.Text) []labelledLink {
	links := markdownLinks(text)
	for _, form := range linkForms {
		if !bytes.Contains(text, []byte(form.mark)) {
			continue
		}
		label, address := 2*form.pattern().SubexpIndex("label"), 2*form.pattern().SubexpIndex("address")
		for _, at := range form.pattern().FindAllSubmatchIndex(text, -1) {
			links = append(links, labelledLink{scan.Between(at[label], at[label+1]), at[address]})
		}
	}
	// A stray bracket must not make a label of all that follows.
	const maxLabelBytes = 1 << 10
	return slices.DeleteFunc(links, func(link labelledLink) bool { return link.label.End-link.label.Start > maxLabelBytes })
}

var labelMarkup = lazyregexp.New("!\\[([^]]*)\\]\\([^)]*\\)|`|\\*\\*|\\\\([[:punct:]])")

// visibleText returns a label without its Markdown and its tags. An image gives what it shows.
func visibleText(label []byte) string {
	return html.LabelAfter(labelMarkup().ReplaceAll(label, []byte("$1$2")), 0)
}
