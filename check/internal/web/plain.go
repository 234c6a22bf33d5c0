package web

import (
	"bytes"
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/verdict"
)

// maxPlainBytes is more than a notice has. A longer answer is a real file.
const maxPlainBytes = 2 << 10

// A plainAnswer is a short reply that is empty, plain text or JSON. It may be what a site gives for any address.
type plainAnswer struct {
	mediaType string
	text      block
	isEmpty   bool
}

func isPlain(header http.Header) bool {
	mediaType := mediaTypeOf(header)
	return mediaType == "text/plain" || mediaType == "application/json" || strings.HasSuffix(mediaType, "+json")
}

// readPlain returns nil for a reply of any other kind. The text may quote asked, which led to it.
func readPlain(resp *network.Response, asked *url.URL) *plainAnswer {
	isEmpty := len(bytes.TrimSpace(resp.Body)) == 0
	isEmptyPage := isEmpty && IsHTML(resp.Header)
	isBare := isPlain(resp.Header) || isEmptyPage
	if resp.Status != http.StatusOK || !resp.Complete || !isBare {
		return nil
	}
	return &plainAnswer{mediaTypeOf(resp.Header), newContentBuilder(asked, resp.URL).headlines.hash(resp.Body), isEmpty}
}

// comparePlain returns the verdict on a plain answer that a made-up address gets too, and else the zero Verdict.
func (c *Checker) comparePlain(ctx context.Context, got *reply) verdict.Verdict {
	own := got.plain
	probe := c.probeFolder(ctx, got, got.URL, folderOf(got.URL))
	switch {
	case probe.err != nil || !probe.OK() || probe.plain == nil || probe.URL.Path == got.URL.Path ||
		probe.plain.mediaType != own.mediaType || !probe.plain.text.equals(own.text):
		return verdict.Verdict{}
	case own.isEmpty || isHome(got.URL):
		return verdict.For(verdict.CatchAll, "the site gives the same bare answer for any address")
	}
	return verdict.For(verdict.Soft404, "it gets the same short answer as a made-up address on that site")
}
