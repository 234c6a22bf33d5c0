package check

import (
	"fmt"
	"sync"

	"github.com/linkvet/linkvet/check/verdict"
)

// A run is trusted with this many targets unchecked, or with up to one in ten.
const maxUnchecked = 20

// An uncheckedTally counts the targets that went unchecked through no fault of their own host.
type uncheckedTally struct {
	mu                  sync.Mutex
	all                 int
	byNetwork, byGitHub int
	// networkFault is the first in alphabetical order, so that it does not depend on timing.
	networkFault string
}

func (u *uncheckedTally) add(t *target, networkIsDown bool) {
	u.mu.Lock()
	defer u.mu.Unlock()
	// A portal's resolver gives its own, private address for every name.
	byNetwork := t.Reason == verdict.NoNetwork || networkIsDown && t.Reason == verdict.PrivateAddress && t.hasPublicName()
	if t.Status != verdict.Skipped || byNetwork {
		u.all++
	}
	switch {
	case byNetwork:
		if u.byNetwork++; u.byNetwork == 1 || t.Detail < u.networkFault {
			u.networkFault = t.Detail
		}
	case t.Reason == verdict.RateLimited && t.onGitHub != nil:
		u.byGitHub++
	}
}

// judge returns errors if the run checked too little to be trusted, and else warns of what it missed.
func (u *uncheckedTally) judge(last *checkers, warn func(string)) (errs []error) {
	stoppedEarly := last.gitHub.stoppedEarly()
	unchecked := u.byNetwork + u.byGitHub
	untrusted := unchecked == u.all || unchecked > maxUnchecked && unchecked*10 > u.all
	report := func(cause error, count int, advice string) {
		if err := fmt.Errorf("%w (%d of %d): %s", cause, count, u.all, advice); count > 0 && untrusted {
			errs = append(errs, err)
		} else if count > 0 {
			warn(err.Error())
		}
	}
	report(ErrNoNetwork, u.byNetwork, u.networkFault+"; --offline checks only the local links")
	if stoppedEarly != nil {
		return append(errs, stoppedEarly)
	}
	report(ErrRateLimited, u.byGitHub, last.gitHub.rateLimitAdvice())
	return errs
}
