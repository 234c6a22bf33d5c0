package api_test

import (
	"errors"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/checktest"
	"github.com/linkvet/linkvet/check/internal/github/githubtest"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

// spent answers as GitHub does when a quota comes back after a while.
func spent(status int, body string, while time.Duration) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		checktest.Reply(status, body, "X-Ratelimit-Remaining", "0", "X-Ratelimit-Reset",
			strconv.FormatInt(time.Now().Add(while).Unix(), 10))(w, r)
	}
}

// hourly serves an allowance of requests in each hour, and refuses the rest.
func hourly(allowance, status int, refusal string, serve http.HandlerFunc) http.HandlerFunc {
	var mu sync.Mutex
	used := map[time.Time]int{}
	return func(w http.ResponseWriter, r *http.Request) {
		reset := time.Now().Truncate(time.Hour).Add(time.Hour)
		mu.Lock()
		used[reset]++
		isSpent := used[reset] > allowance
		mu.Unlock()
		if isSpent {
			spent(status, refusal, time.Until(reset))(w, r)
		} else {
			serve(w, r)
		}
	}
}

const rateLimited = `{"errors": [{"type": "RATE_LIMITED"}]}`

func hourlyGraphQL(points int) http.HandlerFunc {
	return hourly(points, http.StatusOK, rateLimited, githubtest.GitHub{}.ServeGraphQL)
}

func TestMaxWaitSitsOutEachHour(t *testing.T) {
	for name, c := range map[string]struct {
		faults checktest.Routes
		links  []string
		want   string
	}{
		"GraphQL": {checktest.Routes{githubtest.GraphQL: hourlyGraphQL(3)}, repositories(1000), "ok"},
		"REST": {
			checktest.Routes{"api.github.com/": hourly(30, http.StatusForbidden, "", githubtest.GitHub{}.ServeREST)},
			checktest.Numbered(tool+"/issues/9%d", 100), "broken missing-issue",
		},
	} {
		t.Run(name, func(t *testing.T) {
			var waits []string
			opts := check.Options{Token: githubtest.Token, MaxWait: time.Hour, Waiting: func(what string, until time.Time) {
				waits = append(waits, what+until.UTC().Round(time.Minute).Format(" 15:04"))
			}}
			n := githubtest.GitHub{}.Network(c.faults)
			o := checktest.Run(t, n, opts, c.links...)
			checktest.AssertEqual(t, o.Tally(), map[string]int{c.want: len(c.links)})
			checktest.AssertEqual(t, waits, []string{"GitHub's quota 01:00", "GitHub's quota 02:00", "GitHub's quota 03:00"})
			if pages := len(n.Requests("github.com")); pages > 0 || o.Err != nil || len(o.Warnings) > 0 {
				t.Errorf("%d pages, the error %v and the warnings %q", pages, o.Err, o.Warnings)
			}
		})
	}
}

func TestLargeRunStopsWhenItMayNotWait(t *testing.T) {
	n := githubtest.GitHub{}.Network(checktest.Routes{
		githubtest.GraphQL: hourlyGraphQL(2), "a.org/": checktest.Reply(http.StatusNoContent, ""),
	})
	n.Latency = 100 * time.Millisecond
	o := checktest.Run(t, n, withToken, append(repositories(3000), "https://a.org/")...)
	checktest.AssertEqual(t, o.Tally(), map[string]int{"ok": 150 + 1, "unverified rate-limited": 2850})
	checktest.AssertEqual(t, o.Findings[2999].Repo, "many/r2999")
	reset := time.Date(2000, 1, 1, 1, 0, 0, 0, time.UTC).Local()
	for _, part := range []string{"--max-wait", "--cache", reset.Format("15:04")[:4]} {
		if !errors.Is(o.Err, check.ErrRateLimited) || !strings.Contains(o.Err.Error(), part) {
			t.Errorf("the error lacks %q: %v", part, o.Err)
		}
	}
	if sent := len(n.Requests("")); sent > 10 || o.Took > 5*time.Second {
		t.Errorf("%d requests in %s", sent, o.Took)
	}
}

func TestStoppedRunResumesWhenTheQuotaIsBack(t *testing.T) {
	n := githubtest.GitHub{}.Network(checktest.Routes{githubtest.GraphQL: hourlyGraphQL(2)})
	n.Latency = 100 * time.Millisecond
	synctest.Test(t, func(t *testing.T) {
		findings, err := check.Links(t.Context(), func(yield func(extract.Link, error) bool) {
			for _, address := range repositories(3000) {
				yield(extract.NewLink(address), nil)
			}
			time.Sleep(61 * time.Minute)
			yield(extract.NewLink(gh+"acme/tool"), nil)
		}, check.Options{Token: githubtest.Token, Transport: n})
		checktest.AssertEqual(t, checktest.VerdictOf(findings[3000]), "ok")
		checktest.AssertEqual(t, errors.Is(err, check.ErrRateLimited), true)
	})
}

