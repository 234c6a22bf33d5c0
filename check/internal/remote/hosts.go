package remote

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/linkvet/linkvet/check/internal/github"
	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/internal/web"
)

// Host holds the user's settings for one host. Zero fields leave the defaults in place.
type Host struct {
	Concurrency int
	Interval    time.Duration
	Accept      []int
}

// settingsOf returns the most specific for a host name. "*.example.com" stands for every name under example.com.
func (s *Service) settingsOf(hostname string) Host {
	settings, found := s.opts.Hosts[hostname]
	for !found && strings.Contains(hostname, ".") {
		_, hostname, _ = strings.Cut(hostname, ".")
		settings, found = s.opts.Hosts["*."+hostname]
	}
	return settings
}

func (s *Service) accepts(hostname string, status int) bool {
	return slices.Contains(s.settingsOf(hostname).Accept, status)
}

// limitsOf lets the user's settings for a host win over those that its service is known to need.
func (s *Service) limitsOf(hostname string) network.Limits {
	limits, isKnown := github.Limits[hostname]
	if !isKnown {
		limits, isKnown = web.LimitsOf(hostname, s.opts.Wayback)
	}
	if !isKnown || limits.Concurrency > s.opts.HostConcurrency {
		limits.Concurrency = s.opts.HostConcurrency
	}
	own := s.settingsOf(hostname)
	limits.Concurrency = cmp.Or(max(own.Concurrency, 0), limits.Concurrency)
	limits.Interval = cmp.Or(own.Interval, limits.Interval)
	return limits
}

// A Header is one of the user's HTTP headers, for one host.
type Header struct {
	Host        string
	Name, Value string
	InClear     bool
}

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// headersFor returns nil if none is for the address.
func (s *Service) headersFor(u *url.URL) (found http.Header) {
	for _, h := range s.opts.Headers {
		namesDefaultPort := u.Port() == "" && strings.EqualFold(h.Host, u.Host+":"+defaultPorts[u.Scheme])
		namesHost := namesDefaultPort || strings.EqualFold(h.Host, u.Host)
		isSafe := u.Scheme == "https" || h.InClear || network.IsPrivateHost(u.Hostname())
		if namesHost && isSafe {
			if found == nil {
				found = http.Header{}
			}
			found.Add(h.Name, h.Value)
		}
	}
	return found
}
