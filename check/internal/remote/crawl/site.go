package crawl

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/address"
)

// A crawledSite is the origin and folder of a start page, after its redirects, and how far its crawl has got.
type crawledSite struct {
	start  visit
	folder url.URL
	robots robots
	// isClosed means that robots.txt could not be had, which allows nothing.
	isClosed bool

	queue []entry
	// sitemaps have yet to be read.
	sitemaps     []entry
	sitemapsRead map[string]bool
	// These count the pages that were read, that the site has refused, and that robots.txt has turned down.
	pages, refused, disallowed int
	// hasLinksOfItsOwn means that some page with links was more than a script's shell.
	hasLinksOfItsOwn bool
}

// An entry is an address to visit.
type entry struct {
	url *url.URL
	// listing is its place in a sitemap or in robots.txt, if that is where it was found.
	listing *extract.Link
	// isFromFallback means that it was found on a fallback, other than the start page.
	isFromFallback bool
}

func newSite(start visit) *crawledSite {
	at := start.Landed
	folder := "/" + strings.TrimPrefix(at.Path[:strings.LastIndexByte(at.Path, '/')+1], "/")
	// A home page that sends its reader on to one language still means the whole site.
	if asked := start.url; asked.Hostname() == at.Hostname() && cmp.Or(asked.Path, "/") == "/" {
		folder = "/"
	}
	return &crawledSite{
		start: start, folder: url.URL{Scheme: at.Scheme, User: at.User, Host: at.Host, Path: folder},
		sitemapsRead: map[string]bool{},
	}
}

func (s *crawledSite) String() string { return s.folder.Redacted() }

// at returns the address of a path on the site's origin.
func (s *crawledSite) at(path string) *url.URL {
	u := s.folder
	u.Path = path
	return &u
}

// mayBeOnHost spares most other addresses the parser. Only that knows an international name.
func (s *crawledSite) mayBeOnHost(link string) bool {
	isSameHost := address.Hostname(link) == address.Hostname(s.folder.Scheme+"://"+s.folder.Host)
	isInternational := link != "" && strings.Contains(s.folder.Host, "xn--")
	return isSameHost || isInternational
}

func (s *crawledSite) isOnOrigin(u *url.URL) bool {
	return u.Scheme == s.folder.Scheme && u.Host == s.folder.Host
}

func (s *crawledSite) contains(u *url.URL) bool {
	return s.isOnOrigin(u) && strings.HasPrefix(u.Path+"/", s.folder.Path)
}

func (s *crawledSite) allows(u *url.URL) bool { return s.robots.allows(u.RequestURI()) }

func (s *crawledSite) mayRead(u *url.URL) bool { return s.contains(u) && s.allows(u) }
