package verdict

const (
	// So few targets, or the targets of so few hosts, can go unchecked without casting doubt on a run.
	fewTargets = 10
	fewHosts   = 4
	// maxShared is how many may be left to our own network or to GitHub, or else up to one in ten.
	maxShared = 20
)

// An Outage is the targets that one cause has left unchecked.
type Outage struct {
	Targets int
	// Example has the detail that is first in alphabetical order, so that it does not depend on timing.
	Example Verdict
}

func (o *Outage) add(v Verdict) {
	if o.Targets == 0 || v.Detail < o.Example.Detail {
		o.Example = v
	}
	o.Targets++
}

// A Tally counts a run's remote targets, to tell whether it has checked enough of them to be trusted.
// The zero value is ready to use.
type Tally struct {
	// Targets counts all that the run was to check.
	Targets                 int
	Network, GitHub, Others Outage

	// onWeb counts the targets outside GitHub. uncheckedOnWeb has those that went unchecked, by host.
	onWeb          int
	uncheckedOnWeb map[string]int
}

// Add counts a target. Its webHost is empty if it is on GitHub.
func (t *Tally) Add(v Verdict, webHost string) {
	if v.Status == Skipped || v.Reason == Interrupted {
		return
	}
	isOnWeb := webHost != ""
	isPageThere := v.Reason == AnchorNotChecked || v.Reason == TooLarge
	isFailureOrRefusal := v.Reason.IsTransient() || v.Reason == BotWall

	t.Targets++
	if isOnWeb {
		t.onWeb++
	}
	switch {
	case v.Status != Unverified || isPageThere:
		return
	case v.Reason == NoNetwork:
		t.Network.add(v)
	case !isOnWeb && isFailureOrRefusal:
		t.GitHub.add(v)
	default:
		t.Others.add(v)
	}
	if isOnWeb {
		if t.uncheckedOnWeb == nil {
			t.uncheckedOnWeb = map[string]int{}
		}
		t.uncheckedOnWeb[webHost]++
	}
}

// Unchecked counts the targets that went unchecked for any cause.
func (t *Tally) Unchecked() int { return t.Network.Targets + t.GitHub.Targets + t.Others.Targets }

// IsTrusted reports whether the run has checked enough.
func (t *Tally) IsTrusted() bool {
	// Every run depends on the network and on GitHub, so it takes less of them.
	shared := t.Network.Targets + t.GitHub.Targets
	isOverATenth := shared > maxShared && 10*shared > t.Targets
	isOverHalf := 2*shared > t.Targets
	return !isOverATenth && !isOverHalf && !t.IsMostlyUnchecked()
}

// IsMostlyUnchecked reports whether the run has checked too little, whatever the mix of causes.
func (t *Tally) IsMostlyUnchecked() bool {
	uncheckedOnWeb := 0
	for _, targets := range t.uncheckedOnWeb {
		uncheckedOnWeb += targets
	}
	isMost := t.Unchecked() > fewTargets && 2*t.Unchecked() > t.Targets
	// So it is behind a filter that admits only GitHub.
	isNearlyAllWeb := len(t.uncheckedOnWeb) > fewHosts && 10*uncheckedOnWeb >= 9*t.onWeb
	return isMost || isNearlyAllWeb
}
