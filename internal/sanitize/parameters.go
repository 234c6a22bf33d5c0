package sanitize

import (
	"slices"
	"strings"

	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/ascii"
)

// Names are compared in lower case and by their letters and digits alone, so
// "signature" covers X-Amz-Signature and oauth_signature.
var (
	secretEndings = []string{
		"token", "secret", "password", "passwd", "passphrase", "signature", "credential", "credentials",
		"apikey", "accesskey", "accesskeyid", "authkey", "secretkey", "privatekey", "subscriptionkey", "sessionid",
	}
	secretNames = []string{"sig", "pwd", "jwt", "hmac", "authorization", "phpsessid"}
	// These often hold a plain word, so their value decides.
	ambiguousNames = []string{"key", "code", "auth", "pass", "session", "ticket", "appid", "rlkey"}
)

const maxNameBytes = 64

// findParameters finds the values of secret parameters.
func findParameters(text string) (found []span) {
	for at := 0; ; {
		equals := strings.IndexByte(text[at:], '=')
		if equals < 0 {
			return found
		}
		name := nameAtEnd(text[:at+equals])
		at += equals + len("=")
		isSecret := isSecretName(name)
		if !isSecret && !slices.Contains(ambiguousNames, name) {
			continue
		}
		value := valueAtStart(text[at:], isSecret)
		isPassword := (name == "auth" || name == "pass") && isUnlikeAWord(value) // A person may have chosen it.
		if !isMaskedPosition(value) && (isSecret || isPassword || isKeyValue(value)) {
			found = append(found, span{at, at + len(value)})
			at += len(value)
		}
	}
}

// isMaskedPosition is true of the end of page?token=***:3:14, where a file's name was masked before it got its line.
func isMaskedPosition(value string) bool {
	position, isMasked := strings.CutPrefix(value, Placeholder+":")
	return isMasked && strings.Trim(position, "0123456789:") == ""
}

func isKeyValue(value string) bool {
	return looksRandom(value) && address.HasKeyAlphabet(address.Unescape(value))
}

// IsName reports whether a variable, a field or a flag of this name holds a secret.
func IsName(name string) bool {
	name = strings.ToLower(name)
	for _, ending := range []string{"key", "pass", "pwd", "auth"} {
		if qualifier, ok := strings.CutSuffix(name, ending); ok && qualifier != "" &&
			!ascii.IsAlphanumeric(qualifier[len(qualifier)-1]) {
			return true
		}
	}
	name = strings.Map(keepAlphanumeric, name)
	return isSecretName(name) || name == "pass" || name == "cookie"
}

func isSecretName(name string) bool {
	hasEnding := func(ending string) bool { return strings.HasSuffix(name, ending) }
	// A page token is a place in a list.
	hasSecretEnding := slices.ContainsFunc(secretEndings, hasEnding) && !hasEnding("pagetoken")
	return hasSecretEnding || slices.Contains(secretNames, name)
}

var separators = []string{"?", "&", "#", ";", `\u0026`}

// nameAtEnd returns the name of the parameter that text ends with, or "" if no separator leads to it.
func nameAtEnd(text string) string {
	for start := len(text); start > 0 && len(text)-start <= maxNameBytes; start-- {
		if slices.ContainsFunc(separators, func(s string) bool { return strings.HasSuffix(text[:start], s) }) {
			return strings.Map(keepAlphanumeric, strings.ToLower(address.Unescape(text[start:])))
		}
		if c := text[start-1]; !ascii.IsAlphanumeric(c) && !ascii.IsOneOf(c, `_-.[]%\`) {
			break
		}
	}
	return ""
}

func keepAlphanumeric(r rune) rune {
	if strings.ContainsRune(ascii.Alphanumerics, r) {
		return r
	}
	return -1
}

// valueAtStart returns the value that text begins with. A key has no ? or ; in it, but a password may.
func valueAtStart(text string, isSecret bool) string {
	ends := addressEnds + "&#"
	if !isSecret {
		ends += `?;\`
	}
	return strings.TrimRight(untilAny(text, ends), punctuation)
}
