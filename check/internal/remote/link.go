package remote

import (
	"strings"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/address"
)

// A Key is the same for the links that share a verdict. It has a date only where that depends on one.
type Key struct {
	address   string
	date      int64 // Unix seconds
	mayBeHTTP bool
	anchorEnd byte
}

// KeyOf returns the key of a link's target.
func (s *Service) KeyOf(link extract.Link) Key {
	key := Key{address: link.URL, mayBeHTTP: mayBeHTTP(link), anchorEnd: link.AnchorEnd}
	if !link.Date.IsZero() && s.UsesDate(link) {
		key.date = link.Date.Unix()
	}
	return key
}

// UsesDate reports whether a link's check may have to know what its author saw.
func (s *Service) UsesDate(link extract.Link) bool {
	isDatedCitation := link.GitHub != nil && s.opts.GitHub.DependOnDate(*link.GitHub)
	return s.opts.Wayback || isDatedCitation
}

// Check has done called with the verdict on a link, at once or from another goroutine.
// A missing anchor is tried with the punctuation that followed it, as #How-do-I-start? is a real one.
func (r *Run) Check(link extract.Link, done func(verdict.Verdict)) {
	r.checkEitherScheme(link, func(without verdict.Verdict) {
		if without.Reason != verdict.MissingAnchor || link.AnchorEnd == 0 {
			done(without)
			return
		}
		end := string(rune(link.AnchorEnd))
		r.checkEitherScheme(link.WithURL(link.URL+end), func(with verdict.Verdict) {
			if !with.Status.Works() || with.Reason == verdict.AnchorNotChecked {
				done(without)
				return
			}
			with.Suggestion = strings.TrimSuffix(with.Suggestion, end) // The text keeps its own.
			done(with)
		})
	})
}

// checkEitherScheme falls back on http for an address that was written without a scheme, as a browser does.
func (r *Run) checkEitherScheme(link extract.Link, done func(verdict.Verdict)) {
	r.start(link, func(secure verdict.Verdict) {
		if !mayBeHTTP(link) || !isWorthHTTP(secure) {
			done(secure)
			return
		}
		r.start(link.WithURL("http"+strings.TrimPrefix(link.URL, "https")), func(plain verdict.Verdict) {
			if isWorthHTTP(plain) {
				done(secure)
			} else {
				done(plain)
			}
		})
	})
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
