package check_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/checktest"
	"github.com/linkvet/linkvet/check/internal/github/githubtest"
	"github.com/linkvet/linkvet/extract"
)

func linksOfText(t *testing.T, text string) (links []extract.Link) {
	t.Helper()
	for link, err := range extract.Read(strings.NewReader(text), "a.txt", extract.Options{}) {
		if err != nil {
			t.Fatal(err)
		}
		links = append(links, link)
	}
	return links
}

func TestOnlyTheTitleOfAPublicPageIsLookedUpUnasked(t *testing.T) {
	const (
		page   = "The lid sticks #1\nClosed\nIt has been so since #2, as we saw at home.\n"
		signUp = "Sign up for free\nto join this conversation on GitHub.\n"
		placed = "https://github.com/acme/tool/issues/"
	)
	for name, c := range map[string]struct {
		text, foundNumber string
		searches          int
		urls              []string
	}{
		"public":         {page + signUp, "1", 1, []string{placed + "1", placed + "2"}},
		"another number": {page + signUp, "9", 1, []string{"", ""}},
		"maybe private":  {page, "1", 0, []string{"", ""}},
		"only quoted":    {page + "It said: " + signUp, "1", 0, []string{"", ""}},
	} {
		t.Run(name, func(t *testing.T) {
			found := githubtest.JSON(`{"total_count": 1, "items": [{"html_url": "%s", "number": %s, "title": "The lid sticks #1"}]}`,
				placed+c.foundNumber, c.foundNumber)
			queries := []string{}
			n := githubtest.GitHub{}.Network(checktest.Routes{"api.github.com/search/issues": func(w http.ResponseWriter, r *http.Request) {
				queries = append(queries, r.URL.Query().Get("q"))
				found(w, r)
			}})
			var urls []string
			for _, f := range checktest.RunLinks(t, n, check.Options{Token: githubtest.Token}, linksOfText(t, c.text)...).Findings {
				urls = append(urls, f.URL)
			}
			checktest.AssertEqual(t, urls, c.urls)
			checktest.AssertEqual(t, queries, slices.Repeat([]string{`"The lid sticks" is:public`}, c.searches))
		})
	}
}

func TestAnchorMayEndInThePunctuationThatFollowsIt(t *testing.T) {
	faq := checktest.Page("FAQ", `<h2 id="Why?">Why?</h2>`+strings.Repeat("<p>Some words of an answer.", 30))
	const text = "See https://a.org/faq#Why? and https://a.org/faq#Why and https://a.org/faq#How? too"
	o := checktest.RunLinks(t, checktest.Routes{"/faq": faq}.Network(), check.Options{}, linksOfText(t, text)...)
	checktest.AssertEqual(t, o.Verdicts(), []string{"ok", "suspect missing-anchor", "suspect missing-anchor"})
}
