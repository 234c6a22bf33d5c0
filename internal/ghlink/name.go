package ghlink

import (
	"strings"

	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/ascii"
)

// The lengths that GitHub allows.
const (
	MaxOwnerBytes = 39
	MaxRepoBytes  = 100
	MinSHADigits  = 7
	MaxSHADigits  = 40
)

// IsOwner reports whether name can be that of a user or an organisation.
func IsOwner(name string) bool {
	return name != "" && len(name) <= MaxOwnerBytes &&
		ascii.Every(name, func(c byte) bool { return ascii.IsWord(c) || c == '-' })
}

// IsRepo reports whether name can be the NAME in OWNER/NAME.
func IsRepo(name string) bool {
	return name != "" && name != "." && name != ".." && len(name) <= MaxRepoBytes && ascii.Every(name, IsRepoByte)
}

// IsRepoByte reports whether a repository's name can hold c.
func IsRepoByte(c byte) bool { return ascii.IsWord(c) || c == '-' || c == '.' }

// IsOwnerAndRepo reports whether text has the form OWNER/NAME.
func IsOwnerAndRepo(text string) bool {
	owner, name, _ := strings.Cut(text, "/")
	return IsOwner(owner) && IsRepo(name)
}

// RepoIn returns the repository that a value names, or "". The value is
// OWNER/NAME, an address on GitHub or in its API, or what git clones from.
func RepoIn(value string) string {
	if repo := strings.TrimSuffix(strings.TrimSuffix(value, "/"), ".git"); IsOwnerAndRepo(repo) {
		return repo
	}
	if _, location, hasScheme := strings.Cut(value, "://"); hasScheme && !address.IsHTTP(value) {
		value = location
	}
	if !address.IsHTTP(value) {
		value = "https://" + strings.Replace(value, "github.com:", "github.com/", 1)
	}
	parsed, _ := Parse(value)
	return parsed.Repo
}
