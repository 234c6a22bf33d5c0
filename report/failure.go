package report

import (
	"fmt"
	"slices"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
)

// A Failure is a status, or a kind of drift, that can fail a run.
type Failure string

// NoFailure is the only Failure of a run that no finding fails.
const NoFailure Failure = "none"

var driftFailures = []Failure{Failure(verdict.Shifted), Failure(verdict.Changed), Failure(verdict.Removed)}

// IsDrift reports whether f is a kind of drift, and not a status.
func (f Failure) IsDrift() bool { return slices.Contains(driftFailures, f) }

// UnmarshalText accepts the name of a status, or "shifted", "changed", "removed" or "none".
func (f *Failure) UnmarshalText(text []byte) error {
	named := Failure(text)
	if err := new(verdict.Status).UnmarshalText(text); err != nil && !named.IsDrift() && named != NoFailure {
		return fmt.Errorf("%w, for drift one of %v, or %s", err, driftFailures, NoFailure)
	}
	*f = named
	return nil
}

// FailsOn reports whether a finding that is not known fails the run for this.
func (r *Report) FailsOn(f Failure) bool {
	if len(r.FailOn) == 0 {
		return f == Failure(verdict.Broken)
	}
	return slices.Contains(r.FailOn, f)
}

// Fails reports whether this finding fails the run.
func (r *Report) Fails(f *check.Finding) bool {
	matches := r.FailsOn(Failure(f.Status)) || r.FailsOn(Failure(f.Drift))
	return matches && !f.Known
}

// Recordable reports whether a baseline would record a finding's status, and whether it would record its drift.
// Unverified links come and go, and cited lines drift all the time, so it records those only if they fail the run.
func (r *Report) Recordable(f *check.Finding) (status, drift bool) {
	if f.Reason == verdict.Interrupted || f.Reason == verdict.NoNetwork {
		return false, false
	}
	isLasting := f.Status != verdict.Unverified || r.FailsOn(Failure(f.Status))
	return f.Status.NeedsAttention() && isLasting, r.FailsOn(Failure(f.Drift))
}

// isNew reports whether a finding is missing from a baseline that would record it.
func (r *Report) isNew(f *check.Finding) bool {
	status, drift := r.Recordable(f)
	isRecordable := status || drift
	return isRecordable && !f.Known
}
