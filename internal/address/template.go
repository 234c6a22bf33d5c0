package address

import (
	"slices"
	"strings"

	"github.com/linkvet/linkvet/internal/lazyregexp"
)

var (
	// templateHole matches ${x}, {{x}}, {x}, <x>, $(x), $NAME, format verbs and a wildcard host.
	templateHole = lazyregexp.New(`\$[{(]|\{[{%]|\{[\w.:-]*\}|<[A-Za-z][\w -]*>|<[%?]|` +
		`[/=.]\$[A-Z_]{2,}|[/=:]%[sv]|%[sv](?:[^a-z]|$)|%d(?:[^0-9A-Fa-f]|$)|%\(\w+\)[sd]|://[^/]*[*$]`)
	// placeholderName matches the names that stand for a reader's own account or repository on GitHub.
	placeholderName = lazyregexp.New(`(?:github\.com|githubusercontent\.com)/(?:repos/)?(?:` +
		`(?:OWNER|ORG|USER|USER_?NAME|YOUR[\w-]*|:\w+|(?i:your[-_]?(?:github[-_]?)?(?:user(?:[-_]?name)?|org|name|account)))(?:/|$)|` +
		`(?i:(?:owner|org|user|username)/(?:repo|repository|project))(?:[/.#?]|$)|[\w-]+/(?:REPO(?:_NAME)?|YOUR[_-][\w-]+)(?:[/.#?]|$))`)
	environmentVariable = lazyregexp.New(`^%[A-Z_]{3,}%`)
)

// IsTemplate reports whether an address has a hole for a program or a reader to fill.
func IsTemplate(address string) bool {
	hasHole := strings.ContainsAny(address, "${<%*") && templateHole().MatchString(address)
	namesPlaceholder := mayNamePlaceholder(address) && placeholderName().MatchString(address)
	return hasHole || namesPlaceholder
}

// mayNamePlaceholder spares nearly every address the pattern, which is slow.
func mayNamePlaceholder(address string) bool {
	_, location, isOnGitHub := strings.Cut(address, "github")
	_, path, _ := strings.Cut(location, "/")
	path = strings.ToLower(path[:min(len(path), 50)])
	return isOnGitHub && slices.ContainsFunc([]string{"owner", "org", "user", "your", "repo", ":"},
		func(word string) bool { return strings.Contains(path, word) })
}

// IsGeneratorSyntax reports whether a site generator or a doc tool would replace
// a local link, as they do a template, @ref, {filename} and crate::Item.
func IsGeneratorSyntax(link string) bool {
	written, _ := CutPath(link)
	hasSigil := written != "" && strings.ContainsAny(written[:1], "@{$`|")
	isVariable := strings.HasPrefix(written, "%") && environmentVariable().MatchString(written)
	return IsTemplate(link) || hasSigil || isVariable || strings.Contains(written, "::") || strings.Contains(written, "*")
}
