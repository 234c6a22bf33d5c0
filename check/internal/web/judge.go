package web

import (
	"cmp"
	"context"
	"net/http"
	"net/url"

	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/verdict"
)

// judge reduces a reply to what is remembered of it.
func (c *Checker) judge(ctx context.Context, link *url.URL, got *reply) *outcome {
	if got.err != nil {
		v := network.Explain(got.err)
		if v.Reason == verdict.RedirectLoop && got.passedScript {
			v = verdict.For(verdict.UnexpectedReply,
				"the redirects loop through a page with a script, which may end the loop in a browser")
		}
		return &outcome{verdict: v, wasRejected: network.WasRejected(got.err)}
	}
	o := &outcome{landed: got.URL, movedTo: movedTo(link, got.Hops), confirming: got.confirming}
	if o.movedTo != nil {
		o.isSubstitute = isSubstitute(link, o.movedTo, got)
	}
	if got.page != nil && got.OK() {
		o.isHTML = true
		o.isShell = got.page.isShell && got.page.hasScript
	}
	if got.Stopped {
		o.verdict = c.compareLandings(ctx, link, got)
		o.handsOver = o.verdict.Status == ""
		return o
	}
	o.verdict = c.verdictOn(ctx, link, got)
	o.verdict.HTTPStatus = got.Status
	if o.verdict.Status == verdict.OK {
		o.anchors = anchorsOf(got)
	}
	switch {
	case got.page == nil || !got.OK() || got.wall != "":
	case o.verdict.Status == verdict.OK:
		o.verdict.Title = got.page.title
	case o.verdict.Status == verdict.Suspect:
		o.deadPage = got.page
	}
	for _, hop := range got.Hops {
		if hop.To.Fragment != "" {
			o.ownFragments = append(o.ownFragments, hop.To.Fragment)
		}
	}
	return o
}

// verdictOn judges the page, leaving its anchors and moves aside.
func (c *Checker) verdictOn(ctx context.Context, link *url.URL, got *reply) verdict.Verdict {
	byStatus := got.Verdict()
	parkedAt := matchAddress(parkedAddresses, link, got.URL)
	isErrorOrWall := !got.OK() || got.wall != ""
	switch {
	case isErrorOrWall && c.opts.Accepts(got.URL.Hostname(), got.Status):
		return verdict.Verdict{Status: verdict.OK}
	case parkedAt != "" && byStatus.Status != verdict.Broken:
		return verdict.For(verdict.Parked, parkedAt+": it redirects to "+network.WithoutFragment(got.URL))
	case got.wall != "":
		return verdict.For(verdict.BotWall, got.wall+" turned the request away")
	case asksPassword(link, got) || IsSignIn(link, got.Response):
		return verdict.For(verdict.LoginRequired, "it redirects to a sign-in page")
	case c.showsPasswordForm(ctx, link, got):
		return verdict.For(verdict.LoginRequired, "the page asks for a password")
	case got.Status == http.StatusNotFound && c.isRoutedByScript(ctx, got):
		return verdict.For(verdict.CatchAll,
			"the site answers 404, but with an application that shows the page if there is one")
	case byStatus.Status == verdict.Broken:
		return byStatus
	case got.isPlainlyParked():
		return verdict.For(verdict.Parked, got.page.parked.name)
	case !got.OK():
		return byStatus
	case got.BrokeOff && got.page != nil && got.page.isBrief:
		return verdict.For(verdict.ConnectionFailed, "the page broke off before its content")
	}
	v := cmp.Or(c.compareWithProbes(ctx, link, got), doubtRedirect(link, got))
	switch {
	case v.Status == "":
		return byStatus
	case v.Status == verdict.Suspect && got.page != nil && got.page.parked != nil:
		return verdict.For(verdict.Parked, got.page.parked.name)
	}
	return v
}

// isPlainlyParked reports whether the page has a sign of a parked domain that needs no probe to back it.
func (r *reply) isPlainlyParked() bool {
	if r.page == nil || r.page.parked == nil {
		return false
	}
	return !r.page.parked.needsProbe || isHome(r.URL)
}

// isRoutedByScript reports whether a 404 page is the site's application, which
// is how a static host serves its deep links. A dead path gets the same answer.
func (c *Checker) isRoutedByScript(ctx context.Context, got *reply) bool {
	p := got.page
	switch {
	case p == nil:
		return false
	case p.passesPathOn:
		return true
	}
	isApplication := p.isShell || p.isApp
	if !isApplication || !p.hasScript || p.notice != "" {
		return false
	}
	// On a shared host the application's home is the first folder.
	homes := []string{"/"}
	if segments := segmentsOf(got.URL); len(segments) > 1 {
		homes = append(homes, "/"+segments[0]+"/")
	}
	for _, home := range homes {
		if app := c.sample(ctx, got, got.URL, home); app.isPage() && app.OK() && p.content.equals(&app.page.content) {
			return true
		}
	}
	return false
}
