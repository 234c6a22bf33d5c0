package platform

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"

	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/verdict"
)

// A session sends a run's requests to one API.
type session struct {
	client *network.Client
	host   string
	quota  *network.Quota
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
		got.status, got.otherwise = resp.Status, resp.Verdict()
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
