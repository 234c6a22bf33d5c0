package crawl

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/temoto/robotstxt"

	"github.com/linkvet/linkvet/check/internal/fetch"
)

// agent is the name by which robots.txt can single linkvet out.
const agent = "linkvet"

// A scope is the origin and folder of a start page, after its redirects.
type scope struct {
	folder     url.URL
	startLinks []*url.URL
	robots     *robotstxt.RobotsData // nil disallows everything
	// disallowed counts the addresses in the scope that robots.txt has turned down.
	disallowed int
}

func newScope(start *url.URL, links []*url.URL) *scope {
	folder := "/" + strings.TrimPrefix(start.Path[:strings.LastIndexByte(start.Path, '/')+1], "/")
	return &scope{folder: url.URL{Scheme: start.Scheme, User: start.User, Host: start.Host, Path: folder}, startLinks: links}
}

func (s *scope) String() string { return s.folder.Redacted() }

// at returns the address of a path on the scope's origin.
func (s *scope) at(path string) *url.URL {
	u := s.folder
	u.Path = path
	return &u
}

func (s *scope) isOnOrigin(u *url.URL) bool {
	return u.Scheme == s.folder.Scheme && u.Host == s.folder.Host
}

func (s *scope) contains(u *url.URL) bool {
	return s.isOnOrigin(u) && strings.HasPrefix(u.Path+"/", s.folder.Path)
}

func (s *scope) allows(u *url.URL) bool {
	return s.robots != nil && s.robots.TestAgent(u.RequestURI(), agent)
}

// readRobots follows RFC 9309, section 2.3.1: a file that is not there allows
// everything, and one that cannot be had allows nothing.
func (s *scope) readRobots(ctx context.Context, client *fetch.Client, warn func(string)) {
	resp, err := client.Do(ctx, fetch.Request{URL: s.at("/robots.txt"), Want: fetch.WholeBody})
	switch {
	case err != nil:
		warn("robots.txt cannot be read, so nothing may be crawled: " + fetch.Explain(err).Detail)
	case resp.Status >= http.StatusInternalServerError || resp.Status == http.StatusTooManyRequests:
		warn("robots.txt cannot be read, so nothing may be crawled: " + resp.Verdict().Detail)
	default:
		if s.robots, err = robotstxt.FromStatusAndBytes(resp.Status, resp.Body); err != nil {
			s.robots = &robotstxt.RobotsData{} // It has no rules that can be made out.
		}
	}
}
