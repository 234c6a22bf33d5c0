package crawl

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/address"
)

// A site is the origin and folder of a start page, after its redirects, and how far its crawl has got.
type site struct {
	start  visit
	folder url.URL
	robots robots
	// isClosed means that robots.txt could not be had, which allows nothing.
	isClosed bool

	queue []entry
	// These count the pages that were read, that the site has refused, and that robots.txt has turned down.
	pages, refused, disallowed int
	// hasLinksOfItsOwn means that some page with links was more than a script's shell.
	hasLinksOfItsOwn bool
}

// An entry is an address to visit.
type entry struct {
	url *url.URL
	// listing is its place in a sitemap, if that is where it was found.
	listing *extract.Link
	// isFromFallback means that it was found on a fallback, other than the start page.
	isFromFallback bool
}

func newSite(start visit) *site {
	at := start.Landed
	folder := "/" + strings.TrimPrefix(at.Path[:strings.LastIndexByte(at.Path, '/')+1], "/")
	// A home page that sends its reader on to one language still means the whole site.
	if asked := start.url; asked.Hostname() == at.Hostname() && cmp.Or(asked.Path, "/") == "/" {
		folder = "/"
	}
	return &site{start: start, folder: url.URL{Scheme: at.Scheme, User: at.User, Host: at.Host, Path: folder}}
}

func (s *site) String() string { return s.folder.Redacted() }

// at returns the address of a path on the site's origin.
func (s *site) at(path string) *url.URL {
	u := s.folder
	u.Path = path
	return &u
}

// mayBeOnHost spares most other addresses the parser. Only that knows an international name.
func (s *site) mayBeOnHost(link string) bool {
	return link != "" && (address.Hostname(link) == address.Hostname(s.folder.Scheme+"://"+s.folder.Host) ||
		strings.Contains(s.folder.Host, "xn--"))
}

func (s *site) isOnOrigin(u *url.URL) bool {
	return u.Scheme == s.folder.Scheme && u.Host == s.folder.Host
}

func (s *site) contains(u *url.URL) bool {
	return s.isOnOrigin(u) && strings.HasPrefix(u.Path+"/", s.folder.Path)
}

func (s *site) allows(u *url.URL) bool { return s.robots.allows(u.RequestURI()) }
