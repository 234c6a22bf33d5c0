package network

import (
	"bytes"
	"context"
	"net/http"

	"github.com/klauspost/compress/snappy"

	"github.com/linkvet/linkvet/check/internal/memo"
)

const storeBytes = 128 << 20

// A Store keeps the replies of some hosts, so that a crawl and the checks of its
// links fetch each page once, also where redirects meet. It forgets the oldest
// once it is full. The requests that share it must have the same context and Want.
type Store struct {
	keeps   func(host string) bool
	replies *memo.Recent[storeKey, storedReply]
}

// A storeKey has the agent, since some sites answer each in its own way.
type storeKey struct{ address, agent string }

// A storedReply has its body compressed.
type storedReply struct {
	Response
	err error
}

// NewStore returns an empty Store for the hosts that keeps is true of.
func NewStore(keeps func(host string) bool) *Store {
	return &Store{keeps, memo.NewRecent(storeBytes, func(key storeKey, r storedReply) int {
		const fixedBytes = 2 << 10 // mostly headers
		if r.err != nil || r.Status >= http.StatusBadRequest {
			return memo.Discard
		}
		return fixedBytes + len(key.address) + len(r.Body)
	})}
}

func (c *Client) sendOrShare(ctx context.Context, req *call) (own *Response, err error) {
	if req.Shared == nil || !req.Shared.keeps(req.at.Host) || req.cookies.headerFor(req.at) != "" {
		return c.sendWithRetries(ctx, req)
	}
	stored := req.Shared.replies.Get(storeKey{WithoutFragment(req.at), req.Header.Get("User-Agent")}, func() storedReply {
		if own, err = c.sendWithRetries(ctx, req); err != nil {
			return storedReply{err: err}
		}
		kept := storedReply{Response: *own}
		kept.Body = bytes.Clone(snappy.Encode(nil, own.Body)) // The copy has no spare capacity.
		kept.inspection = Inspection{}
		return kept
	})
	if own != nil || stored.err != nil {
		return own, stored.err
	}
	resp := stored.Response
	resp.URL = req.at
	if resp.Body, err = snappy.Decode(nil, stored.Body); err != nil {
		return nil, err
	}
	req.cookies.keep(req.at, resp.Header)
	req.inspect(&resp)
	return &resp, nil
}
