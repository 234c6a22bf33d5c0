package platform

import (
	"cmp"
	"context"
	"html"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// Stack Exchange turns programs away from its pages. Its API has a small quota, so posts are asked about in batches.
const (
	postsInBatch = 100
	// linger is how long a batch that is not full waits for another link.
	linger = 200 * time.Millisecond
)

var (
	stackExchangeSite = lazyregexp.New(`^(?:[a-z\d.]+\.stackexchange\.com|(?:[a-z]{2}\.)?(?:meta\.)?` +
		`(?:(?:stackoverflow|superuser|serverfault|askubuntu|stackapps)\.com|mathoverflow\.net))$`)
	notQuestionSite = lazyregexp.New(`^(?:api|chat|data|area51|blog|openid)\.`)
	// A longer number would overflow the API's integers, and fail its whole batch.
	postPath       = lazyregexp.New(`^/(?:questions|q|a|posts)/([1-9]\d{0,8})(?:/|$)`)
	answerPath     = lazyregexp.New(`^/questions/\d+/[^/]+/([1-9]\d{0,8})/?$`)
	answerFragment = lazyregexp.New(`^(?:answer-)?([1-9]\d{0,8})$`)
)

// postOf returns SITE/NUMBER. It prefers the answer that a link names to its question.
func postOf(u *url.URL) string {
	site := strings.TrimPrefix(u.Host, "www.")
	if !stackExchangeSite().MatchString(site) || notQuestionSite().MatchString(site) || !postPath().MatchString(u.Path) {
		return ""
	}
	answer := cmp.Or(firstGroup(answerPath, u.Path), firstGroup(answerFragment, u.Fragment))
	return site + "/" + cmp.Or(answer, firstGroup(postPath, u.Path))
}

// A post is one item of a batch.
type post struct {
	number  string
	verdict verdict.Verdict
}

func lookUpPost(ctx context.Context, s *session, id string) verdict.Verdict {
	site, number, _ := strings.Cut(id, "/")
	batcher := s.batchers.Get(site, func() *network.Batcher[*post] {
		return network.NewBatcher(network.BatchOptions[*post]{
			Linger: linger,
			Weight: func(*post) int { return 1 },
			Limits: func() (int, int) { return postsInBatch, 1 },
			Send:   func(ctx context.Context, batch []*post) { s.lookUpPosts(ctx, site, batch) },
		})
	})
	item := &post{number: number}
	batcher.Do(ctx, item)
	return item.verdict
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

func (s *session) lookUpPosts(ctx context.Context, site string, batch []*post) {
	s.sending <- struct{}{}
	defer func() { <-s.sending }()
	var numbers []string
	for _, item := range batch {
		numbers = append(numbers, item.number)
	}
	list, status, otherwise := get[postList](ctx, s, "/2.3/posts/"+strings.Join(numbers, ";"),
		url.Values{"site": {site}, "pagesize": {strconv.Itoa(postsInBatch)}})

	s.quota.PauseFor(time.Duration(list.Backoff) * time.Second)
	isSpent := list.QuotaRemaining != nil && *list.QuotaRemaining <= 0
	if isSpent || list.ErrorName == "throttle_violation" {
		s.quota.PauseFor(24 * time.Hour)
		otherwise = s.rateLimited()
	}

	titles := map[string]string{}
	for _, listed := range list.Items {
		titles[strconv.Itoa(listed.PostID)] = html.UnescapeString(listed.Title)
	}
	_, hasStranger := titles["0"]
	isWhole := status == http.StatusOK && list.Items != nil && !list.HasMore && !hasStranger
	for _, item := range batch {
		item.verdict = otherwise
		if title, isListed := titles[item.number]; isListed {
			item.verdict = alive(title)
		} else if isWhole {
			item.verdict = verdict.For(verdict.NotListed,
				"Stack Exchange does not list post "+item.number+": it was deleted, merged or moved to another site")
		}
	}
}
