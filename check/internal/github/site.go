package github

import (
	"context"
	"html"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"

	"github.com/PuerkitoBio/goquery"

	"github.com/linkvet/linkvet/check/internal/fetch"
	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/check/internal/web"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

// site is GitHub as a visitor sees it. No token comes near it.
type site struct {
	client    *fetch.Client
	pages     memo.Map[string, *page]
	throttled atomic.Bool
}

// A page is what is kept of one. Its Verdict goes by the status alone.
type page struct {
	verdict.Verdict
	url     *url.URL              // where the redirects ended
	at      extract.GitHubAddress // the same, taken apart; zero if they left GitHub
	movedTo *url.URL

	title   string
	archive archive
	ids     map[string]bool // in lower case, without the "user-content-" of headings
	// rendered reports that the page was read whole, and shows a document.
	rendered bool
}

func siteURL(host string, segments ...string) string {
	return (&url.URL{Scheme: "https", Host: host, Path: "/" + strings.Join(segments, "/")}).String()
}

func homeURL(repo string) string { return siteURL(siteHost, repo) }

func (s *site) get(ctx context.Context, u *url.URL, want func(*fetch.Response) int64) (*fetch.Response, verdict.Verdict) {
	resp, err := s.client.Do(ctx, fetch.Request{URL: u, Want: want, Patience: fetch.MaxWait})
	var v verdict.Verdict
	switch {
	case err != nil:
		v = fetch.Explain(err)
	case web.IsSignIn(u, resp):
		v = verdict.For(verdict.LoginRequired, "GitHub shows this page only after a sign-in")
	default:
		v = resp.Verdict()
	}
	if v.Reason == verdict.RateLimited {
		s.throttled.Store(true)
		v.Detail = "GitHub is limiting requests from this address"
	}
	return resp, v
}

func (s *site) page(ctx context.Context, address string) *page {
	u, err := fetch.Parse(address)
	if err != nil {
		return &page{Verdict: fetch.Explain(err)}
	}
	// These spellings would only cost a redirect.
	u.Scheme, u.User, u.Fragment, u.RawFragment = "https", nil, "", ""
	u.Host = strings.TrimPrefix(strings.TrimPrefix(u.Hostname(), "www."), "redirect.")
	return s.pages.Get(u.String(), func() *page {
		resp, v := s.get(ctx, u, func(resp *fetch.Response) int64 {
			if web.IsHTML(resp.Header) {
				return fetch.MaxBodyBytes
			}
			return 0
		})
		p := &page{Verdict: v}
		if v.Status == verdict.OK {
			p.read(resp)
		}
		return p
	})
}

// idAttribute also matches inside the JSON in which GitHub embeds rendered documents.
var idAttribute = regexp.MustCompile(` (?:id|name)=\\?"([^"\\]+)`)

func (p *page) read(resp *fetch.Response) {
	p.url, p.movedTo, p.ids = resp.URL, resp.MovedTo(), map[string]bool{}
	p.at, _ = extract.ParseGitHub(resp.URL.String())
	showsDocument := false
	for _, match := range idAttribute.FindAllSubmatch(resp.Body, -1) {
		id, isHeading := strings.CutPrefix(strings.ToLower(html.UnescapeString(string(match[1]))), "user-content-")
		p.ids[id], showsDocument = true, showsDocument || isHeading
	}
	web.WithDocument(resp, func(doc *goquery.Document) {
		showsDocument = showsDocument || doc.Find(".markdown-body").Length() > 0
		p.title = web.Title(doc)
		if p.at.Kind == extract.KindRepo {
			p.archive = archiveOf(doc)
		}
	})
	p.rendered = showsDocument && resp.Complete
}

// subject returns the page's title without the trail that GitHub appends.
func (p *page) subject() string {
	subject, _, _ := strings.Cut(p.title, " · ")
	return subject
}

// page fetches a page of the link's repository, if a visitor can see it at all.
func (l link) page(ctx context.Context, view extract.View, name string) *page {
	return l.visit(ctx, func(repo string) string { return siteURL(siteHost, repo, string(view), name) })
}

// ownPage fetches the link's own address.
func (l link) ownPage(ctx context.Context) *page { return l.visit(ctx, l.WithRepo) }

func (l link) visit(ctx context.Context, addressIn func(repo string) string) *page {
	repo := l.repository(ctx, l.Repo)
	switch {
	case repo.problem != nil:
		return &page{Verdict: *repo.problem}
	case repo.private:
		return &page{Verdict: verdict.For(verdict.PrivateRepository, "")}
	}
	if address := addressIn(repo.name); address != homeURL(repo.name) {
		return l.site.page(ctx, address)
	}
	return l.homePage(ctx, l.Repo)
}

// homePage fetches a repository's own page, once however its name is spelt.
func (c *Checker) homePage(ctx context.Context, repo string) *page {
	return c.homePages.Get(strings.ToLower(repo), func() *page { return c.site.page(ctx, homeURL(repo)) })
}

// pageVerdict is the verdict on a link of which only the page can be asked.
func (l link) pageVerdict(p *page) verdict.Verdict {
	v := p.Verdict
	asked, err := fetch.Parse(l.URL)
	if v.Status != verdict.OK || err != nil {
		return v
	}
	v.Title, v.ResolvedURL = p.title, l.URL
	// A download ends at a signed address that soon expires.
	if p.at.URL != "" || p.movedTo != nil {
		v.ResolvedURL = web.WithFragment(p.url, asked)
	}
	web.NoteMove(&v, asked, p.movedTo)
	return v
}

// urlIn returns the address of a page in the present repository, with the link's fragment.
func (l link) urlIn(ctx context.Context, view extract.View, name string) string {
	return siteURL(siteHost, l.repository(ctx, l.Repo).name, string(view), name) + l.rawFragment()
}

// rawFragment returns the link's fragment as written, with its "#".
func (l link) rawFragment() string {
	if at := strings.IndexByte(l.URL, '#'); at >= 0 {
		return l.URL[at:]
	}
	return ""
}
