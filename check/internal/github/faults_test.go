package github_test

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/checktest"
	"github.com/linkvet/linkvet/check/internal/github/githubtest"
)

func TestLinksShareBatches(t *testing.T) {
	n := githubtest.GitHub{}.Network(nil)
	n.Latency = 100 * time.Millisecond
	o := checktest.Run(t, n, withToken, checktest.Numbered(gh+"many/r%d/issues/1", 500)...)
	checktest.AssertEqual(t, o.Tally(), map[string]int{"ok": 500})
	checktest.AssertEqual(t, len(n.Requests("")), 10)
	checktest.AssertEqual(t, n.Peak(), 2)
}

func TestHeavyBatchIsHalved(t *testing.T) {
	for name, refusal := range map[string]http.HandlerFunc{
		"502":            checktest.Reply(http.StatusBadGateway, ""),
		"timeout":        checktest.Hang,
		"resource limit": githubtest.JSON(`{"data": {"r0": null}, "errors": [{"type": "RESOURCE_LIMITS_EXCEEDED"}]}`),
	} {
		t.Run(name, func(t *testing.T) {
			n := githubtest.GitHub{}.Network(checktest.Routes{githubtest.GraphQL: func(w http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				if r.Body = io.NopCloser(bytes.NewReader(body)); bytes.Count(body, []byte("repository(")) > 15 {
					refusal(w, r)
				} else {
					githubtest.GitHub{}.ServeGraphQL(w, r)
				}
			}})
			checktest.AssertEqual(t, checktest.Run(t, n, withToken, checktest.Numbered(gh+"many/r%d", 50)...).Tally(), map[string]int{"ok": 50})
			checktest.AssertEqual(t, len(n.TokenUses()), 1+2+4)
		})
	}
}

// spent answers as GitHub does when a quota comes back after a while.
func spent(status int, body string, while time.Duration) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		checktest.Reply(status, body, "X-Ratelimit-Remaining", "0", "X-Ratelimit-Reset", strconv.FormatInt(time.Now().Add(while).Unix(), 10))(w, r)
	}
}

func TestShortRateLimitIsSatOut(t *testing.T) {
	for name, limit := range map[string]http.HandlerFunc{
		"secondary as 403": checktest.Reply(http.StatusForbidden, "", "Retry-After", "30"),
		"secondary as 429": checktest.Reply(http.StatusTooManyRequests, "", "Retry-After", "30"),
		"secondary as 200": githubtest.JSON(`{"errors": [{"message": "You have exceeded a secondary rate limit"}]}`),
		"primary":          spent(http.StatusOK, `{"errors": [{"type": "RATE_LIMITED"}]}`, 31*time.Second),
	} {
		t.Run(name, func(t *testing.T) {
			n := githubtest.GitHub{}.Network(checktest.Routes{githubtest.GraphQL: checktest.AtFirst(1, limit, githubtest.GitHub{}.ServeGraphQL)})
			o := checktest.Run(t, n, withToken, tool)
			if len(n.TokenUses()) != 2 || len(o.Warnings) > 0 || o.Took < 30*time.Second || o.Took > 61*time.Second {
				t.Errorf("%d requests in %s, with the warnings %q", len(n.TokenUses()), o.Took, o.Warnings)
			}
		})
	}
}

func TestUselessTokenIsSentOnce(t *testing.T) {
	for name, c := range map[string]struct {
		token  string
		faults checktest.Routes
	}{
		"refused":           {"expired", nil},
		"spent":             {githubtest.Token, checktest.Routes{githubtest.GraphQL: spent(http.StatusOK, `{"errors": [{"type": "RATE_LIMITED"}]}`, time.Hour)}},
		"spent, other type": {githubtest.Token, checktest.Routes{githubtest.GraphQL: spent(http.StatusOK, `{"errors": [{"type": "RATE_LIMIT"}]}`, time.Hour)}},
	} {
		t.Run(name, func(t *testing.T) {
			n := githubtest.GitHub{}.Network(c.faults)
			o := checktest.Run(t, n, check.Options{Token: c.token}, checktest.Numbered(gh+"many/r%d/blob/main/src/core.go#L1", 120)...)
			checktest.AssertEqual(t, o.Tally(), map[string]int{"ok": 120})
			checktest.AssertEqual(t, len(n.TokenUses()), 1)
			o.AssertOneWarning(t, "going on without it")
			if o.Took > time.Minute {
				t.Errorf("it waited %s", o.Took)
			}
		})
	}
}

func TestGraphQLOutageFallsBackOnPages(t *testing.T) {
	o := checktest.Run(t, githubtest.GitHub{}.Network(checktest.Routes{githubtest.GraphQL: checktest.Reply(http.StatusBadGateway, "")}), withToken, checktest.Numbered(gh+"many/r%d", 100)...)
	checktest.AssertEqual(t, o.Tally(), map[string]int{"ok": 100})
	o.AssertOneWarning(t, "keeps failing")
}

func TestNullIsNotProof(t *testing.T) {
	checktest.Expect(t, githubtest.GitHub{}.Network(checktest.Routes{githubtest.GraphQL: githubtest.JSON(`{"data": {}}`)}), withToken, map[string]string{
		gh + "acme": "ok", tool + "/issues/1#issuecomment-5000000001": "ok", pinned + "/src/core.go#L40": "ok",
		tool + "/commit/1a2b3c4": "ok", tool + "/releases/tag/v1.0": "ok", tool + "#tool": "ok",
	})
}

