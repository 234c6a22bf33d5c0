package document

import (
	"bytes"

	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// FrontMatter is the settings at the top of a page.
type FrontMatter struct {
	// Ending is that of a file in the settings' language, such as ".yaml". It is empty if there are none.
	Ending   string
	Settings []byte
	// End is the offset at which the page's text begins.
	End int
}

// startsAsYAML tells settings from a document that begins with a rule.
var startsAsYAML = lazyregexp.New(`\A\s*(?:\z|#|[^\n:]+:)`)

// FrontMatterOf finds YAML between lines of "---", or TOML between lines of "+++".
func FrontMatterOf(source []byte) FrontMatter {
	first, rest, _ := bytes.Cut(source, []byte("\n"))
	mark := string(bytes.TrimRight(first, " \t\r"))
	ending := map[string]string{"---": ".yaml", "+++": ".toml"}[mark]
	if ending == "" {
		return FrontMatter{}
	}
	length := 0
	for line := range bytes.Lines(rest) {
		closer := string(bytes.TrimRight(line, " \t\r\n"))
		endsYAML := ending == ".yaml" && closer == "..."
		if closer == mark || endsYAML {
			if ending == ".yaml" && !startsAsYAML().Match(rest[:length]) {
				break
			}
			return FrontMatter{ending, rest[:length], len(source) - len(rest) + length + len(line)}
		}
		length += len(line)
	}
	return FrontMatter{}
}
