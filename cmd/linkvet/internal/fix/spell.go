package fix

import (
	"fmt"
	"path"
	"strings"

	"github.com/linkvet/linkvet/extract"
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

// spellingsIn lists the ways to write the suggestion in a file, the plainest first.
func (r *repair) spellingsIn(file string, format extract.Format) []spelling {
	isLaTeX := strings.EqualFold(path.Ext(file), ".tex")
	if format == extract.FormatSource && strings.ContainsAny(r.suggestion, without(codeSyntax, r.text)) {
		return nil
	}
	plain := percentEncode(r.suggestion, neverRaw+without("'", r.text))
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
		if r.isLocal && strings.ContainsAny(r.text, "{<") {
			// The link is a generator's tag, in which only the path may change.
			if strings.Count(r.text, r.url) == 1 {
				all = append(all, spelling{strings.Replace(r.text, r.url, url, 1), url})
			}
			continue
		}
		text := url
		wasEscaped := strings.Contains(r.text, "&amp;") && !strings.Contains(r.url, "&amp;")
		if format == extract.FormatHTML || wasEscaped {
			text = strings.ReplaceAll(text, "&", "&amp;")
		}
		if strings.Contains(r.text, `\/`) {
			text = strings.ReplaceAll(text, "/", `\/`)
		}
		if isLaTeX {
			text = latexEscapes.Replace(text)
		}
		if r.url == "https://"+r.text {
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
