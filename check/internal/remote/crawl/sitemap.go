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
type sitemap struct {
	links   []extract.Link
	isIndex bool
}

// findSitemaps lists those that robots.txt names, or else sitemap.xml in the folder and
// at the root, and the start page if it may be one.
func (c *crawler) findSitemaps(s *crawledSite) {
	for _, address := range s.robots.sitemaps {
		c.addSitemap(s, extract.NewLink(address))
	}
	if !slices.ContainsFunc(s.sitemaps, func(next entry) bool { return s.isOnOrigin(next.url) }) {
		s.sitemaps = append(s.sitemaps, entry{url: s.at(s.folder.Path + "sitemap.xml")}, entry{url: s.at("/sitemap.xml")})
	}
	if s.start.Page.Format != extract.FormatHTML {
		s.sitemaps = append(s.sitemaps, entry{url: s.start.Landed})
	}
}

func (c *crawler) addSitemap(s *crawledSite, listing extract.Link) {
	if u, err := network.Parse(c.Follow(listing)); err == nil {
		s.sitemaps = append(s.sitemaps, entry{url: u, listing: &listing})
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

func (c *crawler) queueListed(ctx context.Context, s *crawledSite, at entry) {
	address := network.Address(at.url)
	listed, err := c.readSitemap(ctx, at)
	if err != nil && s.isOnOrigin(at.url) {
		c.fail(ctx, "the sitemap %s cannot be read, so pages may have been missed: %w", address, err)
	} else if err != nil {
		c.Warn(fmt.Sprintf("the sitemap %s, on another site, cannot be read: %v", address, err))
	}
	mayBeOwn := func(link extract.Link) bool {
		followed := c.Follow(link)
		return followed == "" || s.mayBeOnHost(followed)
	}
	if s.isOnOrigin(at.url) && !listed.isIndex && len(listed.links) > 0 && !slices.ContainsFunc(listed.links, mayBeOwn) {
		c.Warn(fmt.Sprintf("the sitemap %s lists only pages of another host, so none of them was read; "+
			"if this is that host's preview, --remap it", address))
	}
	for _, link := range listed.links {
		link.File = address
		if listed.isIndex {
			c.addSitemap(s, link)
		} else if u := c.admit(s, link); u != nil {
			s.queue = append(s.queue, entry{url: u, listing: new(link)})
		}
	}
}

// readSitemap returns what comes before any error. A guess that finds no sitemap is no error.
func (c *crawler) readSitemap(ctx context.Context, at entry) (listed sitemap, err error) {
	isGuess := at.listing == nil
	resp, v := c.file(ctx, at.url, maxSitemapBytes)
	if v.Status == verdict.OK {
		listed, err = parseSitemap(resp.Body)
	}
	isAbsent := v.Status != verdict.OK && !v.Reason.IsTransient()
	switch {
	case isGuess && (isAbsent || errors.Is(err, errNoSitemap)):
		return sitemap{}, nil
	case v.Status != verdict.OK:
		return sitemap{}, errors.New(v.Detail)
	case !resp.Complete:
		return listed, fmt.Errorf("it broke off, or is %w", textio.TooLargeError{Limit: maxSitemapBytes})
	}
	return listed, err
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

func (m *sitemap) add(address string, line, column int) {
	link := extract.NewLink(strings.TrimSpace(address))
	link.Line = line
	link.Column = column
	m.links = append(m.links, link)
}

func (m *sitemap) addLines(text []byte) error {
	for i, line := range strings.Split(string(text), "\n") {
		if address.IsHTTP(strings.TrimSpace(line)) {
			m.add(line, i+1, 1)
		}
	}
	if len(m.links) == 0 && len(bytes.TrimSpace(text)) > 0 {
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
			m.isIndex = true
		case name == "loc" || name == "link":
			line, column := decoder.InputPos()
			var location struct {
				Href string `xml:"href,attr"`
				Text string `xml:",chardata"`
			}
			if err := decoder.DecodeElement(&location, &element); err != nil {
				return err
			}
			m.add(cmp.Or(location.Href, location.Text), line, column)
		}
	}
}
