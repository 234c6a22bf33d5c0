package fetch

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

const (
	// maxHops is where browsers give up too.
	maxHops = 20
	// maxArrivals allows one return to an address, as a server may remember its visitors without cookies.
	maxArrivals = 2
)

// A visit is one request and its redirects. Each has its own cookies, so that
// no verdict depends on which links happened to be checked before.
type visit struct {
	*Client
	req     Request
	cookies cookieJar
	waits
}

func newVisit(c *Client, req Request) *visit {
	return &visit{Client: c, req: req}
}

func (v *visit) follow(ctx context.Context) (*Response, error) {
	var hops []Hop
	// Coming back with a new cookie is no loop: some sites set one that way.
	type state struct {
		address string
		cookies int
	}
	arrivals := map[state]int{}
	for at := v.req.URL; ; {
		now := state{WithoutFragment(at), len(v.cookies.received)}
		if arrivals[now]++; arrivals[now] > maxArrivals || len(hops) > maxHops {
			return nil, errRedirectLoop
		}

		resp, err := v.replyAt(ctx, at)
		if err != nil {
			return nil, err
		}
		resp.Hops = hops
		hop, ok := v.nextHop(resp)
		resp.release() // Its hooks have read the body by now.
		if !ok {
			return resp, nil
		}
		hops, at = append(hops, hop), hop.To
		if v.req.StopAt != nil && v.req.StopAt(at) {
			return &Response{URL: at, Status: resp.Status, Header: resp.Header, Hops: hops, Stopped: true}, nil
		}
	}
}

func (v *visit) nextHop(resp *Response) (Hop, bool) {
	var hop Hop
	var location string
	switch resp.Status {
	case http.StatusMovedPermanently, http.StatusPermanentRedirect:
		location, hop.Permanent = resp.Header.Get("Location"), true
	case http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect:
		location = resp.Header.Get("Location")
	default:
		if v.req.Refresh != nil {
			if target := v.req.Refresh(resp); resp.OK() {
				location = target
			}
		}
	}
	if location == "" {
		return hop, false
	}
	var err error
	if hop.To, err = Resolve(resp.URL, location); err != nil {
		return hop, false
	}
	hop.ByLanguage = slices.ContainsFunc(resp.Header.Values("Vary"), func(names string) bool {
		return strings.Contains(strings.ToLower(names), "accept-language")
	})
	// A page that refreshes itself is where the reader stays.
	return hop, !resp.OK() || WithoutFragment(hop.To) != WithoutFragment(resp.URL)
}

// A Hop is one redirect.
type Hop struct {
	To        *url.URL
	Permanent bool
	// ByLanguage reports that the server may answer otherwise for another Accept-Language.
	ByLanguage bool
}

// MovedTo returns where the redirects lead for as long as they are permanent, or nil.
func (r *Response) MovedTo() *url.URL {
	var to *url.URL
	for _, hop := range r.Hops {
		if !hop.Permanent {
			break
		}
		to = hop.To
	}
	return to
}

func (v *visit) newRequest(ctx context.Context, at *url.URL) (*http.Request, error) {
	method, body := http.MethodGet, io.Reader(nil)
	if v.req.Body != nil {
		method, body = http.MethodPost, bytes.NewReader(v.req.Body)
	}
	request, err := http.NewRequestWithContext(ctx, method, at.Scheme+"://"+at.Host, body)
	if err != nil {
		return nil, errInvalidURL
	}
	request.URL = forSending(at)
	request.Header.Set("User-Agent", userAgent)
	// Some sites answer 404 to a client that does not ask for HTML.
	request.Header.Set("Accept", "text/html,application/xhtml+xml,*/*;q=0.8")
	request.Header.Set("Accept-Language", "en,*;q=0.5")
	if at.User != nil {
		password, _ := at.User.Password()
		request.SetBasicAuth(at.User.Username(), password)
	}
	if cookies := v.cookies.headerFor(at); cookies != "" {
		request.Header.Set("Cookie", cookies)
	}
	if v.req.Prepare != nil {
		v.req.Prepare(request)
	}
	return request, nil
}
