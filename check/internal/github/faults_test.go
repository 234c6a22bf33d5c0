package github_test

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"testing"
	"time"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/checktest"
	"github.com/linkvet/linkvet/check/internal/github/githubtest"
)

func TestNullIsNotProof(t *testing.T) {
	checktest.Expect(t, githubtest.GitHub{}.Network(checktest.Routes{githubtest.GraphQL: githubtest.JSON(`{"data": {}}`)}),
		withToken, map[string]string{
			gh + "acme": "ok", tool + "/issues/1#issuecomment-5000000001": "ok", pinned + "/src/core.go#L40": "ok",
			tool + "/commit/1a2b3c4": "ok", tool + "/releases/tag/v1.0": "ok", tool + "#tool": "ok",
		})
}

func TestWeakTokenProvesNothing(t *testing.T) {
	checktest.Expect(t, githubtest.GitHub{}.Network(checktest.Routes{githubtest.GraphQL: githubtest.JSON(`{"data": {}}`),
		"api.github.com/": func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") != "" {
				http.NotFound(w, r)
			} else {
				githubtest.GitHub{}.ServeREST(w, r)
			}
		}}), withToken, map[string]string{
		tool + "/issues/3#issuecomment-3200": "ok", pinned + "/none": "broken missing-path",
	})
}

func TestHangingAPIIsGivenUpOn(t *testing.T) {
	n := githubtest.GitHub{}.Network(checktest.Routes{"api.github.com/": checktest.Hang})
	o := checktest.Run(t, n, check.Options{}, checktest.Numbered(tool+"/issues/1#issuecomment-9%d", 100)...)
	checktest.AssertEqual(t, o.Tally(), map[string]int{"unverified timeout": 100})
	if sent := len(n.Requests("api.github.com")); sent > 20 {
		t.Errorf("%d requests", sent)
	}
}

func TestPersistent429FromPagesEndsTheRunUntrusted(t *testing.T) {
	for name, limit := range map[string]http.HandlerFunc{
		"bare":             checktest.Reply(http.StatusTooManyRequests, ""),
		"with Retry-After": checktest.Reply(http.StatusTooManyRequests, "", "Retry-After", "20"),
	} {
		t.Run(name, func(t *testing.T) {
			n := githubtest.GitHub{}.Network(checktest.Routes{
				"github.com/": checktest.AtFirst(5, githubtest.GitHub{}.ServePage, limit),
			})
			o := checktest.Run(t, n, check.Options{}, checktest.Numbered(gh+"many/r%d", 200)...)
			checktest.AssertEqual(t, o.Tally(), map[string]int{"ok": 5, "unverified rate-limited": 195})
			if sent := len(n.Requests("")); !errors.Is(o.Err, check.ErrRateLimited) || sent > 50 || o.Took > 5*time.Minute {
				t.Errorf("%d requests in %s, and the error %v", sent, o.Took, o.Err)
			}
		})
	}
}

// byAPI are the links whose verdicts need no page and no raw file, given a token.
var byAPI = map[string]string{
	tool:                 "ok",
	tool + "/issues":     "ok",
	gh + "acme/attic":    "archived archived-repository",
	gh + "acme/nothing":  "broken missing-repository",
	gh + "nobody/at-all": "broken missing-repository",
	gh + "acme/pirate":   "broken taken-down",

	tool + "/blob/main/src/core.go#L3":        "ok",
	tool + "/blob/main/src/core.go#L99":       "broken line-out-of-range",
	tool + "/blob/main/src/none.go":           "broken missing-path",
	tool + "/blob/v1.0/src/none.go":           "broken missing-path",
	tool + "/blob/fix/deep/name/src/core.go":  "ok",
	tool + "/blob/fix/deep/name/none":         "broken missing-path",
	tool + "/blob/no-branch/src/core.go":      "broken missing-revision",
	tool + "/blob/1a2b3c4/src/core.go#L3":     "ok",
	tool + "/blob/0000aaa/src/core.go":        "broken missing-revision",
	tool + "/blob/main":                       "broken missing-path",
	raw + "main/src":                          "broken missing-path",
	tool + "/blob/master/src/core.go?a=b#L3":  "moved renamed " + tool + "/blob/main/src/core.go?a=b#L3",
	tool + "/tree/master":                     "moved renamed " + tool + "/tree/main",
	tool + "/blob/old/name/src/a%20b.txt":     "moved renamed " + tool + "/blob/fix/deep/name/src/a%20b.txt",
	tool + "/blob/master/src/core.go#L99":     "broken line-out-of-range",
	tool + "/blob/master/src/none.go":         "broken missing-path",
	raw + "refs/heads/master/src/core.go":     "moved renamed " + raw + "refs/heads/main/src/core.go",
	tool + "/blob/main/README.md#none":        "suspect missing-anchor",
	tool + "/blob/main/docs/long.md#appendix": "ok",
	tool + "/blob/main/docs/long.md#none":     "suspect missing-anchor",
	tool + "#none":                            "suspect missing-anchor",
	tool + "/tree/main/src#sources":           "ok",
	tool + "/tree/main/src#none":              "suspect missing-anchor",

	tool + "/issues/5":               "broken gone",
	tool + "/issues/6":               "moved transferred " + gh + "acme/Other/issues/1",
	tool + "/issues/99":              "broken missing-issue",
	tool + "/discussions/99":         "broken missing-issue",
	tool + "/commit/0000aaa":         "broken missing-revision",
	tool + "/pull/2/commits/1a2b3c4": "ok",
}

