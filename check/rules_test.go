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
	opts := check.Options{
		Kinds: []extract.Kind{extract.KindWeb}, Exclude: []*regexp.Regexp{regexp.MustCompile(`/drafts/`)},
	}
	checktest.Expect(t, n, opts, map[string]string{
		"https://example.com/": "skipped placeholder", "https://a.test/": "skipped placeholder",
		"https://a.org/${x}":  "skipped placeholder",
		"https://a.org/{{x}}": "skipped placeholder", "https://a.org/<name>": "skipped placeholder",
		"http://localhost:8080/": "skipped private-address", "http://192.168.0.1/": "skipped private-address",
		"https://a.org/drafts/1": "skipped excluded", "https://github.com/acme/tool": "skipped excluded",
	})
	checktest.Expect(t, n, check.Options{Offline: true},
		map[string]string{"https://a.org/": "skipped offline", "#1": "skipped offline"})
	checktest.AssertEqual(t, len(n.Requests("")), 0)
}

func TestOpenPage(t *testing.T) {
	opts := check.Options{
		Transport: checktest.Routes{
			"a.org/old": checktest.Redirect(http.StatusFound, "/new"), "a.org/new": checktest.Reply(http.StatusOK, "<a>"),
		}.Network(),
	}
	c, err := check.New(opts)
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	got, err := c.OpenPage(t.Context(), "https://a.org/old")
	if err != nil {
		t.Fatal(err)
	}
	checktest.AssertEqual(t, got, extract.Page{URL: "https://a.org/new", Format: extract.FormatHTML, Body: []byte("<a>")})
	if _, err := c.OpenPage(t.Context(), "https://a.org/none"); err == nil || !strings.Contains(err.Error(), "404") {
		t.Errorf("the error for a missing page is %v", err)
	}
}

func TestAddressThatActsIsAskedForOnNoHop(t *testing.T) {
	const key = "Zq7Kd2Lm9Xw4Rt6Yb8Nc"
	n := checktest.Routes{
		"/click": checktest.Redirect(http.StatusFound, "https://b.org/unsubscribe/"+key), "/": file,
	}.Network()
	opts := check.Options{Headers: []check.Header{{Host: "mine.org", Name: "Cookie", Value: "s=1"}}}
	checktest.Expect(t, n, opts, map[string]string{
		"https://github.com/notifications/unsubscribe-auth/" + key: "skipped acts-on-visit",
		"https://b.org/hooks/catch/" + key:                         "skipped acts-on-visit",
		"https://a.org/hooks/useEffect2":                           "ok",
		"https://a.org/click":                                      "skipped acts-on-visit",
		"https://mine.org/account/sign_out":                        "skipped acts-on-visit",
		"https://other.org/account/sign_out":                       "ok",
	})
	checktest.AssertEqual(t, len(n.Requests("b.org"))+len(n.Requests("mine.org"))+
		len(n.Requests("github.com/notifications")), 0)
}

func TestAddressThatTouchesAnUndecodableByteIsUnverified(t *testing.T) {
	n := checktest.Routes{"/": file}.Network()
	o := checktest.Run(t, n, check.Options{}, "https://a.org/caf\xe9s",
		"https://a.org/caf\ufffd", "caf\xe9 https://b.org/cafe \xe9")
	checktest.AssertEqual(t, o.Verdicts(), []string{"unverified truncated", "unverified truncated", "ok"})
	checktest.AssertEqual(t, strings.Contains(o.Findings[0].Detail, "encoding") && len(n.Requests("a.org")) == 0, true)
}

func TestSuggestionGainsNoTrackingParameter(t *testing.T) {
	n := checktest.Routes{
		"/old":  checktest.Redirect(http.StatusMovedPermanently, "/new?utm_source=old&lang=go&utm_medium=mail"),
		"/same": checktest.AtFirst(1, checktest.Redirect(http.StatusMovedPermanently, "/same?gclid=1"), file), "/": file,
	}.Network()
	checktest.Expect(t, n, check.Options{}, map[string]string{
		"https://a.org/old?utm_medium=mail": "moved permanent-redirect https://a.org/new?lang=go&utm_medium=mail",
		"https://a.org/same":                "ok",
	})
}
