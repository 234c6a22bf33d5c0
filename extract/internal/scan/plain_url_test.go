package scan

import (
	"math/rand/v2"
	"testing"
)

func TestPlainURLsAreThoseThatXurlsTakesWhole(t *testing.T) {
	const alphabet = "aZ09-._~/%?=&#:+,;!(*'"
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // It is seeded on purpose.
	plain := 0
	for range 20_000 {
		token := []byte("https://")
		for range random.IntN(8) {
			token = append(token, alphabet[random.IntN(len(alphabet))])
		}
		if !isPlainURL(token) {
			continue
		}
		plain++
		if got := urlPattern().Find(token); len(got) != len(token) {
			t.Fatalf("xurls takes %q of %q", got, token)
		}
	}
	if plain < 1000 {
		t.Errorf("only %d addresses were plain", plain)
	}
}
