package sanitize

import (
	"strings"

	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/ascii"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// tokenPrefixes are how issuers mark their tokens, so that a leak can be recognised: GitHub, GitLab,
// npm, PyPI, Slack, Hugging Face, Stripe, OpenAI, Google, AWS, DigitalOcean, Shopify and SendGrid.
const tokenPrefixes = `gh[pousr]_|github_pat_|gl(?:pat|dt|ptt|cbt|rt)-|` +
	`npm_|pypi-|xox[a-z]-|hf_|[rs]k_(?:live|test)_|sk-|` +
	`AIza|ya29\.|A[KS]IA|do[opr]_v1_|shp[a-z]{2}_|SG\.`

var (
	// tokenInitials spare most words the patterns. A JSON Web Token starts with "eyJ".
	tokenInitials = ascii.SetOf("gnpxhrsAydSe")
	tokenPrefix   = lazyregexp.New(`^(?:` + tokenPrefixes + `)`)
	// issuedToken also matches a JSON Web Token.
	issuedToken = lazyregexp.New(`^(?:(?:` + tokenPrefixes +
		`)(?:[\w-]{16,}(?:\.[\w-]{16,})*)|eyJ[\w-]{8,}(?:\.eyJ[\w-]+\.[\w-]*)?)`)
)

// findTokens finds the tokens that are known by their shape alone, wherever they stand.
func findTokens(text string) (found []span) {
	const shortestToken = 18
	for at := 0; at+shortestToken <= len(text); at++ {
		if !tokenInitials.Has(text[at]) || !startsWord(text, at) ||
			!isOneWord(text[at+len("ya29."):at+shortestToken]) {
			continue
		}
		// A slug such as sk-learn-in-ten-minutes has a prefix too, and other JSON is written in base64.
		token := issuedToken().FindString(text[at:])
		isOtherJSON := strings.HasPrefix(token, "eyJ") && !strings.Contains(token, ".")
		if !isOtherJSON && (address.LooksGenerated(token) || hasCapitalsInALongWord(token)) {
			found = append(found, span{at, at + len(token)})
		}
		at += len(token)
	}
	return found
}

// startsWord allows that an escape such as %20 or \n has ended the word before.
func startsWord(text string, at int) bool {
	return at == 0 || !ascii.IsAlphanumeric(text[at-1]) || at >= len("%20") && text[at-len("%20")] == '%' ||
		at >= len(`\n`) && text[at-len(`\n`)] == '\\'
}

func isOneWord(text string) bool {
	return ascii.Every(text, func(c byte) bool { return ascii.IsWord(c) || c == '-' })
}

var longWord = lazyregexp.New(`[A-Za-z\d]{16,}`)

// hasCapitalsInALongWord is for a token that happens to have no digits.
func hasCapitalsInALongWord(token string) bool {
	word := longWord().FindString(token)
	return word != strings.ToLower(word)
}