func TestSmallRunGoesOnWithoutTheQuota(t *testing.T) {
	for _, errorType := range []string{"RATE_LIMITED", "RATE_LIMIT"} {
		n := githubtest.GitHub{}.Network(checktest.Routes{
			githubtest.GraphQL: spent(http.StatusOK, `{"errors": [{"type": "`+errorType+`"}]}`, time.Hour),
		})
		o := checktest.Run(t, n, withToken, checktest.Numbered(gh+"many/r%d/blob/main/src/core.go#L1", 500)...)
		checktest.AssertEqual(t, o.Tally(), map[string]int{"ok": 500})
		checktest.AssertEqual(t, len(n.Requests("api.github.com/graphql")), 1)
		o.AssertOneWarning(t, "going on without it")
		if o.Took > 2*time.Minute || o.Err != nil {
			t.Errorf("it took %s, with the error %v", o.Took, o.Err)
		}
	}
}

func TestTokenIsTakenUpAgainWhenItsHourIsOver(t *testing.T) {
	n := githubtest.GitHub{}.Network(checktest.Routes{
		githubtest.GraphQL: hourlyGraphQL(1),
		"api.github.com/":  hourly(1, http.StatusForbidden, "", githubtest.GitHub{}.ServeREST),
	})
	synctest.Test(t, func(t *testing.T) {
		findings, err := check.Links(t.Context(), func(yield func(extract.Link, error) bool) {
			for _, address := range checktest.Numbered(gh+"many/r%d/issues/1", 4) {
				yield(extract.NewLink(address), nil)
				time.Sleep(25 * time.Minute)
			}
		}, check.Options{Token: githubtest.Token, Transport: n})
		// Only the API knows an issue's state.
		var states []verdict.State
		for _, f := range findings {
			states = append(states, f.State)
		}
		checktest.AssertEqual(t, states, []verdict.State{verdict.Open, "", "", verdict.Open})
		if err != nil {
			t.Error(err)
		}
	})
}

func TestWaitingInVainComesToAnEnd(t *testing.T) {
	n := githubtest.GitHub{}.Network(checktest.Routes{
		githubtest.GraphQL: checktest.Reply(http.StatusForbidden, "", "Retry-After", "1"),
	})
	o := checktest.Run(t, n, withToken, repositories(1000)...)
	if sent := len(n.TokenUses()); !errors.Is(o.Err, check.ErrRateLimited) || sent > 10 || o.Took > 3*time.Minute {
		t.Errorf("%d requests in %s, and the error %v", sent, o.Took, o.Err)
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
			n := githubtest.GitHub{}.Network(checktest.Routes{
				githubtest.GraphQL: checktest.AtFirst(1, limit, githubtest.GitHub{}.ServeGraphQL),
			})
			o := checktest.Run(t, n, withToken, tool)
			if len(n.TokenUses()) != 2 || len(o.Warnings) > 0 || o.Took < 30*time.Second || o.Took > 62*time.Second {
				t.Errorf("%d requests in %s, with the warnings %q", len(n.TokenUses()), o.Took, o.Warnings)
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
			o := checktest.Run(t, n, check.Options{},
				append(checktest.Numbered(tool+"/issues/1#issuecomment-9%d", 100), tool+"/issues/1")...)
			checktest.AssertEqual(t, o.Tally(), map[string]int{"ok": 1, "unverified rate-limited": 100})
			o.AssertOneWarning(t, "set GITHUB_TOKEN")
			if sent := len(n.Requests("api.github.com")); sent > 12 || o.Took > 5*time.Minute {
				t.Errorf("%d requests in %s", sent, o.Took)
			}
		})
	}
}

func TestPrivateRepositoryWhileQuotasAreSpent(t *testing.T) {
	routes := checktest.Routes{
		githubtest.GraphQL: spent(http.StatusOK, `{"errors": [{"type": "RATE_LIMITED"}]}`, time.Hour),
	}
	secret := gh + "acme/secret"
	checktest.Expect(t, githubtest.GitHub{}.Network(routes), withToken,
		map[string]string{secret: "suspect private-repository"})

	routes["api.github.com/repos/"] = spent(http.StatusForbidden, `{"message": "API rate limit exceeded"}`, time.Hour)
	checktest.Expect(t, githubtest.GitHub{}.Network(routes), withToken,
		map[string]string{secret: "unverified rate-limited"})
}
