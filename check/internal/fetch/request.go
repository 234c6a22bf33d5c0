package fetch

import (
	"net/http"
	"net/url"
	"time"
)

// A Request is a GET of URL, or a POST if it has a Body. Its hooks are optional.
type Request struct {
	URL  *url.URL
	Body []byte
	// Prepare sees each outgoing request, on every hop and retry, just before it is sent.
	Prepare func(*http.Request)
	// Want returns how many bytes of a successful reply's body to read. The default is none.
	Want func(*Response) int64
	// StopAt reports whether to return a redirect to next rather than follow it.
	StopAt func(next *url.URL) bool
	// Refresh sees each reply that is no redirect, while its body is held. It returns
	// the address that a page sends its reader on to, which is followed after a 2xx.
	Refresh func(*Response) string
	// Final reports whether a reply stands even though its status invites a retry.
	Final func(*Response) bool
	// NoRetry is for callers that have a better remedy than trying again.
	NoRetry bool
	// NoWait is for a request that can be done without: it fails as rate-limited
	// at once, rather than wait for a host that refuses requests.
	NoWait bool
	// Timeout replaces the client's, for a service that is known to be slow.
	Timeout time.Duration
	// Shared, if set, is consulted on every hop that sends no cookie.
	Shared *SharedReplies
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
	// Hops are the redirects that led here, or, if Stopped, that lead on to URL.
	Hops []Hop
	// Stopped reports that [Request.StopAt] declined URL, which was not fetched.
	Stopped bool
	// BrokeOff reports that the connection or the time ended in the body, on every try.
	BrokeOff bool

	// final marks a reply that stands although its status invites a retry.
	final bool
	// askAgain marks a refusal after which the request is to be repeated.
	askAgain bool
	// ownWait is a wait that the refusal asked for, and that only this address sits out.
	ownWait time.Duration
	// stalled means that the time ran out in the body.
	stalled bool
	// release gives back the memory that was set aside for Body.
	release func()
}

// OK reports whether the status is 2xx.
func (r *Response) OK() bool { return r.Status/100 == 2 }
