package document_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/internal/document"
)

func TestNearest(t *testing.T) {
	names := []string{"install", "nuts--bolts", "2-configuration", "faq", "Über", "troubleshooting", ""}
	for i := range 1000 {
		names = append(names, fmt.Sprint("item-", i))
	}
	index := document.NewAnchorIndex(slices.Values(names))
	for fragment, want := range map[string]string{
		"instal": "install", "isntall": "install", "unstall": "install",
		"installation": "install", "nuts-bolts": "nuts--bolts",
		"configuration": "2-configuration", "FAQ": "faq", "über": "Über",
		"trouble-shoting": "troubleshooting", "item_512": "item-512",
		"far": "", "usage": "", "install-on-a-server": "", "--": "",
	} {
		if got := strings.TrimPrefix(index.Hint(fragment), "; the nearest is #"); got != want {
			t.Errorf("#%s: got %q, want %q", fragment, got, want)
		}
	}
}
