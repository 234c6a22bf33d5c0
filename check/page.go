package check

import (
	"context"
	"errors"
	"fmt"
	"mime"

	"github.com/linkvet/linkvet/check/internal/fetch"
	"github.com/linkvet/linkvet/check/internal/web"
	"github.com/linkvet/linkvet/extract"
)

// OpenPage is [Checker.OpenPage] with a Checker of its own, which shares its limits with no other.
func OpenPage(ctx context.Context, address string, opts Options) (extract.Page, error) {
	opts.CacheFile = ""
	c, err := New(opts)
	if err != nil {
		return extract.Page{}, err
	}
	page, err := c.OpenPage(ctx, address)
	return page, errors.Join(err, c.Close()) //nolint:contextcheck // There is no cache to save.
}

// OpenPage fetches a page whose links are to be checked, under the same limits
// and guards as a check. It is what [extract.Options.OpenPage] needs.
func (c *Checker) OpenPage(ctx context.Context, address string) (page extract.Page, err error) {
	u, err := fetch.Parse(address)
	if err != nil {
		return page, err
	}
	err = c.onSoundNetwork(ctx, func(ctx context.Context) (err error) {
		page, err = pageOf(c.client.Do(ctx, fetch.Request{URL: u, Want: fetch.WholeBody}))
		return err
	})
	return page, err
}

// pageOf turns the outcome of a request into a page, or into why there is none.
func pageOf(resp *fetch.Response, err error) (extract.Page, error) {
	switch {
	case err != nil:
		return extract.Page{}, errors.New(fetch.Explain(err).Detail)
	case resp.Stopped:
		return extract.Page{}, errors.New("it redirects to " + resp.URL.Host + ", whose pages are not crawled")
	case !resp.OK():
		return extract.Page{}, errors.New(resp.Verdict().Detail)
	case !resp.Complete && (len(resp.Body) > 0 || resp.BrokeOff): // A crawl reads only HTML.
		return extract.Page{}, fmt.Errorf("the page broke off, or is over the limit of %d MiB", fetch.MaxBodyBytes>>20)
	}
	page := extract.Page{URL: fetch.Address(resp.URL), Format: extract.FormatOf(resp.URL.Path), Body: resp.Body}
	if mediaType, _, _ := mime.ParseMediaType(resp.Header.Get("Content-Type")); mediaType == "text/markdown" {
		page.Format = extract.FormatMarkdown
	} else if web.IsHTML(resp.Header) {
		page.Format = extract.FormatHTML
	}
	return page, nil
}
