package check_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/linkvet/linkvet/check"
)

const graphQL = "POST api.github.com/graphql"

func numbered(format string, count int) (links []string) {
	for i := range count {
		links = append(links, fmt.Sprintf(format, i))
	}
	return links
}

func TestLinksShareBatches(t *testing.T) {
	n := fakeGitHub{}.network(nil)
	n.latency = 100 * time.Millisecond
	o := run(t, n, withToken, numbered(gh+"many/r%d/issues/1", 500)...)
	assertEqual(t, o.tally(), map[string]int{"ok": 500})
	assertEqual(t, len(n.requests("")), 10)
	assertEqual(t, n.peak, 2)
}

func TestHeavyBatchIsHalved(t *testing.T) {
	for name, refusal := range map[string]http.HandlerFunc{
		"502":            reply(http.StatusBadGateway, ""),
		"timeout":        hang,
		"resource limit": jsonReply(`{"data": {"r0": null}, "errors": [{"type": "RESOURCE_LIMITS_EXCEEDED"}]}`),
	} {
		t.Run(name, func(t *testing.T) {
			n := fakeGitHub{}.network(routes{graphQL: func(w http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				if r.Body = io.NopCloser(bytes.NewReader(body)); bytes.Count(body, []byte("repository(")) > 15 {
					refusal(w, r)
				} else {
					fakeGitHub{}.serveGraphQL(w, r)
				}
			}})
			assertEqual(t, run(t, n, withToken, numbered(gh+"many/r%d", 50)...).tally(), map[string]int{"ok": 50})
			assertEqual(t, len(n.tokenUses()), 1+2+4)
		})
	}
}

// spent answers as GitHub does when a quota comes back after a while.
func spent(status int, body string, while time.Duration) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		reply(status, body, "X-Ratelimit-Remaining", "0", "X-Ratelimit-Reset", strconv.FormatInt(time.Now().Add(while).Unix(), 10))(w, r)
	}
}

func TestShortRateLimitIsSatOut(t *testing.T) {
	for name, limit := range map[string]http.HandlerFunc{
		"secondary as 403": reply(http.StatusForbidden, "", "Retry-After", "30"),
		"secondary as 429": reply(http.StatusTooManyRequests, "", "Retry-After", "30"),
		"secondary as 200": jsonReply(`{"errors": [{"message": "You have exceeded a secondary rate limit"}]}`),
		"primary":          spent(http.StatusOK, `{"errors": [{"type": "RATE_LIMITED"}]}`, 31*time.Second),
	} {
		t.Run(name, func(t *testing.T) {
			n := fakeGitHub{}.network(routes{graphQL: atFirst(1, limit, fakeGitHub{}.serveGraphQL)})
			o := run(t, n, withToken, tool)
			if len(n.tokenUses()) != 2 || len(o.warnings) > 0 || o.took < 30*time.Second || o.took > 61*time.Second {
				t.Errorf("%d requests in %s, with the warnings %q", len(n.tokenUses()), o.took, o.warnings)
			}
		})
	}
}

func TestUselessTokenIsSentOnce(t *testing.T) {
	for name, c := range map[string]struct {
		token  string
		faults routes
	}{
		"refused":           {"expired", nil},
		"spent":             {goodToken, routes{graphQL: spent(http.StatusOK, `{"errors": [{"type": "RATE_LIMITED"}]}`, time.Hour)}},
		"spent, other type": {goodToken, routes{graphQL: spent(http.StatusOK, `{"errors": [{"type": "RATE_LIMIT"}]}`, time.Hour)}},
	} {
		t.Run(name, func(t *testing.T) {
			n := fakeGitHub{}.network(c.faults)
			o := run(t, n, check.Options{Token: c.token}, numbered(gh+"many/r%d/blob/main/src/core.go#L1", 120)...)
			assertEqual(t, o.tally(), map[string]int{"ok": 120})
			assertEqual(t, len(n.tokenUses()), 1)
			o.assertOneWarning(t, "going on without it")
			if o.took > time.Minute {
				t.Errorf("it waited %s", o.took)
			}
		})
	}
}

func TestGraphQLOutageFallsBackOnPages(t *testing.T) {
	o := run(t, fakeGitHub{}.network(routes{graphQL: reply(http.StatusBadGateway, "")}), withToken, numbered(gh+"many/r%d", 100)...)
	assertEqual(t, o.tally(), map[string]int{"ok": 100})
	o.assertOneWarning(t, "keeps failing")
}

func TestNullIsNotProof(t *testing.T) {
	expect(t, fakeGitHub{}.network(routes{graphQL: jsonReply(`{"data": {}}`)}), withToken, map[string]string{
		gh + "acme": "ok", tool + "/issues/1#issuecomment-5000000001": "ok", pinned + "/src/core.go#L40": "ok",
		tool + "/commit/1a2b3c4": "ok", tool + "/releases/tag/v1.0": "ok", tool + "#tool": "ok",
	})
}

