package remote

import (
	"errors"
	"fmt"
	"slices"

	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/verdict"
)

// Errors for a run that left too many of its targets unchecked to be trusted.
var (
	ErrNoNetwork   = errors.New("the network is absent or does not work, so remote links are unverified")
	ErrRateLimited = errors.New("GitHub's rate limit left links unverified")
	ErrUnchecked   = errors.New("sites that fail or refuse requests left links unverified")
)

const offlineAdvice = "; --offline checks only the local links"

// refusals may be a site's, or those of a filter in its place.
var refusals = []verdict.Reason{verdict.BotWall, verdict.LoginRequired, verdict.UnexpectedReply, verdict.UntrustedCertificate}

// count adds a final verdict to the run's tally.
func (r *Run) count(t *target) {
	v := t.Verdict
	var webHost string
	if t.onWeb != nil {
		webHost = t.onWeb.Hostname()
	}
	// A portal's or a filter's resolver gives its own, private address for public names.
	mayBeDiverted := v.Reason == verdict.PrivateAddress && (t.onWeb == nil || !network.IsPrivateHost(webHost))
	if mayBeDiverted && r.client.Condition().Down != nil {
		v = verdict.For(verdict.NoNetwork, v.Detail)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.tally.Add(v, webHost)
	mayBeFiltered := mayBeDiverted || v.Reason.IsTransient() || slices.Contains(refusals, v.Reason)
	if mayBeFiltered && webHost != "" && webHost != network.ControlHost {
		r.failures[v.Reason]++
	}
}

// judge returns errors if the run checked too little to be trusted, and else warns of what it missed.
// It needs r.mu held.
func (r *Run) judge() (errs []error) {
	tell := func(o verdict.Outage, cause error, advice string) {
		err := fmt.Errorf("%w (%d of %d): %s", cause, o.Targets, r.tally.Targets, advice)
		switch {
		case o.Targets == 0:
		case r.tally.IsTrusted():
			r.opts.Warn(err.Error())
		default:
			errs = append(errs, err)
		}
	}
	tell(r.tally.Network, ErrNoNetwork, r.tally.Network.Example.Detail+offlineAdvice)
	switch why := r.current.gitHub.StoppedBecause(); {
	case why != "":
		resume := "run the same command again then, and --cache will spare it what is done"
		if r.opts.CacheFile == "" {
			resume = "run again then, with --cache FILE so that each run keeps what it has done"
		}
		errs = append(errs,
			fmt.Errorf("%w: %s, so the run stopped early; %s, or add --max-wait 1h to wait", ErrRateLimited, why, resume))
	case r.tally.GitHub.Example.Reason != verdict.RateLimited:
		tell(r.tally.GitHub, fmt.Errorf("%w: GitHub", ErrUnchecked), r.tally.GitHub.Example.Detail)
	case r.opts.Token == "":
		tell(r.tally.GitHub, ErrRateLimited, "set GITHUB_TOKEN, or log in with gh, to lift it")
	default:
		tell(r.tally.GitHub, ErrRateLimited, "try later, with --cache to keep what is done, or allow a longer --max-wait")
	}
	if others := r.tally.Others; r.tally.IsMostlyUnchecked() {
		tell(others, ErrUnchecked, "for example, "+others.Example.Detail+"; --exclude leaves out what cannot be checked")
	}
	if len(errs) == 0 {
		errs = append(errs, r.findFilter())
	}
	return errs
}

// findFilter is for a run that is too small for its failures alone to cast doubt on it. If most of its
// targets have failed, and an unrelated site fails as they did, the fault is on our side.
func (r *Run) findFilter() error {
	failed := 0
	for _, count := range r.failures {
		failed += count
	}
	targets := r.tally.Targets + r.failures[verdict.PrivateAddress] // The tally leaves out what is skipped.
	if 2*failed <= targets {
		return nil
	}
	control := r.client.AskControlHost(r.ctx)
	if r.failures[control.Reason] == 0 {
		return nil
	}
	return fmt.Errorf("%w (%d of %d): %s fails in the same way (%s), as behind a filter%s",
		ErrNoNetwork, failed, targets, network.ControlHost, control.Reason, offlineAdvice)
}
