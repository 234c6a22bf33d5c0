package address_test

import (
	"testing"

	"github.com/linkvet/linkvet/internal/address"
)

func TestTemplatesAreToldFromRealAddresses(t *testing.T) {
	for url, want := range map[string]bool{
		"https://a.org/v%s.zip":                    true,
		"https://a.org/v%(version)s.zip":           true,
		"https://a.org/page%d.html":                true,
		"https://github.com/OWNER/REPO/pull/1":     true,
		"https://github.com/your-username/kettle":  true,
		"https://github.com/user/repo.git":         true,
		"https://api.github.com/repos/:owner/:a":   true,
		"https://a.org/100%safe":                   false,
		"https://a.org/%d0%b0":                     false,
		"https://a.org/OWNER/REPO":                 false,
		"https://github.com/user-attachments/a":    false,
		"https://github.com/acme/repo":             false,
		"https://github.com/yourkit/user":          false,
		"https://github.com/a/b/blob/main/OWNER/x": false,
	} {
		if got := address.IsTemplate(url); got != want {
			t.Errorf("IsTemplate(%q) = %v, want %v", url, got, want)
		}
	}
}
