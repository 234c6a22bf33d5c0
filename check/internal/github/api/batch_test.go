package api_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/checktest"
	"github.com/linkvet/linkvet/check/internal/github/githubtest"
	"github.com/linkvet/linkvet/extract"
)

const (
	gh     = "https://github.com/"
	tool   = gh + "acme/tool"
	pinned = tool + "/blob/" + githubtest.OldSHA
)

var withToken = check.Options{Token: githubtest.Token}

// repositories returns links to as many repositories.
func repositories(count int) []string { return checktest.Numbered(gh+"many/r%d", count) }

// sizedGraphQL lets a test answer a query by the number of repositories in it, and records those numbers.
func sizedGraphQL(answer func(size int) http.HandlerFunc) (n *checktest.Network, sizes *[]int) {
	var mu sync.Mutex
	sizes = new([]int)
	return githubtest.GitHub{}.Network(checktest.Routes{githubtest.GraphQL: func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		size := bytes.Count(body, []byte("repository("))
		mu.Lock()
		*sizes = append(*sizes, size)
		mu.Unlock()
		answer(size)(w, r)
	}}), sizes
}

func after(wait time.Duration) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(wait)
		githubtest.GitHub{}.ServeGraphQL(w, r)
	}
}

func TestBatchesGrowWhileAnswersAreQuick(t *testing.T) {
	n, sizes := sizedGraphQL(func(int) http.HandlerFunc { return after(100 * time.Millisecond) })
	o := checktest.Run(t, n, withToken, checktest.Numbered(gh+"many/r%d/issues/1", 1550)...)
	checktest.AssertEqual(t, o.Tally(), map[string]int{"ok": 1550})
	checktest.AssertEqual(t, *sizes, append([]int{50}, slices.Repeat([]int{100}, 15)...))
}

// busiestMinute returns the most requests that started within any sixty seconds.
func busiestMinute(requests []checktest.Request) (most int) {
	first := 0
	for last, r := range requests {
		for r.At.Sub(requests[first].At) >= time.Minute {
			first++
		}
		most = max(most, last-first+1)
	}
	return most
}

func TestGraphQLKeepsToItsTimeInEachMinute(t *testing.T) {
	const reply = 2500 * time.Millisecond
	n, _ := sizedGraphQL(func(int) http.HandlerFunc { return after(reply) })
	o := checktest.Run(t, n, withToken, repositories(8000)...)
	if used := time.Duration(busiestMinute(n.TokenUses())) * reply; used > time.Minute || o.Took > 4*time.Minute {
		t.Errorf("%s were used in one minute, and it took %s", used, o.Took)
	}
}

func TestRESTKeepsToItsRequestsInEachMinute(t *testing.T) {
	n := githubtest.GitHub{}.Network(nil)
	n.Latency = 20 * time.Millisecond
	o := checktest.Run(t, n, withToken, checktest.Numbered(tool+"/issues/9%04d", 2000)...)
	checktest.AssertEqual(t, o.Tally(), map[string]int{"broken missing-issue": 2000})
	if most := busiestMinute(n.Requests("api.github.com/repos")); most > 900 || most < 800 {
		t.Errorf("%d requests in one minute", most)
	}
}

func tooFast(wait string) http.HandlerFunc {
	return checktest.Reply(http.StatusForbidden,
		`{"message": "You have exceeded a secondary rate limit."}`, "Retry-After", wait)
}

func TestRefusalOfThePaceLowersIt(t *testing.T) {
	answer := checktest.AtFirst(1, tooFast("5"), after(time.Second))
	n, _ := sizedGraphQL(func(int) http.HandlerFunc { return answer })
	o := checktest.Run(t, n, withToken, repositories(6000)...)
	checktest.AssertEqual(t, o.Tally(), map[string]int{"ok": 6000})
	if most := busiestMinute(n.TokenUses()); most > 30 || len(o.Warnings) > 0 {
		t.Errorf("%d queries in one minute, and the warnings %q", most, o.Warnings)
	}
}

