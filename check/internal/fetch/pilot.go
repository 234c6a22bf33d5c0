package fetch

import (
	"net/http"
	"net/http/httptrace"
	"sync"
	"time"

	"github.com/linkvet/linkvet/check/internal/memo"
)

// pilotWait is as long as a host's first connection holds up its other requests.
const pilotWait = time.Second

// pilots lets the first request to a host connect before the others try. With
// HTTP/2 they then share its connection, where net/http would have had each
// shake hands for one of its own, only to throw it away.
type pilots struct {
	next      http.RoundTripper
	connected memo.Map[string, chan struct{}]
}

func (p *pilots) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Scheme != "https" {
		return p.next.RoundTrip(request)
	}
	isFirst := false
	connected := p.connected.Get(request.URL.Host, func() chan struct{} {
		isFirst = true
		return make(chan struct{})
	})
	if isFirst {
		letOthersGo := sync.OnceFunc(func() { close(connected) })
		defer letOthersGo()
		defer time.AfterFunc(pilotWait, letOthersGo).Stop()
		trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { letOthersGo() }}
		return p.next.RoundTrip(request.WithContext(httptrace.WithClientTrace(request.Context(), trace)))
	}
	select {
	case <-connected:
	case <-request.Context().Done():
	}
	return p.next.RoundTrip(request)
}
