package convention

import (
	"strings"

	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// A source is a file whose links vote.
type source struct {
	name string
	// isPage is set if it shows that it is not written for GitHub, as by its front matter.
	isPage bool
	// inVault is set among Obsidian's notes, where even "Note.md" is a name and no path.
	inVault bool
}

// A link is the decoded path of a destination, in the file that has it.
type link struct {
	from source
	path string
}

// A class is the links that one reading is chosen for.
type class uint8

const (
	relative class = iota
	rootedPage
	rootedFile // A site's images are often far from its pages.
)

var classes = []class{relative, rootedPage, rootedFile}

func (l link) class() class {
	switch {
	case !strings.HasPrefix(l.path, "/"):
		return relative
	case document.IsAsset(l.path):
		return rootedFile
	}
	return rootedPage
}

func (l link) namesSource() bool { return document.IsPageSource(l.path) }

// lacksScheme matches a host or a mailbox that was written as if it were a path.
var lacksScheme = lazyregexp.New(`^[^/]*@|^[\w-]+(?:\.[\w-]+)*\.[a-z]{2,3}(?:/|$)|://`)

// isAddress reports whether the link is written as those on sites are, and not as a path to a file.
func (l link) isAddress() bool {
	return !l.namesSource() && (l.class() != relative || !document.IsAsset(l.path) && !lacksScheme().MatchString(l.path))
}

// section is the first folder of a link that starts with "/".
func (l link) section() string {
	first, _, _ := strings.Cut(strings.TrimPrefix(l.path, "/"), "/")
	return first
}
