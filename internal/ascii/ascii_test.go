package ascii_test

import (
	"strings"
	"testing"

	"github.com/linkvet/linkvet/internal/ascii"
)

func TestIndexAgreesWithTheStandardOne(t *testing.T) {
	const text = "a kink in the blink of a link, link"
	for _, word := range []string{"link", "a link", "a kin", "k, link", "the", "sink", text, text + "!"} {
		for start := range len(text) {
			if got, want := ascii.Index([]byte(text[start:]), word), strings.Index(text[start:], word); got != want {
				t.Errorf("%q in %q: got %d, want %d", word, text[start:], got, want)
			}
		}
	}
}
