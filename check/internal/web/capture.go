package web

import (
	"cmp"
	"context"
	"net/url"
	"strings"
	"time"

	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/internal/web/wayback"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/ghlink"
)

// WantsCapture reports whether an archived copy could replace a link. It leaves out
// a missing line or comment, which a capture probably lacks too.
func WantsCapture(v verdict.Verdict) bool {
	isGone := v.Status == verdict.Broken && v.Reason != verdict.LineOutOfRange && v.Reason != verdict.MissingComment
	isDead := isGone || showsDeadPage(v) || v.Reason == verdict.NotListed
	return isDead && v.Suggestion == ""
}

func showsDeadPage(v verdict.Verdict) bool {
	return v.Reason == verdict.Soft404 || v.Reason == verdict.Parked
}

// FindCapture returns the Internet Archive's copy of a dead link, which may be one to GitHub, or "".
// written is when the link was written, if that is known. Calls must not overlap.
func (c *Checker) FindCapture(ctx context.Context, link string, written time.Time, v verdict.Verdict) string {
	// YouTube, too, answers 200 for what it no longer lists.
	query := wayback.Query{Link: link, Date: written, AnswersToday: showsDeadPage(v) || v.Reason == verdict.NotListed}
	// A domain is often parked for a while before it disappears.
	mayHaveBeenParked := showsDeadPage(v) || v.Reason == verdict.NoSuchHost || v.Reason == verdict.BadCertificate
	if u, err := network.Parse(link); err == nil && mayHaveBeenParked && ghlink.Of(link) == nil {
		today := c.outcomeOf(ctx, u)
		if today.verdict.Status.Works() {
			return ""
		}
		query.IsDead = func(capture *network.Response) bool { return isDeadCapture(*capture, u, today.page) }
		query.MayBeOutage = v.Reason == verdict.Soft404 && !today.showsLoss()
	}
	return c.archive.Find(ctx, query)
}

// showsLoss tells a site that is up and has lost a page from one that may be down for maintenance. A notice
// of that has no common mark, so the page has to say "not found", list others, or be the site's real home.
func (r *reply) showsLoss() bool {
	p := cmp.Or(r.page, r.plain)
	if p == nil {
		return r.Stopped && r.MovedTo() == r.URL
	}
	saysSo := p.notice != "" && !strings.Contains(strings.ToLower(p.notice), "available")
	isOwnHome := hasHomePath(r.URL) && (isSameSite(r.link, r.URL) || r.MovedTo() == r.URL)
	isSentHome := len(r.Hops) > 0 && isOwnHome && !p.isBrief
	return saysSo || p.isIndex || isSentHome
}

// isDeadCapture reports whether a capture shows a parked domain, a bot wall, a notice, or what the link shows today.
func isDeadCapture(capture network.Response, link *url.URL, today *page) bool {
	capture.URL = link
	p := readPage(&capture, link)
	if p == nil {
		return false
	}
	isNotice := p.notice != "" && p.isBrief
	isAsToday := today != nil && p.saysTheSame(today)
	return p.parked != nil || p.wall != nil || isNotice || isAsToday
}
