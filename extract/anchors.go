package extract

import (
	"bytes"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	nethtml "golang.org/x/net/html"

	"github.com/linkvet/linkvet/extract/internal/ascii"
	"github.com/linkvet/linkvet/extract/internal/html"
	"github.com/linkvet/linkvet/extract/internal/input"
	"github.com/linkvet/linkvet/extract/internal/markdown"
	"github.com/linkvet/linkvet/internal/address"
)

// Anchors are the fragments that a document can be linked at.
type Anchors struct {
	names map[string]bool
	// onGitHub documents follow GitHub's rules rather than a browser's.
	onGitHub bool
}

// ReadAnchors returns the anchors of an HTML or Markdown document: its ids and
// names, and in Markdown the slugs that GitHub gives headings and any
// {#custom-id}. For other formats it returns nil, which has every anchor.
func ReadAnchors(r io.Reader, format Format) (*Anchors, error) {
	if format != FormatHTML && format != FormatMarkdown && format != FormatMDX {
		return nil, nil //nolint:nilnil // A nil *Anchors is usable.
	}
	source, err := input.ReadAll(r)
	if err != nil {
		return nil, err
	}
	a := &Anchors{names: map[string]bool{}, onGitHub: format != FormatHTML}
	if a.onGitHub {
		a.addMatches(customID, source)
		render := markdown.Render
		if format == FormatMDX {
			a.addMatches(componentID, source)
			render = markdown.RenderMDX
		}
		if source, err = render(source); err != nil {
			return nil, err
		}
	}
	a.collect(source)
	return a, nil
}

// Has reports whether the decoded fragment leads somewhere in the document.
func (a *Anchors) Has(fragment string) bool {
	return a == nil || a.names[a.key(fragment)]
}

func (a *Anchors) add(name string) { a.names[a.key(name)] = true }

func (a *Anchors) addMatches(pattern *regexp.Regexp, source []byte) {
	for _, match := range pattern.FindAllSubmatch(source, -1) {
		a.add(string(match[1]))
	}
}

// A heading's emoji is dropped from its slug, but not its selectors and joiners, which nobody can see.
var withoutEmojiGlue = strings.NewReplacer("\ufe0f", "", "\u200d", "")

func (a *Anchors) key(name string) string {
	if !a.onGitHub {
		return name
	}
	return strings.TrimPrefix(withoutEmojiGlue.Replace(strings.ToLower(name)), "user-content-")
}

var (
	// customID matches {#id}, Pandoc's {.class #id}, kramdown's {: #id} and MDX's {/* #id */}.
	customID = regexp.MustCompile(`\\?\{(?::|/\*)?[ \t]*(?:[.-][\w-]*[ \t]+)*#([^\s{}*]+)[^{}\n]*\}`)
	// componentID also finds the ids in JSX that is not well-formed HTML.
	componentID = regexp.MustCompile(`\s(?:id|name)=\{?["']([^"'\n]+)`)
)

func (a *Anchors) collect(page []byte) {
	tokens := nethtml.NewTokenizer(bytes.NewReader(page))
	repeats := map[string]int{}
	var heading *strings.Builder
	for tokens.Next() != nethtml.ErrorToken {
		token := tokens.Token()
		isHeading := len(token.Data) == 2 && token.Data[0] == 'h' && ascii.IsDigit(token.Data[1])
		switch {
		case token.Type == nethtml.TextToken && heading != nil:
			heading.WriteString(token.Data)
		case token.Type == nethtml.StartTagToken && isHeading && a.onGitHub:
			heading = new(strings.Builder)
		case token.Type == nethtml.EndTagToken && isHeading && heading != nil:
			a.addHeading(heading.String(), repeats)
			heading = nil
		}
		// GitHub escapes the tags that would swallow what follows them.
		if a.onGitHub || !html.IsRawText(token.Data) {
			tokens.NextIsNotRawText()
		}
		for _, attr := range token.Attr {
			if attr.Key == "id" || attr.Key == "name" && (token.Data == "a" || a.onGitHub) {
				a.add(attr.Val)
				a.add(address.Unescape(attr.Val)) // Browsers try a fragment undecoded too.
			}
		}
	}
}

func (a *Anchors) addHeading(text string, repeats map[string]int) {
	base := slug(text)
	unique := base
	for repeats[unique] > 0 {
		unique = base + "-" + strconv.Itoa(repeats[base])
		if repeats[unique] > 0 {
			repeats[base]++
		}
	}
	repeats[unique] = 1
	a.add(unique)
	// Renderers differ on the space that an image or a custom id leaves behind.
	a.add(slug(strings.TrimSpace(customID.ReplaceAllString(text, ""))))
}

// slug is GitHub's anchor for a heading: hyphens are neither merged nor trimmed.
func slug(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || unicode.In(r, unicode.L, unicode.M, unicode.Nd, unicode.Nl, unicode.Pc):
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}
