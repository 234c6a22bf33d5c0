package secret

import (
	"slices"
	"strings"

	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

const value = `("[^"\n]+"|'[^'\n]+'|[^\s"'` + "`" + `]+)`

var (
	nameParts = strings.Fields("token secret pass pwd key credential auth cookie session")
	// assignment matches the likes of api_key = x, "password": "x", --token x and "the password is x".
	assignment = lazyregexp.New(
		`(?i)(?:^|[^\w.-])(--?)?([\w.-]*(?:` + strings.Join(nameParts, "|") + `)[\w.-]*)[*"'` +
			"`" + `\]]*` +
			`([ \t]*(?::=|=>|[:=])[* \t]*|[ \t]+(?:is[ \t]+)?)(?:(?:bearer|basic|token)[ \t]+)?` + "`?" + value)
	// login matches the password that curl and its like are given, and a header's credentials.
	login = lazyregexp.New(`(?:^|\s)(?:-[uUa]|--user|--proxy-user|` +
		`--auth)[ =]?["']?[^\s:"']*:([^\s"']+)|\bBearer ([\w.~+/=-]*\d[\w.~+/=-]*)`)
	// standIn matches what only refers to a secret, such as $TOKEN and <password>, and the rest of Token::Name.
	standIn = lazyregexp.New(`^["']?(?:[$<{%:]|\*\*\*|https?://)`)
)

// MaskProse is [Mask] for a stretch of someone's file, where a secret can also
// stand beside an address: under a name that says what it is, or as a generated word.
func MaskProse(text string) string {
	return maskGeneratedWords(maskLogins(maskAssignments(Mask(text))))
}

// hasAny spares most texts a pattern, which takes a hundred times as long.
func hasAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func maskAssignments(text string) string {
	if !hasAny(strings.ToLower(text), nameParts...) {
		return text
	}
	e := editor{text: text}
	for at := 0; at < len(text); {
		match := assignment().FindStringSubmatchIndex(text[at:])
		if match == nil {
			break
		}
		group := func(n int) string { return text[at+max(match[2*n], 0) : at+max(match[2*n+1], 0)] }
		isFlag, name, separator, secret := group(1) != "", group(2), group(3), strings.TrimRight(group(4), ".,;)")
		isAssigned := isFlag || strings.ContainsAny(separator, ":=")
		// Within an address, Mask has had its say.
		inAddress := strings.Contains(text[strings.LastIndexAny(text[:at+match[4]], addressEnds)+1:at+match[4]], "://")
		if !IsName(name) || inAddress || standIn().MatchString(secret) || !isAssigned && !isUnlikeAWord(secret) {
			at += match[5]
			continue
		}
		start := at + match[8]
		if quoted := strings.Trim(secret, `"'`); quoted != secret {
			e.hide(start+1, start+1+len(quoted))
		} else {
			e.hide(start, start+len(secret))
		}
		at += match[1]
	}
	return e.result()
}

// isUnlikeAWord tells "the password is hunter2" from "the password is wrong".
func isUnlikeAWord(text string) bool {
	const shortestSecret = 6
	return len(text) >= shortestSecret && strings.ContainsAny(text, `0123456789"'`)
}

func maskLogins(text string) string {
	if !hasAny(text, "-u", "-U", "-a", "Bearer ") {
		return text
	}
	e := editor{text: text}
	for _, match := range login().FindAllStringSubmatchIndex(text, -1) {
		if start, end := max(match[2], match[4]), max(match[3], match[5]); !standIn().MatchString(text[start:end]) &&
			text[start] != '/' {
			e.hide(start, end)
		}
	}
	return e.result()
}

// maskGeneratedWords leaves addresses and paths, whose ids are no secrets, and commits, which have no capitals.
func maskGeneratedWords(text string) string {
	const wordEnds = " \t\r\n\f\"'<>()[]{},;`"
	e := editor{text: text}
	for start := 0; start < len(text); start++ {
		word := untilAny(text[start:], wordEnds)
		found := strings.TrimRight(word, punctuation)
		if !strings.ContainsAny(found, "/.") && address.LooksGenerated(found) &&
			strings.ToLower(found) != found && strings.ContainsAny(found, "0123456789") {
			e.hide(start, start+len(found))
		}
		start += len(word)
	}
	return e.result()
}
