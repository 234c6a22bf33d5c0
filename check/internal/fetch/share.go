package fetch

import (
	"bytes"
	"context"
	"net/url"

	"github.com/klauspost/compress/s2"

	"github.com/linkvet/linkvet/check/internal/memo"
)

const sharedReplyBytes = 64 << 20

// SharedReplies let requests whose redirects meet fetch the page only once, as
// a crawl's /guide and /guide/ do. The requests must have the same context and Want.
type SharedReplies struct {
	recent *memo.Recent[string, sharedReply]
}

// A sharedReply has its body compressed.
type sharedReply struct {
	Response
	err error
}

// NewSharedReplies returns an empty store, which forgets its oldest replies once it is full.
func NewSharedReplies() *SharedReplies {
	return &SharedReplies{memo.NewRecent(sharedReplyBytes, func(address string, r sharedReply) int {
		const fixedBytes = 2 << 10 // mostly headers
		if r.err != nil || !r.OK() {
			return memo.Discard
		}
		return fixedBytes + len(address) + len(r.Body)
	})}
}

// replyAt fetches one hop of the visit, unless another visit has.
func (v *visit) replyAt(ctx context.Context, at *url.URL) (*Response, error) {
	if v.req.Shared == nil || v.cookies.headerFor(at) != "" {
		return v.doWithRetries(ctx, at)
	}
	shared := v.req.Shared.recent.Get(WithoutFragment(at), func() sharedReply {
		resp, err := v.doWithRetries(ctx, at)
		if err != nil {
			return sharedReply{err: err}
		}
		defer resp.release()
		kept := sharedReply{Response: *resp}
		kept.Body, kept.release = bytes.Clone(s2.Encode(nil, resp.Body)), func() {} // The copy has no spare capacity.
		return kept
	})
	if shared.err != nil {
		return nil, shared.err
	}
	v.cookies.keep(at, shared.Header)
	resp, err := shared.Response, error(nil)
	resp.URL = at
	resp.Body, err = s2.Decode(nil, shared.Body)
	return &resp, err
}
