package check

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/linkvet/linkvet/check/verdict"
)

const (
	// fewTargets can go unchecked on any one site without casting doubt on a run.
	fewTargets = 10
	// maxUnchecked is how many may be left to our own network or to GitHub, or else up to one in ten.
	maxUnchecked = 20
)

// A service is what a target depends on: our network, GitHub, or its own host by name.
type service string

const (
	ourNetwork service = " network" // No host's name has a space.
	gitHub     service = " GitHub"
)

// An outage is the targets that one service has left unchecked.
type outage struct {
	targets int
	// example has the detail that is first in alphabetical order, so that it does not depend on timing.
	example verdict.Verdict
}

// An uncheckedTally says whether a run has checked enough to be trusted.
type uncheckedTally struct {
	mu      sync.Mutex
	all     int
	outages map[service]outage
}

// failures are the reasons that tell of a service, and nothing of the link.
var failures = []verdict.Reason{
	verdict.RateLimited, verdict.ServerError, verdict.BotWall, verdict.Timeout, verdict.ConnectionFailed, verdict.DNSFailure,
}

func (u *uncheckedTally) add(t *target, networkIsDown bool) {
	var failed service
	switch {
	// A portal's resolver gives its own, private address for every name.
	case t.Reason == verdict.NoNetwork || networkIsDown && t.Reason == verdict.PrivateAddress && t.hasPublicName():
		failed = ourNetwork
	case t.Status == verdict.Skipped:
		return
	case !slices.Contains(failures, t.Reason):
	case t.onGitHub != nil:
		failed = gitHub
	default:
		failed = service(t.onWeb.Hostname())
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	u.all++
	if failed == "" {
		return
	}
	o := u.outages[failed]
	if o.targets == 0 || t.Detail < o.example.Detail {
		o.example = t.Verdict
	}
	o.targets++
	u.outages[failed] = o
}

// judge returns errors if the run checked too little to be trusted, and else warns of what it missed.
func (u *uncheckedTally) judge(last *checkers, warn func(string)) (errs []error) {
	// Every run depends on these two, so it takes less of them.
	shared := u.outages[ourNetwork].targets + u.outages[gitHub].targets
	sharedIsTooMany := 2*shared > u.all || shared > maxUnchecked && 10*shared > u.all
	stoppedEarly := last.gitHub.stoppedEarly()

	for _, failed := range slices.Sorted(maps.Keys(u.outages)) {
		o := u.outages[failed]
		cause, advice := fmt.Errorf("%w: %s", ErrUnchecked, failed), o.example.Detail
		switch {
		case failed == ourNetwork:
			cause, advice = ErrNoNetwork, advice+"; --offline checks only the local links"
		case failed != gitHub:
		case stoppedEarly != nil:
			continue
		case o.example.Reason == verdict.RateLimited:
			cause, advice = ErrRateLimited, last.gitHub.rateLimitAdvice()
		default:
			cause = fmt.Errorf("%w: GitHub", ErrUnchecked)
		}
		err := fmt.Errorf("%w (%d of %d): %s", cause, o.targets, u.all, advice)
		switch isShared := failed == ourNetwork || failed == gitHub; {
		case isShared && sharedIsTooMany, o.targets > fewTargets && 2*o.targets > u.all:
			errs = append(errs, err)
		case isShared:
			warn(err.Error())
		}
	}
	return append(errs, stoppedEarly)
}
