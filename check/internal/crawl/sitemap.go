package crawl

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/xml"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"

	"github.com/linkvet/linkvet/check/internal/fetch"
)

const (
	maxSitemaps = 100
	// maxSitemapBytes is the protocol's own limit, after decompression.
	maxSitemapBytes = 50 << 20
)

// A sitemap lists pages, or as an index further sitemaps (sitemaps.org/protocol.html).
type sitemap struct {
	Pages    []string `xml:"url>loc"`
	Sitemaps []string `xml:"sitemap>loc"`
}

// sitemapPages returns the pages in the scope that its sitemaps list. Those are
// the ones that robots.txt names, or else sitemap.xml in the folder and at the root.
func (s *scope) sitemapPages(ctx context.Context, client *fetch.Client, warn func(string)) (pages []*url.URL) {
	if s.robots == nil {
		return nil
	}
	queue := s.onOrigin(s.robots.Sitemaps)
	if len(queue) == 0 {
		queue = []*url.URL{s.at(s.folder.Path + "sitemap.xml"), s.at("/sitemap.xml")}
	}
	for asked := map[string]bool{}; len(queue) > 0; queue = queue[1:] {
		address := fetch.Address(queue[0])
		if asked[address] {
			continue
		}
		if asked[address] = true; len(asked) > maxSitemaps {
			warn(fmt.Sprintf("only the first %d sitemaps were read", maxSitemaps))
			break
		}
		resp, err := client.Do(ctx, fetch.Request{URL: queue[0], Want: fetch.WholeBody})
		if err != nil || !resp.OK() {
			continue
		}
		if !resp.Complete {
			warn(fmt.Sprintf("only a part of the sitemap %s was read: it broke off, or is over %d MiB", queue[0].Redacted(), fetch.MaxBodyBytes>>20))
		}
		listed := parseSitemap(resp.Body)
		queue = append(queue, s.onOrigin(listed.Sitemaps)...)
		pages = append(pages, slices.DeleteFunc(s.onOrigin(listed.Pages), func(u *url.URL) bool { return !s.contains(u) })...)
	}
	return pages
}

// parseSitemap returns what comes before any error, which for a page that is no sitemap is nothing.
func parseSitemap(body []byte) (listed sitemap) {
	var content io.Reader = bytes.NewReader(body)
	if unzipped, err := gzip.NewReader(bytes.NewReader(body)); err == nil {
		content = io.LimitReader(unzipped, maxSitemapBytes)
	}
	decoder := xml.NewDecoder(content)
	decoder.CharsetReader = charset.NewReaderLabel
	_ = decoder.Decode(&listed) // See above.
	return listed
}

func (s *scope) onOrigin(addresses []string) (parsed []*url.URL) {
	for _, address := range addresses {
		if u, err := fetch.Parse(strings.TrimSpace(address)); err == nil && s.isOnOrigin(u) {
			parsed = append(parsed, u)
		}
	}
	return parsed
}