func TestTokenNeedsNoPageAndWaitsForNone(t *testing.T) {
	for name, limit := range map[string]http.HandlerFunc{
		"bare":             checktest.Reply(http.StatusTooManyRequests, ""),
		"with Retry-After": checktest.Reply(http.StatusTooManyRequests, "", "Retry-After", "60"),
	} {
		for _, contrary := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s,contrary=%t", name, contrary), func(t *testing.T) {
				n := githubtest.GitHub{Contrary: contrary}.Network(checktest.Routes{
					"github.com/": limit, "raw.githubusercontent.com/": limit,
				})
				if o := checktest.Expect(t, n, withToken, byAPI); o.Err != nil || len(o.Warnings) > 0 || o.Took > 10*time.Second {
					t.Errorf("it took %s, with the error %v and the warnings %q", o.Took, o.Err, o.Warnings)
				}
			})
		}
	}
}

func TestRESTAloneNeedsNoPage(t *testing.T) {
	limit := checktest.Reply(http.StatusTooManyRequests, "", "Retry-After", "60")
	n := githubtest.GitHub{}.Network(checktest.Routes{
		"github.com/": limit, "raw.githubusercontent.com/": limit,
		githubtest.GraphQL: checktest.Reply(http.StatusTooManyRequests, "", "Retry-After", "3000"),
	})
	want := maps.Clone(byAPI)
	// REST cannot list a pull request's commits cheaply, nor rule out every tag, and knows no discussions.
	for _, path := range []string{
		"/pull/2/commits/1a2b3c4", "/blob/no-branch/src/core.go", "/issues/99", "/discussions/99",
	} {
		want[tool+path] = "unverified rate-limited"
	}
	checktest.Expect(t, n, withToken, want)
}

func TestCommonMissesCostNoPage(t *testing.T) {
	n := githubtest.GitHub{}.Network(nil)
	o := checktest.Run(t, n, withToken, gh+"acme/nothing", tool+"/blob/main/none",
		tool+"/blob/master/src/core.go", tool+"/issues/99", tool+"/commit/0000aaa")
	checktest.AssertEqual(t, len(n.Requests("github.com"))+len(n.Requests("raw.")), 0)
	checktest.AssertEqual(t, o.Findings[0].Repo, "acme/nothing")
}

func TestPageOverrulesTheAPIWhereItIsInDoubt(t *testing.T) {
	checktest.Expect(t, githubtest.GitHub{}.Network(checktest.Routes{
		"github.com/acme/tool/blob/main/README.md":   checktest.Page("", `<a id="user-content-odd-slug">`),
		"github.com/acme/tool/blob/a/b/c/d/e/README": checktest.Page("", ""),
		"github.com/acme/tool/discussions/77":        checktest.Redirect(http.StatusFound, "/acme/Other/discussions/4"),
	}), withToken, map[string]string{
		gh + "new-section/page":                "ok",
		tool + "/blob/main/README.md#odd-slug": "ok",
		tool + "/blob/a/b/c/d/e/README":        "ok",
		tool + "/discussions/77":               "moved transferred " + gh + "acme/Other/discussions/4",
		raw + "master/src/core.go":             "broken missing-revision " + raw + "main/src/core.go",
	})
}

func TestBlockForTheTermsOfServiceIsATakedown(t *testing.T) {
	n := githubtest.GitHub{}.Network(checktest.Routes{
		"api.github.com/repos/": checktest.Reply(http.StatusForbidden, `{"block": {"reason": "tos"}}`),
	})
	checktest.Expect(t, n, withToken, map[string]string{gh + "acme/spam": "broken taken-down"})
}

func TestThrottledKindOfPageHoldsUpNoOther(t *testing.T) {
	limit := checktest.Reply(http.StatusTooManyRequests, "", "Retry-After", "60")
	for path, longest := range map[string]time.Duration{
		"search": 10 * time.Second, "acme/tool/tree/main/src": 10 * time.Second, "acme/tool/pulse": 70 * time.Second,
	} {
		n := githubtest.GitHub{}.Network(checktest.Routes{"github.com/" + path: limit})
		o := checktest.RunWithHeadStart(t, n, check.Options{}, gh+path, checktest.Numbered(gh+"many/r%d/actions", 60)...)
		checktest.AssertEqual(t, o.Tally(), map[string]int{"ok": 60, "unverified rate-limited": 1})
		others := n.Requests("github.com/many")
		if took := others[len(others)-1].At.Sub(n.Requests("")[0].At); took > longest || o.Err != nil {
			t.Errorf("with /%s throttled the others took %s, with the error %v", path, took, o.Err)
		}
	}
}

func TestSecondOpinionDoesNotQueueBehindWaitingPages(t *testing.T) {
	n := githubtest.GitHub{}.Network(checktest.Routes{
		"github.com/": checktest.Reply(http.StatusTooManyRequests, "", "Retry-After", "60"),
	})
	o := checktest.RunFor(t, 10*time.Second, n, withToken,
		append([]string{tool + "#none"}, checktest.Numbered(gh+"many/r%d/actions", 10)...)...)
	checktest.AssertEqual(t, o.Verdicts()[0], "suspect missing-anchor")
}

func TestMissingRevisionsNeedNoPage(t *testing.T) {
	n := githubtest.GitHub{}.Network(checktest.Routes{"github.com/": checktest.Reply(http.StatusTooManyRequests, "")})
	o := checktest.Run(t, n, withToken, tool+"/releases/tag/v9.9", tool+"/compare/v1.0...none")
	checktest.AssertEqual(t, o.Verdicts(), []string{"broken missing-revision", "broken missing-revision"})
}
