package web

import (
	"context"
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/internal/fetch"
	"github.com/linkvet/linkvet/check/verdict"
)

// A probe is a request for a made-up address, which shows what a site answers
// for a page that it lacks. The address depends on the link alone, never on the
// links that came before it, and says who asked and why.
const (
	madeUpName       = "linkvet-no-such-page-5c1f9e27"
	secondMadeUpName = "linkvet-no-such-page-8d3b6a04"

	likewise = ", as a made-up address on that site does"
)

type probeKey struct {
	address    string
	confirming bool
}

func probeSize(key probeKey, r *reply) int {
	const fixedBytes = 500
	return fixedBytes + 2*len(key.address) + r.page.size()
}

// sample returns what the site of u answers at a path, when asked in the way that gave got.
func (c *Checker) sample(ctx context.Context, got *reply, u *url.URL, path string) *reply {
	at := &url.URL{Scheme: u.Scheme, User: u.User, Host: u.Host, Path: path}
	return c.probes.Get(probeKey{fetch.Address(at), got.confirming}, func() *reply {
		answer := c.load(ctx, request{url: at, confirming: got.confirming})
		if answer.page != nil {
			answer.page.anchors = ""
		}
		return answer
	})
}

func (c *Checker) probeHost(ctx context.Context, got *reply, u *url.URL) *reply {
	return c.sample(ctx, got, u, "/"+madeUpName)
}

// probeFolder ends its address as u's ends, since servers often route by that.
func (c *Checker) probeFolder(ctx context.Context, got *reply, u *url.URL) *reply {
	ending := extensionOf(path.Base(u.Path))
	if strings.HasSuffix(u.Path, "/") {
		ending = "/"
	}
	return c.sample(ctx, got, u, folderOf(u)+madeUpName+ending)
}

// compareWithProbes returns the verdict on a link that the site answers as it
// does a made-up one. Otherwise it returns the zero Verdict.
func (c *Checker) compareWithProbes(ctx context.Context, link *url.URL, got *reply) verdict.Verdict {
	if isHome(link) || errorPath.MatchString(link.Path) {
		return verdict.Verdict{}
	}
	if v := c.compareLandings(ctx, link, got); v.Status != "" || got.page == nil || isHome(got.URL) {
		return v
	}
	if c.showsFallback(ctx, got) {
		return explainFallback(got)
	}
	return verdict.Verdict{}
}

// compareLandings finds a link that is redirected to where any lost visitor is sent.
func (c *Checker) compareLandings(ctx context.Context, link *url.URL, got *reply) verdict.Verdict {
	to := got.URL
	if len(got.Hops) == 0 || !losesName(link, to) || homePath.MatchString(link.Path) && !postQuery.MatchString(link.RawQuery) {
		return verdict.Verdict{}
	}
	if p := got.page; p != nil && errorPath.MatchString(to.Path) && (p.notice != "" || p.isBrief) {
		return verdict.For(verdict.Soft404, "it lands on the error page "+fetch.WithoutFragment(to))
	}
	inSection := strings.Count(folderOf(link), "/") <= len("//")
	hasCause := leadsToIndex(link, to) || inSection && !namesOnePage(to)
	switch {
	case !landsAlike(link, got, c.probeHost(ctx, got, link)) && !(hasCause && landsAlike(link, got, c.probeFolder(ctx, got, link))):
		return verdict.Verdict{}
	case passesName(link, to):
		return explainFallback(got)
	}
	return verdict.For(verdict.Soft404, "it lands on "+fetch.WithoutFragment(to)+likewise)
}

func landsAlike(link *url.URL, got, probe *reply) bool {
	if probe.err != nil || !probe.OK() && !probe.Stopped || probe.URL.Host != got.URL.Host || probe.URL.Path != got.URL.Path {
		return false
	}
	p := got.page
	if p == nil || probe.page == nil {
		return p == probe.page && probe.URL.RawQuery == got.URL.RawQuery && probe.URL.Fragment == got.URL.Fragment
	}
	switch {
	case probe.page.isAbout(link):
		return false
	case probe.URL.RawQuery == got.URL.RawQuery && !passesName(link, got.URL):
		return p.content.title.equals(probe.page.content.title)
	}
	// The query may pick the page, or only hold a session's id. The content tells which.
	return p.saysTheSame(probe.page) || !passesName(link, got.URL) && sameKeys(got.URL, probe.URL) && p.isIndex && p.content.resembles(&probe.page.content)
}

func sameKeys(a, b *url.URL) bool {
	return slices.Equal(slices.Sorted(maps.Keys(a.Query())), slices.Sorted(maps.Keys(b.Query())))
}

// postQuery matches the queries by which blogs name a post at their root.
var postQuery = regexp.MustCompile(`(?:^|&)(?:p|page_id|id|post)=\d`)