func TestTokenConfirmsAMissingFileWithoutPages(t *testing.T) {
	n := githubtest.GitHub{}.Network(nil)
	checktest.Expect(t, n, withToken, map[string]string{tool + "/blob/main/src/none.go": "broken missing-path"})
	checktest.AssertEqual(t, len(n.Requests("github.com")), 0)
}

func TestWeakTokenProvesNothing(t *testing.T) {
	checktest.Expect(t, githubtest.GitHub{}.Network(checktest.Routes{githubtest.GraphQL: githubtest.JSON(`{"data": {}}`), "api.github.com/": func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			http.NotFound(w, r)
		} else {
			githubtest.GitHub{}.ServeREST(w, r)
		}
	}}), withToken, map[string]string{tool + "/issues/3#issuecomment-3200": "ok", pinned + "/none": "broken missing-path"})
}

func TestHangingAPIIsGivenUpOn(t *testing.T) {
	n := githubtest.GitHub{}.Network(checktest.Routes{"api.github.com/": checktest.Hang})
	o := checktest.Run(t, n, check.Options{}, checktest.Numbered(tool+"/issues/1#issuecomment-9%d", 100)...)
	checktest.AssertEqual(t, o.Tally(), map[string]int{"unverified timeout": 100})
	if sent := len(n.Requests("api.github.com")); sent > 12 {
		t.Errorf("%d requests", sent)
	}
}

func TestOrganisationBarsTheTokenForItselfOnly(t *testing.T) {
	n := githubtest.GitHub{}.Network(nil)
	o := checktest.Expect(t, n, withToken, map[string]string{gh + "walled/garden/issues/3#issuecomment-3200": "ok", tool + "/issues/1": "ok"})
	o.AssertOneWarning(t, "walled does not accept")
	checktest.AssertEqual(t, len(n.Requests("github.com/acme")), 0)
	checktest.AssertEqual(t, len(n.TokenUses()), 1)
}

func TestTokenGoesOnlyToTheAPIOverHTTPS(t *testing.T) {
	n := githubtest.GitHub{}.Network(checktest.Routes{
		"api.github.com/repos/acme/tool/issues/98": checktest.Redirect(http.StatusFound, "https://elsewhere.org/"),
		"api.github.com/repos/acme/tool/issues/99": checktest.Redirect(http.StatusFound, "http://api.github.com/plain"),
	})
	checktest.Run(t, n, withToken, tool+"/issues/98", tool+"/issues/99", pinned+"/src/core.go#L99", gist+"acme/abc123#gistcomment-7005", "https://api.github.com/user")
	checktest.AssertEqual(t, len(n.Requests("elsewhere.org")), 1)
	for _, r := range n.TokenUses() {
		if r.Address != "api.github.com/graphql" && !strings.HasPrefix(r.Address, "api.github.com/repos/") {
			t.Errorf("the token went to %s", r.Address)
		}
	}
}

func TestPersistent429FromPagesEndsTheRunUntrusted(t *testing.T) {
	for name, limit := range map[string]http.HandlerFunc{
		"bare":             checktest.Reply(http.StatusTooManyRequests, ""),
		"with Retry-After": checktest.Reply(http.StatusTooManyRequests, "", "Retry-After", "20"),
	} {
		t.Run(name, func(t *testing.T) {
			n := githubtest.GitHub{}.Network(checktest.Routes{"github.com/": checktest.AtFirst(5, githubtest.GitHub{}.ServePage, limit)})
			o := checktest.Run(t, n, check.Options{}, checktest.Numbered(gh+"many/r%d", 200)...)
			checktest.AssertEqual(t, o.Tally(), map[string]int{"ok": 5, "unverified rate-limited": 195})
			if sent := len(n.Requests("")); !errors.Is(o.Err, check.ErrRateLimited) || sent > 50 || o.Took > 5*time.Minute {
				t.Errorf("%d requests in %s, and the error %v", sent, o.Took, o.Err)
			}
		})
	}
}

func TestLimitedRESTLeavesCommentsUnverified(t *testing.T) {
	for name, limit := range map[string]http.HandlerFunc{
		"primary":   spent(http.StatusForbidden, "", time.Hour),
		"secondary": checktest.Reply(http.StatusTooManyRequests, "", "Retry-After", "60"),
	} {
		t.Run(name, func(t *testing.T) {
			n := githubtest.GitHub{}.Network(checktest.Routes{"api.github.com/": limit})
			o := checktest.Run(t, n, check.Options{}, append(checktest.Numbered(tool+"/issues/1#issuecomment-9%d", 100), tool+"/issues/1")...)
			checktest.AssertEqual(t, o.Tally(), map[string]int{"ok": 1, "unverified rate-limited": 100})
			o.AssertOneWarning(t, "set GITHUB_TOKEN")
			if sent := len(n.Requests("api.github.com")); sent > 10 || o.Took > 5*time.Minute {
				t.Errorf("%d requests in %s", sent, o.Took)
			}
		})
	}
}
