package extract

import (
	"io"
	"iter"
	"maps"
	"strings"

	"github.com/linkvet/linkvet/extract/internal/html"
	"github.com/linkvet/linkvet/extract/internal/markdown"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/textio"
)

// Anchors are the fragments that a document can be linked at.
type Anchors struct {
	names map[string]bool
	// onGitHub documents follow GitHub's rules rather than a browser's.
	onGitHub bool
	redirect string
}

// ReadAnchors returns the anchors of an HTML page, a Markdown document or a
// notebook: its ids and names, and in Markdown any {#custom-id} and the slugs
// that GitHub gives headings. A notebook's headings also have Jupyter's slugs.
// For other formats, and a malformed notebook, it returns nil,
// which has every anchor.
func ReadAnchors(r io.Reader, format Format) (*Anchors, error) {
	if format != FormatHTML && format != FormatMarkdown && format != FormatMDX && format != FormatNotebook {
		return nil, nil //nolint:nilnil // A nil *Anchors is usable.
	}
	source, err := textio.ReadAll(r)
	if err != nil {
		return nil, err
	}
	if format == FormatNotebook {
		if source, err = document.NotebookText(source); err != nil {
			return nil, nil //nolint:nilnil,nilerr // What cannot be parsed may have any anchor.
		}
	}
	outline := OutlineOf(source, format)
	a := &Anchors{names: map[string]bool{}, onGitHub: format != FormatHTML, redirect: outline.Redirect}
	for _, id := range outline.IDs {
		a.add(id)
	}
	repeats := document.Repeats{}
	for _, heading := range outline.Headings {
		a.add(repeats.Unique(document.GitHubSlug(heading.Text), "-"))
		// Renderers differ on the space that an image or a custom id leaves behind.
		title, _ := heading.Title()
		a.add(document.GitHubSlug(title))
		if format == FormatNotebook {
			a.add(strings.ReplaceAll(title, " ", "-")) // Jupyter changes nothing else.
		}
	}
	return a, nil
}

// An Outline is a document's Headings and IDs, from which GitHub and each site generator make anchors by rules of their own.
type Outline = document.Outline

// OutlineOf returns the outline of an HTML page, which has only ids, or of MDX. It reads any other format as Markdown.
func OutlineOf(source []byte, format Format) Outline {
	if format == FormatHTML {
		return html.Outline(textio.HTMLFile(source))
	}
	return markdown.Outline(source, format == FormatMDX)
}

// Has reports whether the decoded fragment leads somewhere in the document.
func (a *Anchors) Has(fragment string) bool {
	return a == nil || a.names[a.key(fragment)]
}

// All yields the anchors in no particular order. Those of Markdown are in lower case.
func (a *Anchors) All() iter.Seq[string] {
	if a == nil {
		a = new(Anchors)
	}
	return maps.Keys(a.names)
}

// Redirect returns where an HTML page sends its reader by a prompt meta refresh, or "".
func (a *Anchors) Redirect() string {
	if a == nil {
		return ""
	}
	return a.redirect
}

func (a *Anchors) add(name string) { a.names[a.key(name)] = true }

// A heading's emoji is dropped from its slug, but not its selectors and joiners, which nobody can see.
var withoutEmojiGlue = strings.NewReplacer("\ufe0f", "", "\u200d", "")

func (a *Anchors) key(name string) string {
	if !a.onGitHub {
		return name
	}
	return strings.TrimPrefix(withoutEmojiGlue.Replace(document.Lower(name)), address.UserContentPrefix)
}
