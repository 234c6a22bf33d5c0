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
	// unlocked has the hosts whose requests got a header, at once or after a redirect.
	unlocked sync.Map
}

// add runs on every hop, so no redirect can carry a header to another host.
func (c *credentials) add(request *http.Request, start *url.URL) {
	if headers := c.headersFor(request.URL); headers != nil {
		maps.Copy(request.Header, headers)
		c.unlocked.Store(start.Hostname(), true)
	}
}

// HasUnlocked reports whether one of the user's headers may have shaped what was learned by asking a host.
func (c *Client) HasUnlocked(hostname string) bool {
	_, unlocked := c.credentials.unlocked.Load(hostname)
	return unlocked
}