// showsFallback reports whether the page is the one that its site shows for an address that it lacks.
func (c *Checker) showsFallback(ctx context.Context, got *reply) bool {
	p, at := got.page, got.URL
	probe := c.probeHost(ctx, got, at)
	found := isFallback(got, probe)
	if !found && probe.isPage() && probe.OK() && !probe.standsFor(at) && p.content.resembles(&probe.page.content) {
		second := c.sample(ctx, got, at, "/"+secondMadeUpName)
		found = second.isPage() && second.page.content.resembles(&probe.page.content) &&
			p.content.equalsExceptRandomParts(&probe.page.content, &second.page.content)
	}
	if !found && hasCauseToProbeFolder(got, probe) {
		found = isFallback(got, c.probeFolder(ctx, got, at))
	}
	if found && homePath.MatchString(at.Path) && !postQuery.MatchString(at.RawQuery) {
		// A query such as ?ref=news still means the home page.
		home := c.sample(ctx, got, at, at.Path)
		return home.isPage() && !p.content.resembles(&home.page.content)
	}
	return found
}

func isFallback(got, probe *reply) bool {
	p := got.page
	switch {
	case !probe.isPage() || probe.standsFor(got.URL):
		return false
	case probe.OK():
		return p.saysTheSame(probe.page)
	}
	// The site can answer 404, so its 200 counts, unless it shows that very notice.
	return probe.Verdict().Status == verdict.Broken && (p.notice != "" || p.isBrief && !p.isShell && !p.isApp) && p.saysTheSame(probe.page)
}

// hasCauseToProbeFolder reports whether the page may come from a part of the site that has a fallback of its own.
func hasCauseToProbeFolder(got, hostProbe *reply) bool {
	p, at := got.page, got.URL
	if p.notice != "" || p.isShell {
		return true
	}
	if slices.ContainsFunc(nameOf(at), func(word string) bool { return hasWords(p.title+" "+p.heading, []string{word}) }) {
		return false
	}
	claimsIndex := p.canonical != nil && leadsToIndex(at, p.canonical) && len(segmentsOf(p.canonical)) <= 1
	// If the host's probe has shown the site's notice, a brief page that differs from it is a short post.
	hostAnswersAll := hostProbe.isPage() && hostProbe.OK() && len(hostProbe.Hops) == 0
	return claimsIndex || p.isIndex || p.isBrief && (p.noIndex || !hostAnswersAll)
}

// standsFor reports whether the page that a probe got is really the page at u.
// That one address has a right to the content that the site serves for all.
func (r *reply) standsFor(u *url.URL) bool {
	is := func(other *url.URL) bool {
		return other != nil && !homePath.MatchString(other.Path) && other.RawQuery == u.RawQuery && slices.Equal(segmentsOf(other), segmentsOf(u))
	}
	return r.page.notice == "" && (is(r.URL) || is(r.page.canonical)) || r.page.isAbout(u)
}

// isAbout reports whether the title has the words of a slug, as on a site that ignores slugs.
func (p *page) isAbout(u *url.URL) bool {
	name, title := nameOf(u), wordsOf(p.title)
	missing := slices.DeleteFunc(slices.Clone(name), func(word string) bool { return slices.Contains(title, word) })
	return p.notice == "" && !p.isShell && len(name) > 1 && 3*len(missing) <= len(name) && !slices.Contains(title, "linkvet")
}

// saysTheSame compares a page with what a probe got.
func (p *page) saysTheSame(probe *page) bool {
	if p.notice != "" && probe.notice != "" && p.isBrief && probe.isBrief && p.content.resembles(&probe.content) &&
		notFoundWords.MatchString(strings.ReplaceAll(p.notice, "404", "")) { // A bare 404 may be the site's name.
		return true
	}
	// A long page with the address in its title was made for that address, as a tag's page is.
	quotesAddress := p.content.title.whole != probe.content.title.whole
	return p.content.equals(&probe.content) && (!quotesAddress || p.isBrief || p.notice != "")
}

func explainFallback(got *reply) verdict.Verdict {
	switch p := got.page; {
	case p == nil:
		return verdict.For(verdict.Soft404, "it lands on "+fetch.WithoutFragment(got.URL)+likewise)
	case p.isBrief && !got.Complete:
		return verdict.For(verdict.TooLarge, "the page's content is not in as much of it as could be read")
	case p.isShell && !p.hasScript:
		return verdict.For(verdict.CatchAll, "the site serves the same blank page for any address")
	case p.isShell || p.isApp && !p.isBrief && p.notice == "":
		return verdict.For(verdict.CatchAll, "the site serves the same application for any address, and only its script knows which pages exist")
	case p.notice != "":
		return verdict.For(verdict.Soft404, `the page says "`+p.notice+`"`+likewise)
	case p.title != "":
		return verdict.For(verdict.Soft404, `it shows the page "`+p.title+`"`+likewise)
	}
	return verdict.For(verdict.Soft404, "it shows the same page as a made-up address on that site")
}
