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

const (
	// So few targets, or the targets of so few hosts, can go unchecked without casting doubt on a run.
	fewTargets = 10
	fewHosts   = 4
	// maxUnchecked is how many may be left to our own network or to GitHub, or else up to one in ten.
	maxUnchecked = 20
)

// An outage is the targets that one cause has left unchecked.
type outage struct {
	targets int
	// example has the detail that is first in alphabetical order, so that it does not depend on timing.
	example verdict.Verdict
}

func (o *outage) add(v verdict.Verdict) {
	if o.targets == 0 || v.Detail < o.example.Detail {
		o.example = v
	}
	o.targets++
}

// An uncheckedTally says whether a run has checked enough to be trusted.
type uncheckedTally struct {
	mu                      sync.Mutex
	all                     int
	network, gitHub, others outage
	// onWeb counts the targets outside GitHub. uncheckedOnWeb has those that went unchecked, by host.
	onWeb          int
	uncheckedOnWeb map[string]int
}

func (u *uncheckedTally) add(t *target, networkIsDown bool) {
	// A portal's resolver gives its own, private address for every name.
	isPublicName := t.onWeb == nil || !network.IsPrivateHost(t.onWeb.Hostname())
	metPortal := networkIsDown && t.Reason == verdict.PrivateAddress && isPublicName
	isLeftOut := t.Status == verdict.Skipped && !metPortal
	if isLeftOut || t.Reason == verdict.Interrupted {
		return
	}
	isPageThere := t.Reason == verdict.AnchorNotChecked || t.Reason == verdict.TooLarge
	isFailureOrRefusal := network.IsTransient(t.Reason) || t.Reason == verdict.BotWall

	u.mu.Lock()
	defer u.mu.Unlock()
	u.all++
	if t.onWeb != nil {
		u.onWeb++
	}
	switch {
	case t.Reason == verdict.NoNetwork || metPortal:
		u.network.add(t.Verdict)
	case t.Status != verdict.Unverified || isPageThere:
		return
	case t.onGitHub != nil && isFailureOrRefusal:
		u.gitHub.add(t.Verdict)
	default:
		u.others.add(t.Verdict)
	}
	if t.onWeb != nil {
		if u.uncheckedOnWeb == nil {
			u.uncheckedOnWeb = map[string]int{}
		}
		u.uncheckedOnWeb[t.onWeb.Hostname()]++
	}
}

// checkedTooLittle is true whatever the mix of causes.
func (u *uncheckedTally) checkedTooLittle() bool {
	unchecked := u.network.targets + u.gitHub.targets + u.others.targets
	uncheckedOnWeb := 0
	for _, targets := range u.uncheckedOnWeb {
		uncheckedOnWeb += targets
	}
	isMost := unchecked > fewTargets && 2*unchecked > u.all
	// So it is behind a filter that admits only GitHub.
	isNearlyAllWeb := len(u.uncheckedOnWeb) > fewHosts && 10*uncheckedOnWeb >= 9*u.onWeb
	return isMost || isNearlyAllWeb
}

// judge returns errors if the run checked too little to be trusted, and else warns of what it missed.
func (u *uncheckedTally) judge(limit gitHubLimit, warn func(string)) (errs []error) {
	// Every run depends on the network and on GitHub, so it takes less of them.
	shared := u.network.targets + u.gitHub.targets
	isOverATenth := shared > maxUnchecked && 10*shared > u.all
	sharedIsTooMany := 2*shared > u.all || isOverATenth
	isTooLittle := u.checkedTooLittle()

	tell := func(o outage, cause error, advice string) {
		err := fmt.Errorf("%w (%d of %d): %s", cause, o.targets, u.all, advice)
		switch {
		case o.targets == 0:
		case sharedIsTooMany || isTooLittle:
			errs = append(errs, err)
		default:
			warn(err.Error())
		}
	}
	tell(u.network, ErrNoNetwork, u.network.example.Detail+"; --offline checks only the local links")
	switch {
	case limit.stoppedEarly != nil:
		errs = append(errs, limit.stoppedEarly)
	case u.gitHub.example.Reason == verdict.RateLimited:
		tell(u.gitHub, ErrRateLimited, limit.advice)
	default:
		tell(u.gitHub, fmt.Errorf("%w: GitHub", ErrUnchecked), u.gitHub.example.Detail)
	}
	if isTooLittle {
		tell(u.others, ErrUnchecked, "for example, "+u.others.example.Detail+"; --exclude leaves out what cannot be checked")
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
