package check

import (
	"regexp"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

// The verdicts that rules give. Each is shared by all its occurrences.
var (
	ignoredLine      = new(verdict.For(verdict.Excluded, "a linkvet-ignore comment covers it"))
	excludedKind     = new(verdict.For(verdict.Excluded, "its kind was not asked for"))
	excludedURL      = new(verdict.For(verdict.Excluded, "it matches an exclusion pattern"))
	inCode           = new(verdict.For(verdict.InCode, "it is in code; --include-code checks it"))
	inComment        = new(verdict.For(verdict.InComment, "it is in a comment; --include-code checks it"))
	unusedDefinition = new(verdict.For(verdict.UnusedDefinition, "nothing uses this definition"))
	template         = new(verdict.For(verdict.Placeholder, "it is a template, not an address"))
	reservedName     = new(verdict.For(verdict.Placeholder, "the host name is reserved for examples"))
	offline          = new(verdict.For(verdict.Offline, "remote links are not checked offline"))
	noRepository     = new(verdict.For(verdict.NoRepository, "no repository was given to look it up in"))
)

// ruleFor returns the verdict on a link that is not to be checked, or nil.
func (o *Options) ruleFor(link extract.Link) *verdict.Verdict {
	isLocal := link.Kind == extract.KindLocal
	switch {
	case link.Place == extract.InIgnoredLines:
		return ignoredLine
	case len(o.Kinds) > 0 && !slices.Contains(o.Kinds, link.Kind):
		return excludedKind
	case slices.ContainsFunc(o.Exclude, func(pattern *regexp.Regexp) bool { return matches(pattern, link) }):
		return excludedURL
	case link.Place == extract.InCode && !o.IncludeCode:
		return inCode
	case link.Place == extract.InComment && !o.IncludeCode:
		return inComment
	case link.Place == extract.InUnusedDefinition:
		return unusedDefinition
	case isTemplate(link.URL) || isLocal && generatorSyntax.MatchString(link.URL):
		return template
	case !isLocal && isReserved(hostnameOf(link.URL)):
		return reservedName
	case !isLocal && o.Offline:
		return offline
	case link.URL == "":
		return noRepository
	}
	return nil
}

func matches(pattern *regexp.Regexp, link extract.Link) bool {
	if link.URL == "" {
		return pattern.MatchString(link.Text)
	}
	return pattern.MatchString(link.URL)
}

var (
	// templateHole matches ${x}, {{x}}, {x}, <x>, $(x), $NAME, format verbs and a wildcard host.
	templateHole = regexp.MustCompile(`\$[{(]|\{[{%]|\{[\w.:-]*\}|<[A-Za-z][\w -]*>|<[%?]|[/=.]\$[A-Z_]{2,}|[/=:]%[sv]|[/=:]%d(?:[^0-9A-Fa-f]|$)|://[^/]*[*$]`)
	// generatorSyntax matches what a site generator or a doc tool would replace, such as @ref and {filename}.
	generatorSyntax = regexp.MustCompile("^[@{$`|]|^%[A-Z_]{3,}%|^[^#?]*(?:::|\\*)")
)

func isTemplate(address string) bool {
	return strings.ContainsAny(address, "${<%*") && templateHole.MatchString(address)
}

// isReserved follows RFC 2606.
func isReserved(hostname string) bool {
	hostname = "." + strings.TrimSuffix(hostname, ".")
	return slices.ContainsFunc([]string{".example.com", ".example.org", ".example.net", ".example", ".test", ".invalid"}, func(name string) bool {
		return strings.HasSuffix(hostname, name)
	})
}

// hostnameOf is much faster than net/url, and copes with a malformed address.
func hostnameOf(address string) string {
	_, host, _ := strings.Cut(address, "://")
	if end := strings.IndexAny(host, "/?#"); end >= 0 {
		host = host[:end]
	}
	host = host[strings.LastIndexByte(host, '@')+1:]
	if colon := strings.LastIndexByte(host, ':'); colon > strings.LastIndexByte(host, ']') {
		host = host[:colon]
	}
	return strings.ToLower(host)
}
