package config

import (
	"fmt"
	"maps"
	"slices"
	"time"
)

// The most that a config file can ask for. Beyond these, a pull request could
// flood a host from the project's runners, or keep a runner busy for days.
const (
	maxConcurrency     = 512
	maxHostConcurrency = 32
	maxRetries         = 5
	maxPages           = 100_000
	maxTimeout         = time.Minute
	maxInterval        = 10 * time.Second
	// maxWait allows for GitHub's quota, which is renewed each hour.
	maxWait = 65 * time.Minute
)

// capLimits lowers what is too high. It passes over the keys whose flags are given, as they have no effect.
func (s *Settings) capLimits(isGiven func(flag string) bool, warn func(string)) {
	lowered := func(key, to string) {
		if !isGiven(key) {
			warn(fmt.Sprintf("%s is lowered to %s, the most that a config file can ask for", key, to))
		}
	}
	capAt(&s.Concurrency, maxConcurrency, "concurrency", lowered)
	capAt(&s.HostConcurrency, maxHostConcurrency, "host-concurrency", lowered)
	capAt(&s.Retries, maxRetries, "retries", lowered)
	capAt(&s.MaxPages, maxPages, "max-pages", lowered)
	capAt(&s.Timeout.Duration, maxTimeout, "timeout", lowered)
	capAt(&s.MaxWait.Duration, maxWait, "max-wait", lowered)
	for _, name := range slices.Sorted(maps.Keys(s.Hosts)) {
		host := s.Hosts[name]
		capAt(&host.Concurrency, maxHostConcurrency, "the concurrency for "+name, lowered)
		capAt(&host.Interval.Duration, maxInterval, "the interval for "+name, lowered)
		s.Hosts[name] = host
	}
}

func capAt[T int | time.Duration](value *T, most T, key string, lowered func(key, to string)) {
	if *value > most {
		*value = most
		lowered(key, fmt.Sprint(most))
	}
}
