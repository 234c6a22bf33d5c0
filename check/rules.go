package check

import (
	"regexp"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/address"
)

// The verdicts that rules give. Each is shared by all its occurrences.
var (
	ignoredLine      = resultOf(verdict.For(verdict.Excluded, "a linkvet-ignore comment covers it"))
	excludedKind     = resultOf(verdict.For(verdict.Excluded, "its kind was not asked for"))
	excludedURL      = resultOf(verdict.For(verdict.Excluded, "it matches an exclusion pattern"))
	notIncluded      = resultOf(verdict.For(verdict.Excluded, "it matches no --only pattern"))
	inCode           = resultOf(verdict.For(verdict.InCode, "it is in code; --include-code checks it"))
	inComment        = resultOf(verdict.For(verdict.InComment, "it is in a comment; --include-code checks it"))
	unusedDefinition = resultOf(verdict.For(verdict.UnusedDefinition, "nothing uses this definition"))
	inFixture        = resultOf(verdict.For(verdict.Fixture, "it is in a test's file; name that folder to check it"))
	template         = resultOf(verdict.For(verdict.Placeholder, "it is a template, not an address"))
	reservedName     = resultOf(verdict.For(verdict.Placeholder, "the host name is reserved for examples"))
	notFollowed      = resultOf(verdict.For(verdict.ActsOnVisit,
		"the site marks this link of its own nofollow, as it does those that act"))
	offline = resultOf(verdict.For(verdict.Offline, "remote links are not checked offline"))
)

// leftOut returns the verdict on a link that the user does not want checked, or nil.
func (o *Options) leftOut(link extract.Link) *result {
	switch {
	case link.Place == extract.InIgnoredLines:
		return ignoredLine
	case len(o.Kinds) > 0 && !link.Kind.IsAmong(o.Kinds):
		return excludedKind
	case matchesAny(o.Exclude, link):
		return excludedURL
	case len(o.Only) > 0 && !matchesAny(o.Only, link):
		return notIncluded
	case link.Place == extract.InCode && !o.IncludeCode:
		return inCode
	case link.Place == extract.InComment && !o.IncludeCode:
		return inComment
	case link.Place == extract.InUnusedDefinition:
		return unusedDefinition
	}
	return nil
}

// cannotBeAsked returns the verdict on a remote link for which no request is to be made, or nil.
func (o *Options) cannotBeAsked(link extract.Link) *result {
	switch {
	case link.Flaw == extract.MistypedScheme:
		return resultOf(flawVerdicts[link.Flaw])
	case address.IsTemplate(link.URL):
		return template
	case isReserved(address.Hostname(link.URL)):
		return reservedName
	case o.Offline:
		return offline
	case link.Flaw != extract.NoFlaw:
		return resultOf(flawVerdicts[link.Flaw])
	}
	return nil
}

func matchesAny(patterns []*regexp.Regexp, link extract.Link) bool {
	return slices.ContainsFunc(patterns, link.Matches)
}

// isReserved follows RFC 2606.
func isReserved(hostname string) bool {
	hostname = "." + strings.TrimSuffix(hostname, ".")
	return slices.ContainsFunc([]string{".example.com", ".example.org", ".example.net", ".example", ".test", ".invalid"},
		func(name string) bool {
			return strings.HasSuffix(hostname, name)
		})
}

// flawVerdicts are for the links that have no usable address, unless a site supplies one.
var flawVerdicts = map[extract.Flaw]verdict.Verdict{
	extract.UndefinedLabel: verdict.For(verdict.UndefinedLabel, "nothing defines the label, so readers see the brackets"),
	extract.EmptyAddress:   verdict.For(verdict.EmptyAddress, "there is nothing between the parentheses"),
	extract.MistypedScheme: verdict.For(verdict.InvalidURL, "the scheme is nearly https, but no browser knows it"),
	extract.OwnDisk: verdict.For(verdict.MissingPath,
		"it names a file on its author's disk, which readers do not have"),
	extract.Undecodable: verdict.For(verdict.Truncated,
		"the address touches a byte that is not UTF-8, so the file has another encoding, "+
			"such as Windows-1252: save it as UTF-8"),
}
