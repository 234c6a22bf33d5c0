package api_test

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/checktest"
	"github.com/linkvet/linkvet/check/internal/github/githubtest"
	"github.com/linkvet/linkvet/extract"
)

func TestRefusedTokenIsSentOnce(t *testing.T) {
	n := githubtest.GitHub{}.Network(nil)
	o := checktest.Run(t, n, check.Options{Token: "expired"},
		checktest.Numbered(gh+"many/r%d/blob/main/src/core.go#L1", 120)...)
	checktest.AssertEqual(t, o.Tally(), map[string]int{"ok": 120})
	checktest.AssertEqual(t, len(n.TokenUses()), 1)
	o.AssertOneWarning(t, "refused the token")
}

func TestOrganisationBarsTheTokenForItselfOnly(t *testing.T) {
	n := githubtest.GitHub{}.Network(nil)
	o := checktest.Expect(t, n, withToken,
		map[string]string{gh + "walled/garden/issues/3#issuecomment-3200": "ok", tool + "/issues/1": "ok"})
	o.AssertOneWarning(t, "walled does not accept")
	checktest.AssertEqual(t, len(n.Requests("github.com/acme")), 0)
	checktest.AssertEqual(t, len(n.TokenUses()), 1)
}

func TestTokenGoesOnlyToTheAPIOverHTTPS(t *testing.T) {
	n := githubtest.GitHub{}.Network(checktest.Routes{
		"api.github.com/repos/acme/tool/issues/98": checktest.Redirect(http.StatusFound, "https://elsewhere.org/"),
		"api.github.com/repos/acme/tool/issues/99": checktest.Redirect(http.StatusFound, "http://api.github.com/plain"),
	})
	checktest.Run(t, n, withToken, tool+"/issues/98", tool+"/issues/99", pinned+"/src/core.go#L99",
		"https://gist.github.com/acme/abc123#gistcomment-7005", "https://api.github.com/user",
		"https://api.github.com/repos/acme/tool/actions/secrets/KEY")
	checktest.AssertEqual(t, len(n.Requests("elsewhere.org")), 1)
	for _, r := range n.TokenUses() {
		if r.Address != "api.github.com/graphql" && !strings.HasPrefix(r.Address, "api.github.com/repos/") ||
			strings.Contains(r.Address, "secrets") {
			t.Errorf("the token went to %s", r.Address)
		}
	}
}

func TestStray401CostsNoTokenThatHasWorked(t *testing.T) {
	refusal := checktest.Reply(http.StatusUnauthorized, "")
	for refusals, warnings := range map[int]int{2: 0, 1000: 1} {
		// The first answer takes a moment, so that all the other links are in the second batch.
		answer := checktest.AtFirst(1, after(time.Second), checktest.AtFirst(refusals, refusal, after(0)))
		n, _ := sizedGraphQL(func(int) http.HandlerFunc { return answer })
		o := checktest.Run(t, n, withToken, repositories(150)...)
		checktest.AssertEqual(t, []int{len(o.Warnings), len(n.TokenUses())}, []int{warnings, 4})
	}
}

func TestLackOfAScopeIsShownAndCostsOneKindOfQuestion(t *testing.T) {
	n := githubtest.GitHub{}.Network(checktest.Routes{githubtest.GraphQL: func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		if bytes.Contains(body, []byte("issueOrPullRequest")) {
			checktest.Reply(http.StatusOK,
				`{"errors": [{"type": "INSUFFICIENT_SCOPES", "message": "It needs read:org."}]}`)(w, r)
		} else {
			after(0)(w, r)
		}
	}})
	o := checktest.Run(t, n, withToken, append(repositories(40), tool+"/issues/1")...)
	checktest.AssertEqual(t, o.Tally(), map[string]int{"ok": 41})
	o.AssertOneWarning(t, "It needs read:org.")
	checktest.AssertEqual(t, len(n.Requests("api.github.com/graphql")) <= 5, true)
}

func TestTokenThatHasWorkedIsTriedAgain(t *testing.T) {
	serve := githubtest.GitHub{}.ServeGraphQL
	refuse := checktest.Reply(http.StatusUnauthorized, "")
	n := githubtest.GitHub{}.Network(checktest.Routes{
		githubtest.GraphQL: checktest.AtFirst(1, serve, checktest.AtFirst(3, refuse, serve)),
	})
	synctest.Test(t, func(t *testing.T) {
		findings, _ := check.Links(t.Context(), func(yield func(extract.Link, error) bool) {
			for _, path := range []string{"acme/tool", "acme/secret", "acme/secret/issues/1"} {
				yield(extract.NewLink(gh+path), nil)
				time.Sleep(5 * time.Minute)
			}
		}, check.Options{Token: githubtest.Token, Transport: n})
		checktest.AssertEqual(t, checktest.Outcome{Findings: findings}.Verdicts(),
			[]string{"ok", "unverified needs-token", "suspect private-repository"})
	})
}
