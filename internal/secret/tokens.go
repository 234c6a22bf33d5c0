package secret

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
	tokenInitials = ascii.SetOf("gnpxhrsAydSe")
	tokenPrefix   = lazyregexp.New(`^(?:` + tokenPrefixes + `)`)
	// issuedToken also matches a JSON Web Token.
	issuedToken = lazyregexp.New(`^(?:(?:` + tokenPrefixes +
		`)(?:[\w-]{16,}(?:\.[\w-]{16,})*)|eyJ[\w-]{8,}\.eyJ[\w-]+\.[\w-]*)`)
)

// maskTokens hides the tokens that are known by their shape alone, wherever they stand.
func maskTokens(text string) string {
	const shortestToken = 18
	e := editor{text: text}
	for at := 0; at+shortestToken <= len(text); at++ {
		if !tokenInitials.Has(text[at]) || !startsWord(text, at) ||
			!isOneWord(text[at+len("ya29."):at+shortestToken]) {
			continue
		}
		// A slug such as sk-learn-in-ten-minutes has a prefix too.
		if token := issuedToken().FindString(text[at:]); address.LooksGenerated(token) || hasCapitalsInALongWord(token) {
			e.hide(at, at+len(token))
			at += len(token)
		}
	}
	return e.result()
}

// startsWord allows that an escape such as %3D or \n has ended the word before.
func startsWord(text string, at int) bool {
	return at == 0 || !ascii.IsAlphanumeric(text[at-1]) || at >= len("%3D") && text[at-len("%3D")] == '%' ||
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

// maskActions hides the keys of the addresses that act for whoever opens them.
func maskActions(text string) string {
	e := editor{text: text}
	for at := 0; ; {
		found := strings.Index(text[at:], "://")
		if found < 0 {
			return e.result()
		}
		at += found
		url := strings.TrimRight(untilAny(text[at:], addressEnds+")]"), punctuation)
		if keys := address.ActionOf(url, false).Keys; len(keys) > 0 {
			hideParts(&e, at, url, keys)
		}
		at += max(len(url), len("://"))
	}
}

// hideParts hides those segments and values of an address, which starts at offset, that are among the keys.
func hideParts(e *editor, offset int, url string, keys []string) {
	for start := 1; start < len(url); start++ {
		if url[start-1] != '/' && url[start-1] != '=' {
			continue
		}
		for _, key := range keys {
			if rest, ok := strings.CutPrefix(url[start:], key); ok && untilAny(rest, "/?&#") == "" {
				e.hide(offset+start, offset+start+len(key))
				start += len(key)
				break
			}
		}
	}
}
