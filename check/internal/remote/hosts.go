package remote

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/linkvet/linkvet/check/internal/github"
	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/internal/web"
)

// Hosts are the user's settings for hosts.
type Hosts struct {
	// Concurrency is for those that have none of their own.
	Concurrency int
	// ByName is in lower case. "*.example.com" stands for every name under example.com.
	ByName map[string]Host
}

// Host holds the settings for one host. Zero fields leave the defaults in place.
type Host struct {
	Concurrency int
	Interval    time.Duration
	Accept      []int
}

// of returns the most specific settings for a host name.
func (h Hosts) of(hostname string) Host {
	settings, found := h.ByName[hostname]
	for !found && strings.Contains(hostname, ".") {
		_, hostname, _ = strings.Cut(hostname, ".")
		settings, found = h.ByName["*."+hostname]
	}
	return settings
}

func (h Hosts) accepts(hostname string, status int) bool {
	return slices.Contains(h.of(hostname).Accept, status)
}

// limitsOf lets the user's settings for a host win over those that its service is known to need.
func (s *Service) limitsOf(hostname string) network.Limits {
	limits, isKnown := s.knownLimitsOf(hostname)
	if !isKnown || limits.Concurrency > s.opts.Hosts.Concurrency {
		limits.Concurrency = s.opts.Hosts.Concurrency
	}
	own := s.opts.Hosts.of(hostname)
	limits.Concurrency = cmp.Or(max(own.Concurrency, 0), limits.Concurrency)
	limits.Interval = cmp.Or(own.Interval, limits.Interval)
	return limits
}

func (s *Service) knownLimitsOf(hostname string) (network.Limits, bool) {
	if limits, ok := github.Limits[hostname]; ok {
		return limits, true
	}
	return web.LimitsOf(hostname, s.opts.Wayback)
}
