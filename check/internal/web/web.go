// Package web says what an ordinary site's reply means for a link. A status of
// 200 is not taken at its word: the page may be a bot wall, a sign-in page or a
// parked domain's, or what the site shows for any address, which a request for
// a made-up address reveals. The package also checks anchors, and says which
// redirects are moves that a link should follow.
//
// Such a request is a probe, and probes are all that a host pays beyond its links:
//
//   - none, if it served only downloads, or a home page that is long or has a menu;
//   - otherwise one, and a second or the home page if a page resembles the first, or that is refused;
//   - one for a folder and a file ending, where a page looks like a notice, an application or an index;
//   - one a minute for each brief page whose title has no word of its address, in case the site now shows it for all;
//   - one or two for each of a link's first two parameters;
//   - one for each of the last two parts of the path, where a page says little but "not found";
//   - one for a link that redirects to a name that is nearly its own.
//
// It asks with GET, because servers answer HEAD wrongly in both directions.
//
// A [Checker] also covers the packages platform, for sites that have an API, and wayback.
// The crawl is built on [Checker.Fetch].
package web

import (
	"context"
	"net/url"

	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/internal/web/platform"
	"github.com/linkvet/linkvet/check/internal/web/wayback"
	"github.com/linkvet/linkvet/check/verdict"
)

// What is remembered is bounded. A page or a probe that has been forgotten is fetched again.
const (
	pageMemoryBytes  = 48 << 20
	probeMemoryBytes = 16 << 20
	textMemoryBytes  = 16 << 20
)

// Options configure a Checker. Its functions must be set.
type Options struct {
	// Store is nil unless pages are crawled.
	Store *network.Store
	// Accepts reports whether the user counts a status from a host as ok.
	Accepts func(hostname string, status int) bool
	Warn    func(message string)
}

// A Checker fetches each page once, however many fragments of it are linked.
// It is safe for concurrent use, under one context.
type Checker struct {
	client    *network.Client
	opts      Options
	platforms *platform.Checker
	archive   *wayback.Archive

	pages  *memo.Recent[string, outcome]
	probes *memo.Recent[probeKey, *reply]
	texts  *memo.Recent[string, pageText]
}

// New returns a Checker that makes its requests through client.
func New(client *network.Client, opts Options) *Checker {
	return &Checker{
		client: client, opts: opts, platforms: platform.New(client), archive: wayback.New(client, opts.Warn),
		pages:  memo.NewRecent(pageMemoryBytes, func(_ string, o outcome) int { return o.size(o.verdict) }),
		probes: memo.NewRecent(probeMemoryBytes, probeSize),
		texts:  memo.NewRecent(textMemoryBytes, textSize),
	}
}

// LimitsOf returns the limits that a host is known to need. The Internet Archive's apply if captures are looked up.
func LimitsOf(hostname string, usesArchive bool) (_ network.Limits, isKnown bool) {
	if hostname == wayback.Host && usesArchive {
		return wayback.Limits, true
	}
	return platform.LimitsOf(hostname)
}

// QueueFor names the queue in which a link should wait, and says how many of its links to check at once.
func QueueFor(link *url.URL, concurrencyOf func(hostname string) int) (queue string, limit int) {
	api := platform.Of(link)
	switch {
	case api == nil:
		return link.Host, concurrencyOf(link.Hostname())
	case api.BatchSize > 1: // A batch is for one site, and fills only if that many of its links are being checked.
		return "batches for " + link.Host, api.BatchSize
	}
	return api.Host, concurrencyOf(api.Host)
}

// An outcome is what is remembered of a page: its verdict, and the reply, which its links' fragments need.
type outcome struct {
	*reply
	verdict verdict.Verdict
}

func (c *Checker) outcomeOf(ctx context.Context, link *url.URL) outcome {
	return c.pages.Get(network.WithoutFragment(link), func() outcome {
		got := c.loadConfirmed(ctx, link)
		v := c.inquire(ctx, got).judge()
		if !got.Stopped {
			v.HTTPStatus = got.Status
		}
		if v.Status == verdict.OK && got.isServed() {
			v.Title = got.page.title
		}
		if v.Status != verdict.Suspect && got.page != nil {
			got.page.content = content{} // Only a dead page is compared again, with its captures.
		}
		return outcome{got, v}
	})
}

// Check returns the verdict on a link. If that redirects to GitHub or to a platform, handOver must judge where it leads.
func (c *Checker) Check(ctx context.Context, link *url.URL, handOver func(to *url.URL) verdict.Verdict) verdict.Verdict {
	if p := platform.Of(link); p != nil {
		return c.platforms.Check(ctx, p, link)
	}
	o := c.outcomeOf(ctx, link)
	v := o.verdict
	if o.err == nil {
		v.ResolvedURL = WithFragment(o.URL, link)
	}
	switch v.Status {
	case "":
		v = handOver(inheritFragment(o.URL, link))
	case verdict.OK:
		c.noteFragment(ctx, &v, link, o.reply)
	default:
		return v
	}
	o.noteMove(&v, link)
	return v
}

// ForgetFailure makes the next check of a link ask again, if its page has just failed.
func (c *Checker) ForgetFailure(link *url.URL) {
	address := network.WithoutFragment(link)
	if o, ok := c.pages.Peek(address); ok && o.verdict.Reason.IsTransient() {
		c.pages.Forget(address)
	}
}
