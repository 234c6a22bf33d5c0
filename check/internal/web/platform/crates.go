package platform

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// cratesIO serves its application for every path. Its API allows one request a
// second, from a client that names itself.
type cratesIO struct{}

func (cratesIO) api() API {
	return API{Host: "crates.io", Limits: network.Limits{Concurrency: 1, Interval: time.Second}, BatchSize: 1}
}

// cratePath captures the name and a full version. Other pages, such as /versions, exist if the crate does.
var cratePath = lazyregexp.New(`^/crates/([\w-]+)(/\d+\.\d+\.\d+[\w.+-]*)?(?:/|$)`)

func (cratesIO) identify(u *url.URL) (subject, bool) {
	if u.Host != "crates.io" && u.Host != "www.crates.io" {
		return subject{}, false
	}
	match := cratePath().FindStringSubmatch(u.Path)
	if match == nil {
		return subject{}, false
	}
	return subject{id: strings.ToLower(match[1]) + match[2]}, true
}

func (cratesIO) lookUp(ctx context.Context, s *session, _ string, ids []string) []verdict.Verdict {
	type crateOrVersion struct {
		Crate   struct{ Name string }
		Version struct{ Crate string }
		Errors  []struct{ Detail string }
	}
	// Without an empty include, the reply lists the features of every version, and can be 20 MB.
	got := get[crateOrVersion](ctx, s, "/api/v1/crates/"+ids[0], url.Values{"include": {""}})
	v := got.otherwise
	switch body := got.body; {
	case body == nil:
	case got.status == http.StatusOK && body.Crate.Name+body.Version.Crate != "":
		v = alive(cmp.Or(body.Crate.Name, body.Version.Crate))
	// A bare "Not Found" is about the API's route, not about the crate.
	case got.status == http.StatusNotFound && len(body.Errors) > 0 && strings.Contains(body.Errors[0].Detail, "crate"):
		v = verdict.For(verdict.NotFound, "crates.io has no crate "+strings.Replace(ids[0], "/", " with the version ", 1))
	}
	return []verdict.Verdict{v}
}
