package platform_test

import (
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/checktest"
)

// stackExchange lists the posts of stackoverflow.com whose ids are odd, and adds more to each reply.
func stackExchange(more string) *checktest.Network {
	return checktest.Routes{"api.stackexchange.com/2.3/posts/{ids}": func(w http.ResponseWriter, r *http.Request) {
		var items []string
		ids := strings.Split(r.PathValue("ids"), ";")
		for _, id := range ids {
			if n, _ := strconv.Atoi(id); n%2 == 1 && r.URL.Query().Get("site") == "stackoverflow.com" {
				items = append(items, `{"post_id": `+id+`}`)
			}
		}
		if size, _ := strconv.Atoi(r.URL.Query().Get("pagesize")); len(ids) > min(size, 100) {
			json(http.StatusBadRequest, `{"error_name": "bad_parameter"}`)(w, r)
			return
		}
		json(http.StatusOK, `{"items": [`+strings.Join(items, ",")+`]`+more+`}`)(w, r)
	}}.Network()
}

func TestStackExchangeAddresses(t *testing.T) {
	const so = "https://stackoverflow.com/"
	n := stackExchange("")
	checktest.Expect(t, n, check.Options{}, map[string]string{
		so + "questions/1/slug": "ok", so + "q/3/42": "ok",
		"http://www.stackoverflow.com/a/5": "ok", so + "posts/7/revisions": "ok",
		so + "questions/2": notListed, so + "questions/1/slug/4#4": notListed, so + "questions/1/slug#answer-6": notListed,
		so + "questions/1/slug#comment8_1": "ok", "https://unix.stackexchange.com/q/1": notListed,
		// These are no posts, so their pages are fetched.
		so + "questions/tagged/go": "broken not-found", so + "q/99999999999": "broken not-found",
		"https://chat.stackexchange.com/q/1": "broken not-found",
	})
	checktest.AssertEqual(t, len(n.Requests("api.stackexchange.com")), 2)
}

func TestStackExchangeLimits(t *testing.T) {
	const limited = "unverified rate-limited"
	for name, c := range map[string]struct {
		network  *checktest.Network
		want     map[string]int
		requests int
		leastGap time.Duration
	}{
		"batches":      {stackExchange(""), map[string]int{"ok": 125, notListed: 125}, 3, time.Second / 30},
		"backoff":      {stackExchange(`, "backoff": 10`), map[string]int{"ok": 125, notListed: 125}, 3, 10 * time.Second},
		"more to come": {stackExchange(`, "has_more": true`), map[string]int{"ok": 125, surprise: 125}, 3, 0},
		"quota": {
			stackExchange(`, "quota_remaining": 0`), map[string]int{"ok": 50, notListed: 50, limited: 150}, 1, 0,
		},
		"throttled": {
			checktest.Routes{"/": json(http.StatusBadRequest, `{"error_name": "throttle_violation"}`)}.Network(),
			map[string]int{limited: 250}, 1, 0,
		},
		"no list": {checktest.Routes{"/": json(http.StatusOK, `{}`)}.Network(), map[string]int{surprise: 250}, 3, 0},
		"other fields": {
			checktest.Routes{"/": json(http.StatusOK, `{"items": [{"id": 1}]}`)}.Network(), map[string]int{surprise: 250}, 3, 0,
		},
	} {
		t.Run(name, func(t *testing.T) {
			checktest.AssertEqual(t, checktest.Run(t, c.network, check.Options{},
				checktest.Numbered("https://stackoverflow.com/q/1%03d", 250)...).Tally(), c.want)
			sent := c.network.Requests("api.")
			checktest.AssertEqual(t, len(sent), c.requests)
			for i := 1; i < len(sent); i++ {
				if gap := sent[i].At.Sub(sent[i-1].At); gap < c.leastGap {
					t.Errorf("request %d came after %s", i, gap)
				}
			}
		})
	}
}
