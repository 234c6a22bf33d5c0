package sanitize

import (
	"strings"

	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// These bound the search for the end of a password that holds a slash.
const (
	maxPasswordBytes = 2048
	maxAtSigns       = 8
)

var (
	// publicHost is a host that nobody would take for part of a password or of a path.
	publicHost = lazyregexp.New(`(?i)^(([\pL\d_-]+\.)+\pL[\pL\d-]+\.?|localhost|\d+(\.\d+){3}|\[[\da-f:.]+\])(:\d+)?$`)
	// shortHost also fits a user name before a password that starts with digits.
	shortHost = lazyregexp.New(`^[\w.-]+(:\d+)?$`)
)

// findCredentials finds what stands between the two slashes and the host.
func findCredentials(text string) (found []span) {
	if !strings.Contains(text, "@") {
		return found
	}
	for at := 1; at < len(text); at++ {
		// JSON may write the slashes as \/\/.
		if before := text[:at]; !strings.HasSuffix(before, "//") && !strings.HasSuffix(before, `\/\/`) {
			continue
		}
		length := credentialsLength(text[at:])
		if length <= 0 {
			continue
		}
		user, password, hasColon := strings.Cut(text[at:at+length], ":")
		// An API key is given as the user name, with an empty password or a fixed one.
		isDummyPassword := password == "" || password == "x-oauth-basic" //nolint:gosec // That is GitHub's fixed one.
		hasDummyPassword := hasColon && isDummyPassword
		if hasDummyPassword || tokenPrefixOf(user) != "" || looksRandom(user) {
			found = append(found, span{at, at + len(user)})
		}
		found = append(found, span{at + length - len(password), at + length})
		at += length
	}
	return found
}

// credentialsLength returns the offset of the @ before the host, or -1. rest follows the two slashes.
func credentialsLength(rest string) int {
	authority := authorityOf(rest)
	at := strings.LastIndexByte(authority, '@')
	host := strings.TrimRight(authority[at+1:], punctuation)
	if !strings.Contains(authority, ":") || authority[0] == '[' || publicHost().MatchString(host) {
		return at
	}

	// The "host" may be the start of a password that holds a /, a ? or a #.
	rest = rest[:min(len(rest), len(authority)+maxPasswordBytes)]
	couldBeHost := shortHost().MatchString(authority[at+1:])
	fallback := at
	next := len(authority) - 1
	for range maxAtSigns {
		found := strings.IndexByte(rest[next+1:], '@')
		if found < 0 {
			break
		}
		next += 1 + found
		skipped := rest[len(authority):next]
		isOtherText := strings.ContainsAny(skipped, addressEnds) || strings.Contains(skipped, "://")
		isPathOrQuery := couldBeHost && strings.ContainsAny(skipped[1:], "/=") // as in http://api:8080/users/me@example.org
		if isOtherText || isPathOrQuery {
			break
		}
		later := strings.TrimRight(authorityOf(rest[next+1:]), punctuation)
		startsSegment := rest[next-1] == '/' // as in /@scope/package
		isScope := couldBeHost && startsSegment
		switch {
		case publicHost().MatchString(later) && !isScope:
			return next
		case fallback == at && !couldBeHost && !startsSegment && shortHost().MatchString(later):
			fallback = next
		}
	}
	return fallback
}

// authorityOf goes past quotes and angle brackets, which a password may hold, only on the way to an @.
func authorityOf(rest string) string {
	authority := untilAny(rest, "/?# \t\r\n")
	host := strings.LastIndexByte(authority, '@') + 1
	if quoted := untilAny(authority, addressEnds); len(quoted) < host &&
		publicHost().MatchString(quoted[strings.LastIndexByte(quoted, '@')+1:]) {
		return quoted
	}
	return authority[:host+len(untilAny(authority[host:], addressEnds))]
}
