package address

import (
	"strings"

	"github.com/linkvet/linkvet/internal/lazyregexp"
)

var (
	// templateHole matches ${x}, {{x}}, {x}, <x>, $(x), $NAME, format verbs and a wildcard host.
	templateHole = lazyregexp.New(`\$[{(]|\{[{%]|\{[\w.:-]*\}|<[A-Za-z][\w -]*>|<[%?]|` +
		`[/=.]\$[A-Z_]{2,}|[/=:]%[sv]|[/=:]%d(?:[^0-9A-Fa-f]|$)|://[^/]*[*$]`)
	environmentVariable = lazyregexp.New(`^%[A-Z_]{3,}%`)
)

// IsTemplate reports whether an address has a hole for a program or a reader to fill.
func IsTemplate(address string) bool {
	return strings.ContainsAny(address, "${<%*") && templateHole().MatchString(address)
}

// IsGeneratorSyntax reports whether a site generator or a doc tool would replace
// a local link, as they do a template, @ref, {filename} and crate::Item.
func IsGeneratorSyntax(link string) bool {
	written, _ := CutPath(link)
	return IsTemplate(link) || written != "" && (strings.ContainsAny(written[:1], "@{$`|") ||
		strings.Contains(written, "::") || strings.Contains(written, "*") ||
		written[0] == '%' && environmentVariable().MatchString(written))
}
