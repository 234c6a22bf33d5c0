// Package wayback finds the Internet Archive's captures of dead pages.
package wayback

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/internal/sanitize"
)

// Host serves both the index and the captures.
const Host = "web.archive.org"

// Limits keep to 24 requests a minute.
var Limits = network.Limits{Concurrency: 1, Interval: 2500 * time.Millisecond}

// A Query asks for a capture of one link.
type Query struct {
	Link string
	// Date is when the link was written, if that is known.
	Date time.Time
	// IsDead, if set, reports whether a capture shows a dead page. It is for links
	// that may have answered 200 after they died, as a parked domain does.
	IsDead func(capture *network.Response) bool
	// AnswersToday means that the link still does, so its latest captures are probably dead.
	AnswersToday bool
	// MayBeOutage means that what it shows may be a passing notice. It then gets a capture only if it was dead a month ago.
	MayBeOutage bool
}

// Find returns the address of a capture, with the link's fragment, or "".
func (a *Archive) Find(ctx context.Context, q Query) string {
	u, err := network.Parse(q.Link)
	// An address that is not public is not told to a third party.
	if err != nil || u.User != nil || sanitize.Mask(q.Link) != q.Link ||
		u.Hostname() == Host || network.IsPrivateHost(u.Hostname()) {
		return ""
	}
	page := network.WithoutFragment(u)
	captures := a.capturesOf(ctx, page)
	if q.MayBeOutage && !a.wasDeadBefore(ctx, q, page, captures) {
		return ""
	}
	for _, taken := range candidates(captures, q) {
		if a.isGood(ctx, q, page, taken) {
			address := "https://" + Host + "/web/" + taken.Format(timestampLayout) + "/" + page
			if _, fragment, ok := strings.Cut(q.Link, "#"); ok {
				address += "#" + fragment
			}
			return address
		}
	}
	return ""
}

// candidates returns up to three of the captures, the best first. A page is
// likeliest to have been alive when it was cited, and next when it was first captured.
func candidates(captures []time.Time, q Query) []time.Time {
	if len(captures) == 0 {
		return nil
	}
	best := len(captures) - 1
	if !q.Date.IsZero() {
		byDistance := func(a, b time.Time) int { return cmp.Compare(a.Sub(q.Date).Abs(), b.Sub(q.Date).Abs()) }
		best = slices.Index(captures, slices.MinFunc(captures, byDistance))
	} else if q.AnswersToday {
		best = 0
	}
	next := []int{best - 1, 0}
	switch {
	case best == 0: // A domain is often parked before its site is built, too.
		next = []int{len(captures) / 4, len(captures) / 2}
	case q.Date.IsZero():
		next = []int{best / 2, 0}
	}
	list := []time.Time{captures[best]}
	for _, i := range next {
		if !slices.Contains(list, captures[i]) {
			list = append(list, captures[i])
		}
	}
	return list
}

// wasDeadBefore reads the latest capture that is older than any outage lasts.
func (a *Archive) wasDeadBefore(ctx context.Context, q Query, page string, captures []time.Time) bool {
	count, _ := slices.BinarySearchFunc(captures, time.Now().AddDate(0, -1, 0), time.Time.Compare)
	if count == 0 {
		return false
	}
	capture := a.capture(ctx, page, captures[count-1])
	return capture != nil && capture.OK() && q.IsDead(capture)
}

// isGood reads a capture, as the index also lists those that are excluded or lost.
// If the Archive fails, the index's word is taken only for a link whose captures cannot be dead pages.
func (a *Archive) isGood(ctx context.Context, q Query, page string, taken time.Time) bool {
	capture := a.capture(ctx, page, taken)
	if capture == nil {
		return q.IsDead == nil && !q.AnswersToday && ctx.Err() == nil
	}
	isDead := q.IsDead != nil && q.IsDead(capture)
	return capture.OK() && !isDead
}
