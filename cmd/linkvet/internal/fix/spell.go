package fix

import (
	"fmt"
	"path"
	"strings"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/document"
)

// A spelling is a way to write a suggestion, and the address that it should read back as.
type spelling struct{ text, url string }

const (
	// neverRaw ends a string, an attribute or a table cell in some format.
	neverRaw = " \"<>\\^`{|}"
	// oftenSyntax is legal in an address, but ends one in many places.
	oftenSyntax = "()[],;*'"
	// codeSyntax would let a server's redirect put a command or a variable into a script.
	codeSyntax = "$&;()"
)

var latexEscapes = strings.NewReplacer("%", `\%`, "#", `\#`)

// spellings lists the ways to write the suggestion, the plainest first.
func spellings(f check.Finding) []spelling {
	format, isLaTeX := document.FormatOf(f.File), strings.EqualFold(path.Ext(f.File), ".tex")
	if format == extract.FormatSource && strings.ContainsAny(f.Suggestion, without(codeSyntax, f.Text)) {
		return nil
	}
	plain := percentEncode(f.Suggestion, neverRaw+without("'", f.Text))
	guarded := percentEncode(plain, oftenSyntax)
	if last := len(guarded) - 1; strings.IndexByte(".:!_~", guarded[last]) >= 0 {
		guarded = guarded[:last] + percentEncode(guarded[last:], ".:!_~")
	}
	urls := []string{plain, guarded}
	if format == extract.FormatRST && strings.HasSuffix(plain, "_") {
		urls = urls[1:] // A final underscore would make it a reference.
	}

	var all []spelling
	for _, url := range urls {
		if f.Kind == extract.KindLocal && strings.ContainsAny(f.Text, "{<") {
			// The link is a generator's tag, in which only the path may change.
			if strings.Count(f.Text, f.URL) == 1 {
				all = append(all, spelling{strings.Replace(f.Text, f.URL, url, 1), url})
			}
			continue
		}
		text := url
		wasEscaped := strings.Contains(f.Text, "&amp;") && !strings.Contains(f.URL, "&amp;")
		if format == extract.FormatHTML || wasEscaped {
			text = strings.ReplaceAll(text, "&", "&amp;")
		}
		if strings.Contains(f.Text, `\/`) {
			text = strings.ReplaceAll(text, "/", `\/`)
		}
		if isLaTeX {
			text = latexEscapes.Replace(text)
		}
		if f.URL == "https://"+f.Text {
			all = append(all, spelling{strings.TrimPrefix(text, "https://"), url})
		}
		all = append(all, spelling{text, url}, spelling{strings.ReplaceAll(text, "&", "&amp;"), url})
	}
	return all
}

// without returns the characters of set that the old text did not already have.
func without(set, old string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(old, r) {
			return -1
		}
		return r
	}, set)
}

func percentEncode(address, set string) string {
	var encoded strings.Builder
	for _, c := range []byte(address) {
		if c < ' ' || c == 0x7f || strings.IndexByte(set, c) >= 0 {
			fmt.Fprintf(&encoded, "%%%02X", c)
		} else {
			encoded.WriteByte(c)
		}
	}
	return encoded.String()
}
