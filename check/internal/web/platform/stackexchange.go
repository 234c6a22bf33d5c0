package platform

import (
	"cmp"
	"context"
	"html"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// stackExchange turns programs away from its pages. Its API allows an address
// 300 requests a day and 30 a second: see api.stackexchange.com/docs/throttle.
type stackExchange struct{}

func (stackExchange) api() API {
	return API{
		Host: "api.stackexchange.com", Limits: network.Limits{Concurrency: 1, Interval: 100 * time.Millisecond}, BatchSize: 100,
	}
}

var (
	stackExchangeSite = lazyregexp.New(`^(?:[a-z\d.]+\.stackexchange\.com|(?:[a-z]{2}\.)?(?:meta\.)?` +
		`(?:(?:stackoverflow|superuser|serverfault|askubuntu|stackapps)\.com|mathoverflow\.net))$`)
	notQuestionSite = lazyregexp.New(`^(?:api|chat|data|area51|blog|openid)\.`)
	// A longer number would overflow the API's integers, and fail its whole batch.
	postPath       = lazyregexp.New(`^/(?:questions|q|a|posts)/([1-9]\d{0,8})(?:/|$)`)
	answerPath     = lazyregexp.New(`^/questions/\d+/[^/]+/([1-9]\d{0,8})/?$`)
	answerFragment = lazyregexp.New(`^(?:answer-)?([1-9]\d{0,8})$`)
)

// identify prefers the answer that a link names to its question.
func (stackExchange) identify(u *url.URL) (subject, bool) {
	site := strings.TrimPrefix(u.Host, "www.")
	if !stackExchangeSite().MatchString(site) || notQuestionSite().MatchString(site) {
		return subject{}, false
	}
	post := firstGroup(postPath, u.Path)
	return subject{site, cmp.Or(firstGroup(answerPath, u.Path), firstGroup(answerFragment, u.Fragment), post)}, post != ""
}

type postList struct {
	Items []struct {
		PostID int `json:"post_id"`
		Title  string
	}
	HasMore        bool `json:"has_more"`
	QuotaRemaining *int `json:"quota_remaining"`
	Backoff        int
	ErrorName      string `json:"error_name"`
}

func (stackExchange) lookUp(ctx context.Context, s *session, site string, ids []string) []verdict.Verdict {
	got := get[postList](ctx, s, "/2.3/posts/"+strings.Join(ids, ";"), url.Values{"site": {site}, "pagesize": {"100"}})
	verdicts := slices.Repeat([]verdict.Verdict{got.otherwise}, len(ids))
	list := got.body
	if list == nil {
		return verdicts
	}
	const day = 24 * time.Hour
	s.quota.PauseFor(time.Duration(list.Backoff) * time.Second)
	if list.QuotaRemaining != nil && *list.QuotaRemaining <= 0 {
		s.quota.PauseFor(day)
	}
	if list.ErrorName == "throttle_violation" {
		s.quota.PauseFor(day)
		return slices.Repeat([]verdict.Verdict{s.rateLimited()}, len(ids))
	}

	titles := map[string]string{}
	for _, post := range list.Items {
		titles[strconv.Itoa(post.PostID)] = html.UnescapeString(post.Title)
	}
	_, hasStranger := titles["0"]
	isWhole := got.status == http.StatusOK && list.Items != nil && !list.HasMore && !hasStranger
	for i, id := range ids {
		if title, listed := titles[id]; listed {
			verdicts[i] = alive(title)
		} else if isWhole {
			verdicts[i] = verdict.For(verdict.NotListed,
				"Stack Exchange does not list post "+id+": it was deleted, merged or moved to another site")
		}
	}
	return verdicts
}
