package remote

import (
	"net/http"
	"net/url"
	"time"

	"github.com/linkvet/linkvet/check/internal/github"
	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/ghlink"
)

// A Key is the same for the links that share a verdict. It has a date only where that depends on one.
type Key struct {
	address   string
	date      int64 // Unix seconds
	mayBeHTTP bool
}

// KeyOf returns the key of a link's target.
func (s *Service) KeyOf(link extract.Link) Key {
	key := Key{address: link.URL, mayBeHTTP: mayBeHTTP(link)}
	isDatedCitation := link.GitHub != nil && s.opts.GitHub.DependOnDate(*link.GitHub)
	if usesDate := s.opts.Wayback || isDatedCitation; usesDate && !link.Date.IsZero() {
		key.date = link.Date.Unix()
	}
	return key
}

func mayBeHTTP(link extract.Link) bool {
	return link.LacksScheme && link.GitHub == nil && !address.IsPlainHTTP(link.URL)
}

// isWorthHTTP reports whether a host may serve over http what it has failed to over https.
func isWorthHTTP(v verdict.Verdict) bool {
	isDeadOnLiveHost := v.Status == verdict.Broken && v.Reason != verdict.NoSuchHost
	hasNoTLS := v.Reason == verdict.ConnectionFailed || v.Reason == verdict.Timeout || v.Reason == verdict.UntrustedCertificate
	return isDeadOnLiveHost || hasNoTLS
}

// A target is a remote address on its way to a verdict. It has either onGitHub or onWeb.
type target struct {
	verdict.Verdict
	address  string
	date     time.Time
	onGitHub *ghlink.Address
	onWeb    *url.URL
	turn     github.Turn
	// isPrivate means that a visitor without the token would not have learned the same.
	isPrivate bool
	// isPostponed means that the target has been given its one second turn.
	isPostponed bool
	// foundHostDown means that the check failed while its host was serving nothing.
	foundHostDown bool
	// attempts counts those that had to wait for a health check.
	attempts int
	done     func(verdict.Verdict)
}

func newTarget(link extract.Link, done func(verdict.Verdict)) (t *target, err error) {
	t = &target{address: link.URL, date: link.Date, onGitHub: link.GitHub, done: done}
	if t.onGitHub == nil {
		t.onWeb, err = network.Parse(link.URL)
	}
	return t, err
}

// mayHaveMetOutage reports whether a first turn on the web has ended in a failure of the host.
func (t *target) mayHaveMetOutage() bool {
	return t.Reason.IsUnreachable() && t.onWeb != nil && !t.isPostponed
}

// isInDoubt reports whether a verdict could be the work of a faulty network.
func isInDoubt(v verdict.Verdict, asked string) bool {
	return !v.Status.Works() || v.HTTPStatus >= http.StatusBadRequest ||
		address.IsPlainHTTP(asked) || address.IsPlainHTTP(v.ResolvedURL)
}

// suitsCache reports whether another run, with other settings, would give the target the same verdict.
func (s *Service) suitsCache(t *target, v verdict.Verdict) bool {
	if t.onGitHub != nil {
		return !s.opts.GitHub.ApplyTo(*t.onGitHub, v)
	}
	return s.opts.Client.Headers(t.onWeb) == nil
}

// usedCredentials reports whether the token or one of the user's headers may have shaped the target's verdict.
func (s *Service) usedCredentials(t *target) bool {
	for host := range github.Limits {
		if s.client.HasSentHeaders(host) {
			return true
		}
	}
	isAskedWithHeaders := t.onWeb != nil && s.client.HasSentHeaders(t.onWeb.Hostname())
	return t.isPrivate || isAskedWithHeaders || s.client.HasSentHeaders(address.Hostname(t.ResolvedURL))
}
