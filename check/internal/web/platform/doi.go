package platform

import (
	"context"
	"net/http"
	"net/url"

	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// doi leads to publishers, most of whom turn programs away. The handle API
// proves that the name is registered, which is what a citation needs.
type doi struct{}

func (doi) api() API {
	return API{Host: "doi.org", Limits: network.Limits{Concurrency: 4}, BatchSize: 1}
}

var doiPath = lazyregexp.New(`^/(?i:doi:)?(10\.[\d.]+/.+)$`)

func (doi) identify(u *url.URL) (subject, bool) {
	if u.Host != "doi.org" && u.Host != "dx.doi.org" && u.Host != "www.doi.org" {
		return subject{}, false
	}
	name := firstGroup(doiPath, u.Path)
	return subject{id: name}, name != ""
}

func (doi) lookUp(ctx context.Context, s *session, _ string, ids []string) []verdict.Verdict {
	// The codes are those of the DOI Handbook's REST API.
	const found, notFound = 1, 100
	type handle struct{ ResponseCode int }
	got := get[handle](ctx, s, "/api/handles/"+ids[0], url.Values{"type": {"URL"}})
	v := got.otherwise
	switch {
	case got.body == nil:
	case got.status == http.StatusOK && got.body.ResponseCode == found:
		v = alive("")
	case got.status == http.StatusNotFound && got.body.ResponseCode == notFound:
		v = verdict.For(verdict.NotFound, "the DOI "+ids[0]+" is not registered")
	}
	return []verdict.Verdict{v}
}
