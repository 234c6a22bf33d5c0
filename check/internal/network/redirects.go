package network

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/sanitize"
)

const (
	// maxHops is where browsers give up too.
	maxHops = 20
	// maxArrivals allows one return to an address, as a server may remember its visitors without cookies.
	maxArrivals = 2
)

// Do sends the request and follows its redirects. [Explain] says what an error means.
func (c *Client) Do(ctx context.Context, request Request) (*Response, error) {
	var hops []Hop
	// Coming back with a new cookie is no loop: some sites set one that way.
	type state struct {
		address string
		cookies int
	}
	arrivals := map[state]int{}
	req := &call{Request: &request, at: request.URL, cookies: new(cookieJar)}
	for {
		now := state{WithoutFragment(req.at), len(req.cookies.received)}
		arrivals[now]++
		if arrivals[now] > maxArrivals || len(hops) > maxHops {
			return nil, errRedirectLoop
		}
		if err := c.refusalFor(req.at); err != nil {
			return nil, err
		}
		resp, err := c.sendOrShare(ctx, req)
		if err != nil {
			return nil, err
		}
		hop, ok := nextHop(resp)
		if !ok {
			resp.Hops = hops
			return resp, nil
		}
		hops = append(hops, hop)
		req.at = hop.To
		if req.StopAt != nil && req.StopAt(req.at) {
			return &Response{URL: req.at, Status: resp.Status, Header: resp.Header, Hops: hops, Stopped: true}, nil
		}
	}
}

// refusalFor returns why an address must not be asked for, or nil.
func (c *Client) refusalFor(u *url.URL) error {
	if !c.opts.AllowPrivate && IsPrivateHost(u.Hostname()) {
		return errPrivateAddress
	}
	hasSession := u.User != nil || c.opts.Headers(u) != nil
	verb := address.ActionOf(Address(u), hasSession).Verb
	if verb == "" && sanitize.IsWebhook(Address(u)) {
		verb = "webhook"
	}
	if verb != "" {
		return &failure{
			verdict.ActsOnVisit, "opening it would act on " + u.Hostname() + " (" + verb + "), so that is left to its owner",
		}
	}
	return nil
}

func nextHop(resp *Response) (Hop, bool) {
	hop := Hop{Permanent: resp.Status == http.StatusMovedPermanently || resp.Status == http.StatusPermanentRedirect}
	if location := resp.Header.Get("Location"); resp.isRedirect() && location != "" {
		hop.To, _ = Resolve(resp.URL, location) // A malformed one leads nowhere.
	} else if to := resp.inspection.Refresh; resp.OK() && to != nil && WithoutFragment(to) != WithoutFragment(resp.URL) {
		hop.To = to // A page that refreshes itself is where the reader stays.
	}
	hop.ByLanguage = slices.ContainsFunc(resp.Header.Values("Vary"), func(names string) bool {
		return strings.Contains(strings.ToLower(names), "accept-language")
	})
	return hop, hop.To != nil
}
