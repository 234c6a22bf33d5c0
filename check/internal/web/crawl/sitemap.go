package crawl

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"

	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/textio"
)

const (
	maxSitemaps = 100
	// maxSitemapBytes is the protocol's own limit, after decompression.
	maxSitemapBytes = 50 << 20
)

// A sitemap lists pages, or as an index further sitemaps (sitemaps.org/protocol.html).
type sitemap struct{ pages, sitemaps []extract.Link }

// A candidate is an address at which there may be a sitemap.
type candidate struct {
	url *url.URL
	// isNamed means that the site says there is one.
	isNamed bool
}

// findSitemaps lists those that robots.txt names, or else sitemap.xml in the folder and
// at the root, and the start page if it may be one.
func (c *crawler) findSitemaps(s *crawledSite) {
	var named []extract.Link
	for _, address := range s.robots.sitemaps {
		named = append(named, extract.NewLink(address))
	}
	s.sitemaps = c.candidates(named)
	if !slices.ContainsFunc(s.sitemaps, func(next candidate) bool { return s.isOnOrigin(next.url) }) {
		s.sitemaps = append(s.sitemaps,
			candidate{url: s.at(s.folder.Path + "sitemap.xml")}, candidate{url: s.at("/sitemap.xml")})
	}
	if s.start.Page.Format != extract.FormatHTML {
		s.sitemaps = append(s.sitemaps, candidate{url: s.start.Landed})
	}
}

// readSitemaps queues the pages that the site's next sitemaps list, until the queue has more than are wanted.
// The other sitemaps are needed only if some of those turn out to be no pages.
func (c *crawler) readSitemaps(ctx context.Context, s *crawledSite, wanted int) {
	for len(s.sitemaps) > 0 && len(s.queue) <= wanted && !c.stopped {
		next := s.sitemaps[0]
		s.sitemaps = s.sitemaps[1:]
		address := network.Address(next.url)
		switch {
		case s.sitemapsRead[address]:
		case len(s.sitemapsRead) == maxSitemaps:
			c.fail(ctx, "%s has more than %d sitemaps, and the rest were not read", s, maxSitemaps)
			s.sitemaps = nil
		default:
			s.sitemapsRead[address] = true
			c.queueListed(ctx, s, next)
		}
	}
}

func (c *crawler) queueListed(ctx context.Context, s *crawledSite, at candidate) {
	address := network.Address(at.url)
	listed, err := c.readSitemap(ctx, at)
	if err != nil && s.isOnOrigin(at.url) {
		c.fail(ctx, "the sitemap %s cannot be read, so pages may have been missed: %w", address, err)
	} else if err != nil {
		c.Warn(fmt.Sprintf("the sitemap %s, on another site, cannot be read: %v", address, err))
	}
	s.sitemaps = append(s.sitemaps, c.candidates(listed.sitemaps)...)
	if s.isOnOrigin(at.url) && c.isForAnotherHost(s, listed) {
		c.Warn(fmt.Sprintf("the sitemap %s lists only pages of another host, so none of them was read; "+
			"if this is that host's preview, --remap it", address))
	}
	for _, link := range listed.pages {
		link.File = address
		if u := c.admit(s, link); u != nil {
			s.queue = append(s.queue, entry{url: u, listing: new(link)})
		}
	}
}

func (c *crawler) isForAnotherHost(s *crawledSite, listed sitemap) bool {
	return len(listed.pages) > 0 && !slices.ContainsFunc(listed.pages, func(link extract.Link) bool {
		followed := c.Follow(link)
		return followed == "" || s.mayBeOnHost(followed)
	})
}

func (c *crawler) candidates(named []extract.Link) (all []candidate) {
	for _, link := range named {
		if u, err := network.Parse(c.Follow(link)); err == nil {
			all = append(all, candidate{u, true})
		}
	}
	return all
}

// readSitemap returns what comes before any error. A guess that finds no sitemap is no error.
func (c *crawler) readSitemap(ctx context.Context, at candidate) (sitemap, error) {
	resp, err := c.source.File(ctx, at.url, maxSitemapBytes)
	if v := verdictOf(resp, err); v.Status != verdict.OK {
		if at.isNamed || v.Reason.IsTransient() {
			return sitemap{}, errors.New(v.Detail)
		}
		return sitemap{}, nil
	}
	listed, err := parseSitemap(resp.Body)
	switch {
	case errors.Is(err, errNoSitemap) && !at.isNamed:
		return listed, nil
	case !resp.Complete:
		return listed, fmt.Errorf("it broke off, or is %w", textio.TooLargeError{Limit: maxSitemapBytes})
	}
	return listed, err
}

func verdictOf(resp *network.Response, err error) verdict.Verdict {
	if err != nil {
		return network.Explain(err)
	}
	return resp.Verdict()
}

var errNoSitemap = errors.New("it is neither a sitemap, nor a feed, nor a list of addresses")

// parseSitemap reads every form that the protocol allows: its own XML, RSS, Atom and plain text, each perhaps in gzip.
func parseSitemap(body []byte) (listed sitemap, err error) {
	if unzipped, notZipped := gzip.NewReader(bytes.NewReader(body)); notZipped == nil {
		body, err = textio.ReadAtMost(unzipped, maxSitemapBytes)
	}
	body = textio.Decode(body)
	parse := listed.addLines
	if bytes.HasPrefix(bytes.TrimSpace(body), []byte("<")) {
		parse = listed.addXML
	}
	err = cmp.Or(err, parse(body))
	return listed, err
}

func linkAt(text string, line, column int) extract.Link {
	link := extract.NewLink(strings.TrimSpace(text))
	link.Line = line
	link.Column = column
	return link
}

func (m *sitemap) addLines(text []byte) error {
	for i, line := range strings.Split(string(text), "\n") {
		if address.IsHTTP(strings.TrimSpace(line)) {
			m.pages = append(m.pages, linkAt(line, i+1, 1))
		}
	}
	if len(m.pages) == 0 && len(bytes.TrimSpace(text)) > 0 {
		return errNoSitemap
	}
	return nil
}

// addXML is as lenient as search engines are, which take a bare & in an address.
func (m *sitemap) addXML(text []byte) error {
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.Strict = false
	decoder.Entity = xml.HTMLEntity
	decoder.CharsetReader = charset.NewReaderLabel
	list := &m.pages
	for root := ""; ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) && root != "" {
			return nil
		}
		element, isStart := token.(xml.StartElement)
		if root == "" && isStart {
			root = element.Name.Local
		}
		isPastProlog := isStart || err != nil
		switch name := element.Name.Local; {
		case isPastProlog && !slices.Contains([]string{"urlset", "sitemapindex", "rss", "RDF", "feed"}, root):
			return errNoSitemap
		case err != nil:
			return err
		case name == "sitemapindex":
			list = &m.sitemaps
		case name == "loc" || name == "link":
			line, column := decoder.InputPos()
			var location struct {
				Href string `xml:"href,attr"`
				Text string `xml:",chardata"`
			}
			if err := decoder.DecodeElement(&location, &element); err != nil {
				return err
			}
			*list = append(*list, linkAt(cmp.Or(location.Href, location.Text), line, column))
		}
	}
}
