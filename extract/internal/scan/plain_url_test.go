package scan

import (
	"math/rand/v2"
	"testing"
)

func TestShortcutEndsAnAddressWhereXurlsDoes(t *testing.T) {
	const alphabet = "aaaZ09//-._~%?=&#:+,;!(*'"
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // It is seeded on purpose.
	plain := 0
	for range 30_000 {
		token := Text([]string{"https://", "http://"}[random.IntN(2)])
		for range random.IntN(14) {
			token = append(token, alphabet[random.IntN(len(alphabet))])
		}
		if !isPlainURL(token[:token.SkipBack(len(token), 0, isClosingPunctuation)]) {
			continue
		}
		plain++
		if got, want := urlSize(token), len(urlPattern().Find(token)); got != want {
			t.Fatalf("the shortcut takes %q, and xurls %q, of %q", token[:got], token[:want], token)
		}
	}
	if plain < 1000 {
		t.Errorf("only %d addresses were plain", plain)
	}
}
