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

// OpenPage fetches a page whose links are to be checked, under the same limits
// and guards as a check. It is what [extract.Options.OpenPage] needs.
func OpenPage(ctx context.Context, address string, opts Options) (extract.Page, error) {
	opts.setDefaults()
	client := opts.newClient()
	defer client.Close()
	u, err := fetch.Parse(address)
	if err != nil {
		return extract.Page{}, err
	}
	resp, err := client.Do(ctx, fetch.Request{URL: u, Want: fetch.WholeBody})
	switch {
	case err != nil:
		return extract.Page{}, errors.New(fetch.Explain(err).Detail)
	case !resp.OK():
		return extract.Page{}, errors.New(resp.Verdict().Detail)
	case !resp.Complete:
		return extract.Page{}, fmt.Errorf("the page broke off, or is over the limit of %d MiB", fetch.MaxBodyBytes>>20)
	}
	page := extract.Page{URL: resp.URL.String(), Format: extract.FormatOf(resp.URL.Path), Body: resp.Body}
	if mediaType, _, _ := mime.ParseMediaType(resp.Header.Get("Content-Type")); mediaType == "text/markdown" {
		page.Format = extract.FormatMarkdown
	} else if web.IsHTML(resp.Header) {
		page.Format = extract.FormatHTML
	}
	return page, nil
}
