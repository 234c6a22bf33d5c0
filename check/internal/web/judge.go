package web

import (
	"cmp"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// An inquiry judges the reply to a link, with the help of probes. Those of its methods that return a
// verdict return the zero Verdict if they find nothing against the link.
type inquiry struct {
	*reply
	// send makes a probe in the way that gave the reply, unless that is remembered. See probeKey for notice.
	send func(at *url.URL, notice uint32) *reply
}

// judge leaves the page's anchors and moves aside. It gives no verdict on a link that is for another checker.
func (q inquiry) judge() verdict.Verdict {
	byStatus := q.byStatus()
	parkedAt := matchAddress(parkedAddresses, q.link, q.URL)
	var parked *sign
	if q.page != nil {
		parked = q.page.parked
	}
	switch {
	case q.err != nil:
		return byStatus
	case q.Stopped:
		return q.judgeLanding()
	case q.isAccepted:
		return verdict.Verdict{Status: verdict.OK}
	case parkedAt != "" && byStatus.Status != verdict.Broken:
		return verdict.For(verdict.Parked, parkedAt+": it redirects to "+network.WithoutFragment(q.URL))
	case q.wall != "":
		return verdict.For(verdict.BotWall, q.wall+" turned the request away")
	case q.redirectsToPassword() || IsSignIn(q.link, q.Response):
		return verdict.For(verdict.LoginRequired, "it redirects to a sign-in page")
	case q.showsPasswordForm():
		return verdict.For(verdict.LoginRequired, "the page asks for a password")
	case q.Status == http.StatusNotFound && q.isRoutedByScript():
		return verdict.For(verdict.CatchAll,
			"the site answers 404, but with an application that shows the page if there is one")
	case byStatus.Status == verdict.Broken:
		return byStatus
	case parked != nil && (!parked.needsProbe || isHome(q.URL)):
		return verdict.For(verdict.Parked, parked.name)
	case !q.OK():
		return byStatus
	case q.BrokeOff && q.page != nil && q.page.isBrief:
		return verdict.For(verdict.ConnectionFailed, "the page broke off before its content")
	}
	v := cmp.Or(q.judgeByProbes(), q.doubtRedirect(), byStatus)
	if v.Status == verdict.Suspect && parked != nil {
		return verdict.For(verdict.Parked, parked.name)
	}
	return v
}

// judgeByProbes finds a link that the site answers as it does a made-up one.
func (q inquiry) judgeByProbes() verdict.Verdict {
	if errorPath().MatchString(q.link.Path) {
		return verdict.Verdict{}
	}
	if v := q.judgeLanding(); v.Status != "" {
		return v
	}
	landsOnHome := hasHomePath(q.URL) && selectorsOf(q.URL) == nil
	switch {
	case q.plain != nil:
		return q.judgePlain()
	case q.page == nil:
		return verdict.Verdict{}
	case landsOnHome || isHome(q.link):
		return q.judgeHome()
	}
	return q.judgePage()
}

// isRoutedByScript reports whether a 404 page is the site's application, which
// is how a static host serves its deep links. A dead path gets the same answer.
func (q inquiry) isRoutedByScript() bool {
	p := q.page
	if p == nil {
		return false
	}
	isApplication := p.isShell || p.isApp
	if p.passesPathOn || !isApplication || !p.hasScript || p.notice != "" {
		return p.passesPathOn
	}
	// On a shared host the application's home is the first folder.
	homes := []string{"/"}
	if segments := segmentsOf(q.URL); len(segments) > 1 {
		homes = append(homes, "/"+segments[0]+"/")
	}
	return slices.ContainsFunc(homes, func(home string) bool {
		app := q.probePath(q.URL, home)
		return app.isServed() && p.equals(app.page)
	})
}

var (
	// blogin.g is Blogger's warning about content.
	signInPath = lazyregexp.New(
		`(?i)/(?:(?:wp-)?log[-_]?[io]n(?:[-_]required)?|sign[-_]?in|servicelogin|authwall|blogin\.g|` +
			`oauth2?/(?:v[\d.]+/)?auth(?:orize)?|sessions?/new)(?:\.php|\.aspx?|\.jsp|\.html?|/|$)`)
	signInHost = lazyregexp.New(`^(?:login|signin|sso|auth|accounts|consent)\.`)
)

// IsSignIn reports whether redirects have led from a page to a demand to sign in.
func IsSignIn(from *url.URL, resp *network.Response) bool {
	return len(resp.Hops) > 0 && looksLikeSignIn(resp.URL) && !looksLikeSignIn(from)
}

func looksLikeSignIn(u *url.URL) bool {
	// Without a query, /auth is as likely to be a chapter of a manual.
	isAuthEndpoint := path.Base(u.Path) == "auth" && u.RawQuery != ""
	return signInPath().MatchString(u.Path) || signInHost().MatchString(u.Host) || isAuthEndpoint
}

// redirectsToPassword knows a sign-in page by its form, whatever its address. An
// article may have such a form too, but is neither brief nor told where to return.
func (r *reply) redirectsToPassword() bool {
	if r.page == nil || !r.page.hasPassword || hasSamePath(r.link, r.URL) {
		return false
	}
	isBareForm := r.page.isBrief && !namesOnePage(r.URL)
	returnsToLink := len(r.link.Path) > 1 && strings.Contains(queryOf(r.URL), r.link.Path)
	return isBareForm || returnsToLink
}

// showsPasswordForm reports whether a page that is not meant for signing in has a password form for its content.
func (q inquiry) showsPasswordForm() bool {
	p := q.page
	if p == nil || !p.isPasswordForm || p.notice != "" || isHome(q.link) || looksLikeSignIn(q.link) {
		return false
	}
	if !p.isBrief && mentions(p.heading, subjectOf(q.link)) {
		return false
	}
	// A form that is also on the site's page for missing addresses is part of its theme.
	probe := q.probeHost(q.URL)
	if !probe.isPage() || !probe.page.hasPassword {
		return true
	}
	return probe.page.notice == "" && !probe.isDenial()
}
