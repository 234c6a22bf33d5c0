package prose

import (
	"bytes"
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
func applyLabels(s *scan.Scanner, first int, links []labelledLink) {
	if len(links) == 0 {
		return
	}
	hits := s.Hits[first:]
	from := func(offset int) int {
		return sort.Search(len(hits), func(i int) bool { return hits[i].Start >= offset })
	}
	inLabel := map[int]bool{}
	for _, link := range links {
		i := from(link.destination)
		leadsToWeb := i < len(hits) && hits[i].Start == link.destination && isAddress(hits[i])
		if leadsToWeb && s.Describe {
			hits[i].Label = visibleText(s.Slice(link.label))
		}
		for _, found := range hits[from(link.label.Start):from(link.label.End)] {
			// With no real destination, the label is all that the author gave.
			isBlankDestination := s.HasAt(link.destination, ")") || s.HasAt(link.destination, "url)")
			isOnlyTarget := !leadsToWeb && (isAddress(found) || isBlankDestination)
			if !isOnlyTarget && !isImageSource(s.Text, found) {
				inLabel[found.Start] = true
			}
		}
	}
	s.DropHits(first, func(found scan.Hit) bool { return inLabel[found.Start] })
}

func isAddress(found scan.Hit) bool {
	return found.Form == scan.Absolute || found.Form == scan.Schemeless
}

// isImageSource is true of a badge's address, which is within another link's label.
func isImageSource(text scan.Text, found scan.Hit) bool {
	return text.HasBefore(found.Start, "](") || text.HasBefore(found.Start, `src="`) ||
		text.HasBefore(found.Start, "src='")
}

// maxLabelBytes keeps a stray bracket from making a label of all that follows.
const maxLabelBytes = 1 << 10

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
		case c == '\n' && len(open) > 0 && isBlank(text, text.LineAt(i+1)):
			open = open[:0]
		case c == ']' && len(open) > 0:
			label := scan.Between(open[len(open)-1], i)
			open = open[:len(open)-1]
			if label.End-label.Start > maxLabelBytes {
				continue
			}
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

func isBlank(text scan.Text, line scan.Span) bool {
	return ascii.Every(text.Slice(line), ascii.IsSpace)
}

var (
	anchorStart = lazyregexp.New(`<[aA]\s[^<>]*?(?i:href)=["']?(http)[^<>]*>`)
	anchorEnd   = lazyregexp.New(`</[aA]>|<[aA]\s`)
)

// htmlLinks returns the <a> elements that lead to the web, and that close.
func htmlLinks(text scan.Text) (links []labelledLink) {
	if !bytes.Contains(text, []byte("</a>")) && !bytes.Contains(text, []byte("</A>")) {
		return nil
	}
	for _, tag := range anchorStart().FindAllSubmatchIndex(text, -1) {
		if end := anchorEnd().FindIndex(text.After(tag[1], maxLabelBytes)); end != nil && text.HasAt(tag[1]+end[0], "</") {
			links = append(links, labelledLink{scan.Between(tag[1], tag[1]+end[0]), tag[2]})
		}
	}
	return links
}

// barredLink matches Slack's <address|label> and Jira's [label|address].
var barredLink = lazyregexp.New(`<(https?://)[^\s|<>]+\|([^<>\n]*)>|\[([^\[\]|\n]*)\|(https?://)[^\s\[\]]+\]`)

func barredLinks(text scan.Text) (links []labelledLink) {
	for line := range text.LinesWith('|') {
		if !bytes.Contains(text.Slice(line), []byte("://")) {
			continue
		}
		for _, at := range barredLink().FindAllSubmatchIndex(text.Slice(line), -1) {
			label, destination := scan.Between(at[6], at[7]), at[8]
			if isSlacks := at[2] >= 0; isSlacks {
				label = scan.Between(at[4], at[5])
				destination = at[2]
			}
			links = append(links, labelledLink{
				scan.Between(line.Start+label.Start, line.Start+label.End), line.Start + destination,
			})
		}
	}
	return links
}

var labelMarkup = lazyregexp.New("!\\[([^]]*)\\]\\([^)]*\\)|`|\\*\\*|\\\\([[:punct:]])")

// visibleText returns a label without its Markdown and its tags. An image gives what it shows.
func visibleText(label []byte) string {
	return html.LabelAfter(labelMarkup().ReplaceAll(label, []byte("$1$2")), 0)
}
