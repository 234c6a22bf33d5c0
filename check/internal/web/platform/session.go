package platform

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/verdict"
)

// linger is how long a batch that is not full waits for another link.
const linger = 200 * time.Millisecond

// A session sends a run's requests to one API.
type session struct {
	platform platform
	client   *network.Client
	host     string
	quota    *network.Quota

	batchers memo.Map[string, *network.Batcher[*lookup]] // by group
	// sending lets one batch go at a time, so that each heeds the pause that the last was told of.
	sending chan struct{}
}

// A lookup is one item of a batch.
type lookup struct {
	id      string
	verdict verdict.Verdict
}

func newSession(p platform, client *network.Client) *session {
	api := p.api()
	quota := client.NewQuota(network.QuotaOptions{Service: api.Host, Concurrency: api.Limits.Concurrency})
	return &session{platform: p, client: client, host: api.Host, quota: quota, sending: make(chan struct{}, 1)}
}

func (s *session) ask(ctx context.Context, named subject) verdict.Verdict {
	if s.platform.api().BatchSize == 1 {
		return s.platform.lookUp(ctx, s, named.group, []string{named.id})[0]
	}
	item := &lookup{id: named.id}
	s.batchers.Get(named.group, func() *network.Batcher[*lookup] { return s.newBatcher(named.group) }).Do(ctx, item)
	return item.verdict
}

func (s *session) newBatcher(group string) *network.Batcher[*lookup] {
	return network.NewBatcher(network.BatchOptions[*lookup]{
		Linger: linger,
		Weight: func(*lookup) int { return 1 },
		Limits: func() (int, int) { return s.platform.api().BatchSize, 1 },
		Send: func(ctx context.Context, batch []*lookup) {
			s.sending <- struct{}{}
			defer func() { <-s.sending }()
			ids := make([]string, len(batch))
			for i, item := range batch {
				ids[i] = item.id
			}
			for i, v := range s.platform.lookUp(ctx, s, group, ids) {
				batch[i].verdict = v
			}
		},
	})
}

// An answer is an API's reply. Its status is zero if there was none.
type answer[Body any] struct {
	status int
	// body is nil unless the reply was JSON of the expected shape.
	body *Body
	// otherwise is the verdict if the caller can make nothing of the answer. It is always unverified.
	otherwise verdict.Verdict
}

// get asks the API at a path, once any pause is over.
func get[Body any](ctx context.Context, s *session, path string, query url.Values) answer[Body] {
	var got answer[Body]
	resp, err := s.client.Do(ctx, network.Request{
		URL:    &url.URL{Scheme: "https", Host: s.host, Path: path, RawQuery: query.Encode()},
		Header: http.Header{"Accept": {"application/json"}},
		Want:   network.WholeBody,
		Quota:  s.quota,
	})
	switch {
	case errors.Is(err, network.ErrQuotaSpent):
		got.otherwise = s.rateLimited()
	case err != nil:
		got.otherwise = network.Explain(err)
	default:
		if body := new(Body); json.Unmarshal(resp.Body, body) == nil {
			got.body = body
		}
		got.status = resp.Status
		got.otherwise = resp.Verdict()
		got.otherwise.HTTPStatus = 0 // It is not the page's.
	}
	if got.otherwise.Status != verdict.Unverified {
		got.otherwise = verdict.For(verdict.UnexpectedReply, "the API at "+s.host+" gave no answer that could be understood")
	}
	return got
}

func (s *session) rateLimited() verdict.Verdict {
	return verdict.For(verdict.RateLimited, "the API at "+s.host+" takes no more requests from this address for now")
}

func alive(title string) verdict.Verdict { return verdict.Verdict{Status: verdict.OK, Title: title} }
