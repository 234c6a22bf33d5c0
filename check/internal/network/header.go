package network

import (
	"maps"
	"net/http"
	"net/url"
	"sync"
)

// credentials are the user's headers, and a record of where they have been used.
type credentials struct {
	headersFor func(*url.URL) http.Header
	// sentTo has the hosts whose requests got a header, at once or after a redirect.
	sentTo sync.Map
}

// add runs on every hop, so no redirect can carry a header to another host.
func (c *credentials) add(request *http.Request, start *url.URL) {
	if headers := c.headersFor(request.URL); headers != nil {
		maps.Copy(request.Header, headers)
		c.sentTo.Store(start.Hostname(), true)
	}
}

// HasSentHeaders reports whether one of the user's headers may have shaped what was learned by asking a host.
func (c *Client) HasSentHeaders(hostname string) bool {
	_, found := c.credentials.sentTo.Load(hostname)
	return found
}
