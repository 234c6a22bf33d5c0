package network

import (
	"net/http"
	"net/url"
	"time"
)

// A Request is a GET of URL, or a POST if it has a Body. Only URL must be set.
type Request struct {
	URL  *url.URL
	Body []byte
	// Header adds to the usual headers, or replaces them.
	Header http.Header
	// Token is sent as a bearer's to the origin of URL, and to no other.
	Token string

	// Want returns how many bytes of a successful reply's body to read. The default is none.
	Want func(*Response) int64
	// Inspect sees each reply that is no redirect, while memory is set aside for its body.
	Inspect func(*Response) Inspection
	// StopAt reports whether to return a redirect to next rather than follow it.
	StopAt func(next *url.URL) bool

	// NoRetry is for callers that have a better remedy than trying again.
	NoRetry bool
	// NoWait is for a request that can be done without: it fails as rate-limited
	// at once, rather than wait for a host that refuses requests.
	NoWait bool
	// Timeout replaces the client's, for a service that is known to be slow.
	Timeout time.Duration
	// Quota is what the service counts the request against.
	Quota *Quota
	// Shared has the replies that this request may take in place of its own.
	Shared *Store
}

// An Inspection is what a caller makes of a reply, as far as the client needs to know.
type Inspection struct {
	// IsFinal means that the reply stands even though its status invites a retry.
	IsFinal bool
	// OverQuota is set if the API has refused the request because of its quota.
	OverQuota OverQuota
	// Refresh is where a page sends its reader on to. It is followed after a 2xx.
	Refresh *url.URL
}

// WholeBody is a [Request.Want] that reads up to the cap.
func WholeBody(*Response) int64 { return MaxBodyBytes }

// A Response is the last reply in a chain of redirects.
type Response struct {
	URL    *url.URL
	Status int
	Header http.Header
	Body   []byte
	// Complete reports whether Body is all of it.
	Complete bool
	// BrokeOff reports that the connection or the time ended in the body, on every try.
	BrokeOff bool
	// Hops are the redirects that led here, or, if Stopped, that lead on to URL.
	Hops []Hop
	// Stopped reports that [Request.StopAt] declined URL, which was not fetched.
	Stopped bool
	// Took is how long the server took, without any wait for a turn.
	Took time.Duration

	inspection Inspection
	// verified means that it came over TLS with a good certificate.
	verified bool
	// stalled is the timeout, if the time ran out in the body.
	stalled error
}

// OK reports whether the status is 2xx.
func (r *Response) OK() bool { return r.Status/100 == 2 }

func (r *Response) isRedirect() bool {
	switch r.Status {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther,
		http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return true
	}
	return false
}

func (req *Request) inspect(resp *Response) {
	if req.Inspect != nil && !resp.isRedirect() {
		resp.inspection = req.Inspect(resp)
	}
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
