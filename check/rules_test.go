package check_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/checktest"
	"github.com/linkvet/linkvet/extract"
)

func TestRulesMakeNoRequest(t *testing.T) {
	n := checktest.Routes{}.Network()
	opts := check.Options{Kinds: []extract.Kind{extract.KindWeb}, Exclude: []*regexp.Regexp{regexp.MustCompile(`/drafts/`)}}
	checktest.Expect(t, n, opts, map[string]string{
		"https://example.com/": "skipped placeholder", "https://a.test/": "skipped placeholder", "https://a.org/${x}": "skipped placeholder",
		"https://a.org/{{x}}": "skipped placeholder", "https://a.org/<name>": "skipped placeholder",
		"http://localhost:8080/": "skipped private-address", "http://192.168.0.1/": "skipped private-address",
		"https://a.org/drafts/1": "skipped excluded", "https://github.com/acme/tool": "skipped excluded",
	})
	checktest.Expect(t, n, check.Options{Offline: true}, map[string]string{"https://a.org/": "skipped offline", "#1": "skipped offline"})
	checktest.AssertEqual(t, len(n.Requests("")), 0)
}

func TestOpenPage(t *testing.T) {
	opts := check.Options{Transport: checktest.Routes{"a.org/old": checktest.Redirect(http.StatusFound, "/new"), "a.org/new": checktest.Reply(http.StatusOK, "<a>")}.Network()}
	got, err := check.OpenPage(t.Context(), "https://a.org/old", opts)
	if err != nil {
		t.Fatal(err)
	}
	checktest.AssertEqual(t, got, extract.Page{URL: "https://a.org/new", Format: extract.FormatHTML, Body: []byte("<a>")})
	if _, err := check.OpenPage(t.Context(), "https://a.org/none", opts); err == nil || !strings.Contains(err.Error(), "404") {
		t.Errorf("the error for a missing page is %v", err)
	}
}
