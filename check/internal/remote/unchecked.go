package remote

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/linkvet/linkvet/check/internal/fetch"
	"github.com/linkvet/linkvet/check/verdict"
)

// Errors for a run that left too many of its targets unchecked to be trusted.
var (
	ErrNoNetwork   = errors.New("the network is absent or does not work, so remote links are unverified")
	ErrRateLimited = errors.New("GitHub's rate limit left links unverified")
	ErrUnchecked   = errors.New("a service that fails or refuses requests left links unverified")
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
	verdict.RateLimited, verdict.ServerError, verdict.BotWall, verdict.Timeout,
	verdict.ConnectionFailed, verdict.DNSFailure,
}

func (u *uncheckedTally) add(t *target, networkIsDown bool) {
	var failed service
	switch {
	// A portal's resolver gives its own, private address for every name.
	case t.Reason == verdict.NoNetwork || networkIsDown && t.Reason == verdict.PrivateAddress &&
		(t.onWeb == nil || !fetch.IsPrivateHost(t.onWeb.Hostname())):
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
func (u *uncheckedTally) judge(limit gitHubLimit, warn func(string)) (errs []error) {
	// Every run depends on these two, so it takes less of them.
	shared := u.outages[ourNetwork].targets + u.outages[gitHub].targets
	sharedIsTooMany := 2*shared > u.all || shared > maxUnchecked && 10*shared > u.all

	for _, failed := range slices.Sorted(maps.Keys(u.outages)) {
		o := u.outages[failed]
		cause, advice := fmt.Errorf("%w: %s", ErrUnchecked, failed), o.example.Detail
		switch {
		case failed == ourNetwork:
			cause, advice = ErrNoNetwork, advice+"; --offline checks only the local links"
		case failed != gitHub:
		case limit.stoppedEarly != nil:
			continue
		case o.example.Reason == verdict.RateLimited:
			cause, advice = ErrRateLimited, limit.advice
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
	return append(errs, limit.stoppedEarly)
}

// A gitHubLimit is what to say of the links that GitHub's limits have left unchecked.
type gitHubLimit struct {
	advice string
	// stoppedEarly is set if the rest of GitHub's links were given up on.
	stoppedEarly error
}

// gitHubLimit needs r.mu held.
func (r *Run) gitHubLimit() gitHubLimit {
	limit := gitHubLimit{advice: "try later, with --cache to keep what is done, or allow a longer --max-wait"}
	if r.opts.Token == "" {
		limit.advice = "set GITHUB_TOKEN, or log in with gh, to lift it"
	}
	resume := "run the same command again then, and --cache will spare it what is done"
	if r.opts.CacheFile == "" {
		resume = "run again then, with --cache FILE so that each run keeps what it has done"
	}
	if why := r.present.gitHub.StoppedBecause(); why != "" {
		limit.stoppedEarly = fmt.Errorf("%w: %s, so the run stopped early; %s, or add --max-wait 1h to wait",
			ErrRateLimited, why, resume)
	}
	return limit
}