func TestTokenConfirmsAMissingFileWithoutPages(t *testing.T) {
	n := fakeGitHub{}.network(nil)
	expect(t, n, withToken, map[string]string{tool + "/blob/main/src/none.go": "broken missing-path"})
	assertEqual(t, len(n.requests("github.com")), 0)
}

func TestWeakTokenProvesNothing(t *testing.T) {
	expect(t, fakeGitHub{}.network(routes{graphQL: jsonReply(`{"data": {}}`), "api.github.com/": func(w http.ResponseWriter, r *http.Request) {
		if tokenOf(r) != "" {
			notFound(w, r)
		} else {
			fakeGitHub{}.serveREST(w, r)
		}
	}}), withToken, map[string]string{tool + "/issues/3#issuecomment-3200": "ok", pinned + "/none": "broken missing-path"})
}

func TestHangingAPIIsGivenUpOn(t *testing.T) {
	n := fakeGitHub{}.network(routes{"api.github.com/": hang})
	o := run(t, n, check.Options{}, numbered(tool+"/issues/1#issuecomment-9%d", 100)...)
	assertEqual(t, o.tally(), map[string]int{"unverified timeout": 100})
	if sent := len(n.requests("api.github.com")); sent > 12 {
		t.Errorf("%d requests", sent)
	}
}

func TestOrganisationBarsTheTokenForItselfOnly(t *testing.T) {
	n := fakeGitHub{}.network(nil)
	o := expect(t, n, withToken, map[string]string{gh + "walled/garden/issues/3#issuecomment-3200": "ok", tool + "/issues/1": "ok"})
	o.assertOneWarning(t, "walled does not accept")
	assertEqual(t, len(n.requests("github.com/acme")), 0)
	assertEqual(t, len(n.tokenUses()), 1)
}

func TestTokenGoesOnlyToTheAPIOverHTTPS(t *testing.T) {
	n := fakeGitHub{}.network(routes{
		"api.github.com/repos/acme/tool/issues/98": redirect(http.StatusFound, "https://elsewhere.org/"),
		"api.github.com/repos/acme/tool/issues/99": redirect(http.StatusFound, "http://api.github.com/plain"),
	})
	run(t, n, withToken, tool+"/issues/98", tool+"/issues/99", pinned+"/src/core.go#L99", gist+"acme/abc123#gistcomment-7005", "https://api.github.com/user")
	assertEqual(t, len(n.requests("elsewhere.org")), 1)
	for _, r := range n.tokenUses() {
		if r.address != "api.github.com/graphql" && !strings.HasPrefix(r.address, "api.github.com/repos/") {
			t.Errorf("the token went to %s", r.address)
		}
	}
}

func TestPersistent429FromPagesEndsTheRunUntrusted(t *testing.T) {
	for name, limit := range map[string]http.HandlerFunc{
		"bare":             reply(http.StatusTooManyRequests, ""),
		"with Retry-After": reply(http.StatusTooManyRequests, "", "Retry-After", "20"),
	} {
		t.Run(name, func(t *testing.T) {
			n := fakeGitHub{}.network(routes{"github.com/": atFirst(5, fakeGitHub{}.servePage, limit)})
			o := run(t, n, check.Options{}, numbered(gh+"many/r%d", 200)...)
			assertEqual(t, o.tally(), map[string]int{"ok": 5, "unverified rate-limited": 195})
			if sent := len(n.requests("")); !errors.Is(o.err, check.ErrRateLimited) || sent > 50 || o.took > 5*time.Minute {
				t.Errorf("%d requests in %s, and the error %v", sent, o.took, o.err)
			}
		})
	}
}

func TestLimitedRESTLeavesCommentsUnverified(t *testing.T) {
	for name, limit := range map[string]http.HandlerFunc{
		"primary":   spent(http.StatusForbidden, "", time.Hour),
		"secondary": reply(http.StatusTooManyRequests, "", "Retry-After", "60"),
	} {
		t.Run(name, func(t *testing.T) {
			n := fakeGitHub{}.network(routes{"api.github.com/": limit})
			o := run(t, n, check.Options{}, append(numbered(tool+"/issues/1#issuecomment-9%d", 100), tool+"/issues/1")...)
			assertEqual(t, o.tally(), map[string]int{"ok": 1, "unverified rate-limited": 100})
			o.assertOneWarning(t, "set GITHUB_TOKEN")
			if sent := len(n.requests("api.github.com")); sent > 10 || o.took > 5*time.Minute {
				t.Errorf("%d requests in %s", sent, o.took)
			}
		})
	}
}
