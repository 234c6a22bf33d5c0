package remote

import (
	"errors"
	"fmt"
	"sync"

	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/verdict"
)

// Errors for a run that left too many of its targets unchecked to be trusted.
var (
	ErrNoNetwork   = errors.New("the network is absent or does not work, so remote links are unverified")
	ErrRateLimited = errors.New("GitHub's rate limit left links unverified")
	ErrUnchecked   = errors.New("sites that fail or refuse requests left links unverified")
)

// An uncheckedTally is a [verdict.Tally] that several goroutines may add to.
type uncheckedTally struct {
	mu sync.Mutex
	verdict.Tally
}

func (u *uncheckedTally) add(t *target, networkIsDown bool) {
	v := t.Verdict
	var webHost string
	if t.onWeb != nil {
		webHost = t.onWeb.Hostname()
	}
	// A portal's resolver gives its own, private address for every name.
	isPublicName := t.onWeb == nil || !network.IsPrivateHost(webHost)
	if networkIsDown && v.Reason == verdict.PrivateAddress && isPublicName {
		v = verdict.For(verdict.NoNetwork, v.Detail)
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	u.Add(v, webHost)
}

// judge returns errors if the run checked too little to be trusted, and else warns of what it missed.
func (u *uncheckedTally) judge(limit gitHubLimit, warn func(string)) (errs []error) {
	tell := func(o verdict.Outage, cause error, advice string) {
		err := fmt.Errorf("%w (%d of %d): %s", cause, o.Targets, u.Targets, advice)
		switch {
		case o.Targets == 0:
		case u.IsTrusted():
			warn(err.Error())
		default:
			errs = append(errs, err)
		}
	}
	tell(u.Network, ErrNoNetwork, u.Network.Example.Detail+"; --offline checks only the local links")
	switch {
	case limit.stoppedEarly != nil:
		errs = append(errs, limit.stoppedEarly)
	case u.GitHub.Example.Reason == verdict.RateLimited:
		tell(u.GitHub, ErrRateLimited, limit.advice)
	default:
		tell(u.GitHub, fmt.Errorf("%w: GitHub", ErrUnchecked), u.GitHub.Example.Detail)
	}
	if u.IsMostlyUnchecked() {
		tell(u.Others, ErrUnchecked, "for example, "+u.Others.Example.Detail+"; --exclude leaves out what cannot be checked")
	}
	return errs
}

// A gitHubLimit is what to say of the links that GitHub's limits have left unchecked.
type gitHubLimit struct {
	advice string
	// stoppedEarly is set if some of GitHub's links were not asked about at all.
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
	if why := r.current.gitHub.StoppedBecause(); why != "" {
		limit.stoppedEarly = fmt.Errorf("%w: %s, so the run stopped early; %s, or add --max-wait 1h to wait",
			ErrRateLimited, why, resume)
	}
	return limit
}
