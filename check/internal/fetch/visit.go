package fetch

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"

	"golang.org/x/net/publicsuffix"
)

// maxHops is where browsers give up too.
const maxHops = 20

// A visit is one request and its redirects. Each has its own cookies, so that
// no verdict depends on which links happened to be checked before.
type visit struct {
	*Client
	req     Request
	cookies *cookiejar.Jar
	waits
}

func newVisit(c *Client, req Request) *visit {
	jar, _ := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // It never fails.
	return &visit{Client: c, req: req, cookies: jar}
}

func (v *visit) follow(ctx context.Context) (*Response, error) {
	var hops []Hop
	seen := map[string]bool{}
	for at := v.req.URL; ; {
		// Coming back with a new cookie is no loop: some sites set one that way.
		state := fmt.Sprint(at, v.cookies.Cookies(at))
		if seen[state] || len(hops) > maxHops {
			return nil, errRedirectLoop
		}
		seen[state] = true

		resp, err := v.doWithRetries(ctx, at)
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
	case http.StatusOK:
		if v.req.Refresh != nil {
			location = v.req.Refresh(resp)
		}
	}
	if location == "" {
		return hop, false
	}
	var err error
	if hop.To, err = resolve(resp.URL, location); err != nil {
		return hop, false
	}
	// A page that refreshes itself is where the reader stays.
	return hop, !resp.OK() || WithoutFragment(hop.To) != WithoutFragment(resp.URL)
}

// WithoutFragment returns the address of the page that u points into.
func WithoutFragment(u *url.URL) string {
	page := *u
	page.Fragment, page.RawFragment = "", ""
	return page.String()
}

// A Hop is one redirect.
type Hop struct {
	To        *url.URL
	Permanent bool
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
	request, err := http.NewRequestWithContext(ctx, method, WithoutFragment(at), body)
	if err != nil {
		return nil, errInvalidURL
	}
	request.Header.Set("User-Agent", userAgent)
	// Some sites answer 404 to a client that does not ask for HTML.
	request.Header.Set("Accept", "text/html,application/xhtml+xml,*/*;q=0.8")
	request.Header.Set("Accept-Language", "en,*;q=0.5")
	if at.User != nil {
		password, _ := at.User.Password()
		request.SetBasicAuth(at.User.Username(), password)
	}
	for _, cookie := range v.cookies.Cookies(at) {
		request.AddCookie(cookie)
	}
	if v.req.Prepare != nil {
		v.req.Prepare(request)
	}
	return request, nil
}

func (v *visit) keepCookies(at *url.URL, reply *http.Response) {
	v.cookies.SetCookies(at, reply.Cookies())
}