func TestRefusalOfThePaceIsNoSpentQuota(t *testing.T) {
	n, _ := sizedGraphQL(func(int) http.HandlerFunc { return tooFast("600") })
	checktest.Run(t, n, withToken, tool).AssertOneWarning(t, "too fast")
	o := checktest.Run(t, n, withToken, repositories(700)...)
	if said := fmt.Sprint(o.Err, o.Warnings, o.Findings[699].Detail); strings.Contains(said, "spent") || o.Err == nil {
		t.Errorf("the run says %s", said)
	}
}

func TestBatchesShrinkWhenAnswersAreSlow(t *testing.T) {
	n, sizes := sizedGraphQL(func(size int) http.HandlerFunc {
		return after(time.Duration(size) * 160 * time.Millisecond)
	})
	checktest.Run(t, n, withToken, repositories(150)...)
	checktest.AssertEqual(t, *sizes, []int{50, 25, 25, 25, 25})
}

func TestHeavyBatchIsHalved(t *testing.T) {
	for name, refusal := range map[string]http.HandlerFunc{
		"502":            checktest.Reply(http.StatusBadGateway, ""),
		"timeout":        checktest.Hang,
		"resource limit": githubtest.JSON(`{"data": {"r0": null}, "errors": [{"type": "RESOURCE_LIMITS_EXCEEDED"}]}`),
	} {
		t.Run(name, func(t *testing.T) {
			n, sizes := sizedGraphQL(func(size int) http.HandlerFunc {
				if size > 15 {
					return refusal
				}
				return after(time.Second)
			})
			// Every link is then queued before the first reply, so no late one starts a second batch beside the halves.
			n.Latency = time.Millisecond
			checktest.AssertEqual(t, checktest.Run(t, n, withToken, repositories(1000)...).Tally(), map[string]int{"ok": 1000})
			checktest.AssertEqual(t, (*sizes)[:7], []int{50, 25, 13, 12, 25, 13, 12})
			if refused := slices.DeleteFunc(*sizes, func(size int) bool { return size <= 15 }); len(refused) > 15 {
				t.Errorf("it kept running into the limit: %v", refused)
			}
		})
	}
}

func TestBatchesGrowBackAfterAHiccup(t *testing.T) {
	n := githubtest.GitHub{}.Network(checktest.Routes{
		githubtest.GraphQL: checktest.AtFirst(1, checktest.Reply(http.StatusBadGateway, ""), after(time.Second)),
	})
	checktest.Run(t, n, withToken, repositories(6000)...)
	if points := len(n.TokenUses()); points > 6000/80 {
		t.Errorf("%d queries", points)
	}
}

func TestLinksThatTrickleInShareBatches(t *testing.T) {
	n := githubtest.GitHub{}.Network(nil)
	synctest.Test(t, func(t *testing.T) {
		_, err := check.Links(t.Context(), func(yield func(extract.Link, error) bool) {
			for _, address := range repositories(600) {
				time.Sleep(50 * time.Millisecond)
				yield(extract.NewLink(address), nil)
			}
		}, check.Options{Token: githubtest.Token, Transport: n})
		if points := len(n.TokenUses()); err != nil || points > 55 {
			t.Errorf("%d queries in 30 seconds, and the error %v", points, err)
		}
	})
}

func TestGraphQLIsTakenUpAgainAfterAnOutage(t *testing.T) {
	n := githubtest.GitHub{}.Network(checktest.Routes{githubtest.GraphQL: func(w http.ResponseWriter, r *http.Request) {
		if time.Now().UTC().Minute() < 3 { // Virtual time starts on the hour.
			w.WriteHeader(http.StatusBadGateway)
		} else {
			githubtest.GitHub{}.ServeGraphQL(w, r)
		}
	}})
	n.Latency = time.Second
	o := checktest.Run(t, n, withToken, repositories(5000)...)
	checktest.AssertEqual(t, o.Tally(), map[string]int{"ok": 5000})
	o.AssertOneWarning(t, "keeps failing")
	if overREST := len(n.Requests("api.github.com/repos/")); overREST == 0 || overREST > 3000 {
		t.Errorf("%d links were checked over REST", overREST)
	}
}
