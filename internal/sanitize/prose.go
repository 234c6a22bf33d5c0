package sanitize

import (
	"slices"
	"strings"

	"github.com/linkvet/linkvet/internal/lazyregexp"
)

var (
	nameParts = strings.Fields("token secret pass pwd key credential auth cookie session")
	// assignment matches what leads to the x in api_key = x, "password": "x", --token x and "the password is x".
	assignment = lazyregexp.New(
		`(?i)(?:^|[^\w.-])(--?)?([\w.-]*(?:` + strings.Join(nameParts, "|") + `)[\w.-]*)[*"'` +
			"`" + `\]]*` +
			`([ \t]*(?::=|=>|[:=])[* \t]*|[ \t]+(?:is[ \t]+)?)(?:(?:bearer|basic|token)[ \t]+)?` + "`?")
	assignedValue = lazyregexp.New(`^(?:"[^"\n]+"|'[^'\n]+'|[^\s"'` + "`]+)")
	// login matches the password that curl and its like are given, and a header's credentials.
	login = lazyregexp.New(`(?:^|\s)(?:-[uUa]|--user|--proxy-user|` +
		`--auth)[ =]?["']?[^\s:"']*:([^\s"']+)|\bBearer ([\w.~+/=-]*\d[\w.~+/=-]*)`)
	// standIn matches what only refers to a secret, such as $TOKEN and <password>, and the rest of Token::Name.
	standIn = lazyregexp.New(`^["']?(?:[$<{%:]|\*\*\*|https?://)`)
)

// MaskProse is [Mask] for a stretch of someone's file, where a secret can also
// stand beside an address: under a name that says what it is, or as a generated word.
func MaskProse(text string) string {
	text = Mask(text)
	text = hide(text, findAssignments(text))
	text = hide(text, findLogins(text))
	return hide(text, findGeneratedWords(text))
}

// hasAny spares most texts a pattern, which takes a hundred times as long.
func hasAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func findAssignments(text string) (found []span) {
	if !hasAny(strings.ToLower(text), nameParts...) {
		return nil
	}
	// inAddress is true of the word that reaches to scanned. Within an address, Mask has had its say.
	scanned := 0
	inAddress := false
	for at := 0; at < len(text); {
		match := assignment().FindStringSubmatchIndex(text[at:])
		if match == nil {
			break
		}
		group := func(n int) string { return text[at+max(match[2*n], 0) : at+max(match[2*n+1], 0)] }
		name := group(2)
		start := at + match[1]
		isAssigned := group(1) != "" || strings.ContainsAny(group(3), ":=")
		isMasked := strings.Contains(group(3), Placeholder) // The pattern takes its stars for emphasis.
		at += match[5]

		wordStart := scanned + strings.LastIndexAny(text[scanned:at], addressEnds) + 1
		continuesAddress := inAddress && wordStart == scanned
		inAddress = continuesAddress || strings.Contains(text[wordStart:at], "://")
		scanned = at
		if !IsName(name) || isMasked || inAddress || standIn().MatchString(text[start:]) {
			continue
		}
		secret := strings.TrimRight(assignedValue().FindString(text[start:]), ".,;)")
		if !isAssigned && !isUnlikeAWord(secret) {
			continue
		}
		if quoted := strings.Trim(secret, `"'`); quoted != secret {
			found = append(found, span{start + 1, start + 1 + len(quoted)})
		} else {
			found = append(found, span{start, start + len(secret)})
		}
		at = start + len(secret)
	}
	return found
}

// isUnlikeAWord tells "the password is hunter2" from "the password is wrong".
func isUnlikeAWord(text string) bool {
	const shortestSecret = 6
	return len(text) >= shortestSecret && strings.ContainsAny(text, `0123456789"'`)
}

func findLogins(text string) (found []span) {
	if !hasAny(text, "-u", "-U", "-a", "Bearer ") {
		return nil
	}
	for _, match := range login().FindAllStringSubmatchIndex(text, -1) {
		if start, end := max(match[2], match[4]), max(match[3], match[5]); !standIn().MatchString(text[start:end]) &&
			text[start] != '/' {
			found = append(found, span{start, end})
		}
	}
	return found
}

// findGeneratedWords leaves addresses and paths, whose ids are no secrets, and commits, which have no capitals.
func findGeneratedWords(text string) (found []span) {
	for start, word := range fields(text, " \t\r\n\f\"'<>()[]{},;`") {
		word = strings.TrimRight(word, punctuation)
		if !strings.ContainsAny(word, "/.") && strings.ContainsAny(word, "0123456789") &&
			strings.ToLower(word) != word && isKey(word) {
			found = append(found, span{start, start + len(word)})
		}
	}
	return found
}
