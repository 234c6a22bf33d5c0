package fetch

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	// substituteWait is how long the first requests of a run have to turn up a substitute.
	substituteWait = 2 * time.Second
	maxSubstitutes = 4
	// fewestLimiting hosts have to answer 429, besides GitHub's, before a proxy is suspected of it.
	fewestLimiting = 2
	// servedLately is less than the time for which a refused link is asked again.
	servedLately = 2 * time.Second
)

// isRefusal reports whether a status is one that a failed proxy could give for any host.
func isRefusal(status int) bool {
	return status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
}

// recordReply takes no substitute from a redirect, which is how a portal leads to its own pages.
func (p *prober) recordReply(resp *Response, wasAskedFor bool) {
	if resp.URL.Scheme == "http" {
		p.usedPlain.Store(true)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	switch host := resp.URL.Hostname(); {
	case !isRefusal(resp.Status):
		p.lastServed[resp.URL.Scheme] = time.Now()
	case resp.Status != http.StatusTooManyRequests || strings.Contains(host, "github"):
	case len(p.limiting) < fewestLimiting && !slices.Contains(p.limiting, host):
		p.limiting = append(p.limiting, host)
	}
	if !wasAskedFor || !resp.OK() || resp.URL.User != nil || resp.URL.Hostname() == knownHost {
		return
	}
	if len(p.substitutes) == 0 {
		close(p.hasSubstitute)
	}
	if !slices.ContainsFunc(p.substitutes, func(u *url.URL) bool { return u.Host == resp.URL.Host }) {
		p.substitutes = append([]*url.URL{resp.URL}, p.substitutes[:min(len(p.substitutes), maxSubstitutes-1)]...)
	}
}

// anySubstituteAnswers reports whether a host that has answered in this run is still itself.
func (p *prober) anySubstituteAnswers(ctx context.Context) bool {
	select {
	case <-p.hasSubstitute:
	case <-time.After(substituteWait):
	case <-ctx.Done():
	}
	p.mu.Lock()
	substitutes := p.substitutes
	p.mu.Unlock()
	return holdsForAny(ctx, substitutes, func(ctx context.Context, u *url.URL) bool {
		resp, err := p.get(ctx, u)
		return err == nil && (p.trustReplies || p.tellsPagesApart(ctx, resp) == nil)
	})
}

// isOnlyBusy tells a refusal by the known host from a proxy that has failed, behind which nothing is served.
func (p *prober) isOnlyBusy(ctx context.Context, refusal *Response) bool {
	scheme := refusal.URL.Scheme
	p.mu.Lock()
	substitutes := slices.DeleteFunc(slices.Clone(p.substitutes), func(u *url.URL) bool { return u.Scheme != scheme })
	sinceServed, othersLimit := time.Since(p.lastServed[scheme]), len(p.limiting) == fewestLimiting
	p.mu.Unlock()
	switch {
	case refusal.Status == http.StatusTooManyRequests && !othersLimit:
		return true
	case len(substitutes) == 0:
		return sinceServed < probeTimeout
	case asksToSlowDown(refusal.Status) && sinceServed < servedLately:
		return true // The checks may be using up a limit that would refuse the substitutes too.
	}
	// A proxy may have failed a moment after their last reply.
	return holdsForAny(ctx, substitutes, func(ctx context.Context, u *url.URL) bool {
		resp, err := p.get(ctx, u)
		return err == nil && !isRefusal(resp.Status)
	})
}

// holdsForAny tries all the addresses at once. The first that passes ends the others.
func holdsForAny(ctx context.Context, addresses []*url.URL, passes func(context.Context, *url.URL) bool) bool {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	errPassed := errors.New("passed")
	group, ctx := errgroup.WithContext(ctx)
	for _, u := range addresses {
		group.Go(func() error {
			if passes(ctx, u) {
				return errPassed
			}
			return nil
		})
	}
	return group.Wait() != nil
}
