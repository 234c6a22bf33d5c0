package sanitize

import (
	"strings"

	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/ascii"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// tokenPrefixes are how issuers mark their tokens, so that a leak can be recognised: GitHub, GitLab,
// npm, PyPI, Slack, Hugging Face, Stripe, OpenAI, Google, AWS, DigitalOcean, Shopify and SendGrid.
var tokenPrefixes = strings.Fields(`ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- gldt- glptt- glcbt- glrt- npm_ pypi-
	xoxa- xoxb- xoxc- xoxd- xoxe- xoxo- xoxp- xoxr- xoxs- hf_ rk_live_ rk_test_ sk_live_ sk_test_ sk- AIza ya29. AKIA ASIA
	doo_v1_ dop_v1_ dor_v1_ shpat_ shpca_ shppa_ shpss_ shpua_ SG.`)

const shortestToken = 18

// jwtPrefix is how a JSON Web Token starts, and other JSON in base64 too.
const jwtPrefix = "eyJ"

var (
	// prefixesByInitial spares most words a closer look.
	prefixesByInitial = func() (byInitial [256][]string) {
		for _, prefix := range tokenPrefixes {
			byInitial[prefix[0]] = append(byInitial[prefix[0]], prefix)
		}
		return byInitial
	}()
	tokenBody = lazyregexp.New(`^[\w-]{16,}(?:\.[\w-]{16,})*`)
	jwt       = lazyregexp.New(`^eyJ[\w-]{8,}(?:\.eyJ[\w-]+\.[\w-]*)?`)
)

// tokenPrefixOf returns the issuer's prefix that text starts with, or "".
func tokenPrefixOf(text string) string {
	if text == "" {
		return ""
	}
	for _, prefix := range prefixesByInitial[text[0]] {
		if strings.HasPrefix(text, prefix) {
			return prefix
		}
	}
	return ""
}

// tokenAt returns what has the form of a token at the start of text, or "".
func tokenAt(text string) string {
	if strings.HasPrefix(text, jwtPrefix) {
		return jwt().FindString(text)
	}
	if prefix := tokenPrefixOf(text); prefix != "" {
		if body := tokenBody().FindString(text[len(prefix):]); body != "" {
			return text[:len(prefix)+len(body)]
		}
	}
	return ""
}

// findTokens finds the tokens that are known by their shape alone, wherever they stand.
func findTokens(text string) (found []span) {
	for at := 0; at+shortestToken <= len(text); at++ {
		isInitial := text[at] == jwtPrefix[0] || prefixesByInitial[text[at]] != nil
		if !isInitial || !startsWord(text, at) {
			continue
		}
		token := tokenAt(text[at:])
		if token == "" {
			continue
		}
		isOtherJSON := strings.HasPrefix(token, jwtPrefix) && !strings.Contains(token, ".")
		// A slug such as sk-learn-in-ten-minutes has a prefix too.
		isRandom := address.LooksGenerated(token) || hasCapitalsInALongWord(token)
		if isRandom && !isOtherJSON {
			found = append(found, span{at, at + len(token)})
		}
		at += len(token)
	}
	return found
}

// startsWord allows that an escape such as %20 or \n has ended the word before.
func startsWord(text string, at int) bool {
	followsPercentEscape := at >= len("%20") && text[at-len("%20")] == '%'
	followsBackslashEscape := at >= len(`\n`) && text[at-len(`\n`)] == '\\'
	return at == 0 || !ascii.IsAlphanumeric(text[at-1]) || followsPercentEscape || followsBackslashEscape
}

var longWord = lazyregexp.New(`[A-Za-z\d]{16,}`)

// hasCapitalsInALongWord is for a token that happens to have no digits.
func hasCapitalsInALongWord(token string) bool {
	word := longWord().FindString(token)
	return word != strings.ToLower(word)
}
