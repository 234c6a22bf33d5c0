package scan

import (
	"net/url"
	"strings"

	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// A Hit is a link as a scanner sees it, before it has a line and a kind.
type Hit struct {
	Span
	// Target is the decoded address, or a reference's number or SHA.
	Target string
	// Repo is the repository that a reference names, if it does.
	Repo string
	// Label is the text that a reader sees for the link. Formats fill it if [Scanner.Describe] is set.
	Label string

	Form      Form
	Place     Place
	Truncated bool
	// Garbled means that the address holds, or ends at, a byte that could not be decoded.
	Garbled bool
	// Fenced marks a full address in the code of plain text, which is checked all the same.
	Fenced   bool
	NoFollow bool
	// AnchorEnd is the punctuation that was left off the anchor of a bare address, or 0.
	AnchorEnd byte
	// InHTML marks a link in the raw HTML of a Markdown document.
	InHTML bool
}

// IsBareReference reports whether the hit is a number or a SHA that does not name its repository.
func (h *Hit) IsBareReference() bool {
	return (h.Form == IssueRef || h.Form == CommitRef) && h.Repo == ""
}

// IsAddress reports whether the hit is an address on the web, with or without its scheme.
func (h *Hit) IsAddress() bool { return h.Form == Absolute || h.Form == Schemeless }

func (h *Hit) isLocal() bool {
	return h.Form == Relative || h.Form == OwnDisk || h.Form == UndefinedLabel || h.Form == EmptyAddress
}

// Form is how a link is written.
type Form uint8

// The forms of a link.
const (
	Absolute Form = iota
	Relative
	Schemeless // www.example.org, whose Target has gained a scheme
	IssueRef
	CommitRef
	UndefinedLabel // Markdown's [text][label] with no definition, which has no Target
	EmptyAddress   // Markdown's [text](), likewise
	MistypedScheme // htps://example.org
	OwnDisk        // file:///home/a.md or C:/Users/a.md
)

// Place says where in its document a link stands.
type Place uint8

// The places that a format can tell apart.
const (
	InBody Place = iota
	InCode
	InComment
	InUnusedDefinition
)

var strayPercent = lazyregexp.New(`%([[:xdigit:]]?(?:[^[:xdigit:]%]|$))`)

// Resolve makes a relative link relative to base.
func (h *Hit) Resolve(base *url.URL) {
	if h.Form != Relative || strings.ContainsAny(h.Target, "{<") { // Escaping would disguise a template.
		return
	}
	if !base.IsAbs() && !strings.HasPrefix(base.Path, "/") {
		if !strings.HasPrefix(h.Target, "/") {
			h.Target = base.Path[:strings.LastIndexByte(base.Path, '/')+1] + h.Target
		}
		return
	}
	if resolved, err := base.Parse(strayPercent().ReplaceAllString(h.Target, "%25$1")); err == nil {
		h.Target = resolved.String()
		if address.IsHTTP(h.Target) {
			h.Form = Absolute
		}
	}
}
