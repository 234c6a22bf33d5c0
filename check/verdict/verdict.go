// Package verdict is the vocabulary in which every checker says what became of a link.
package verdict

import (
	"fmt"
	"slices"
)

// A Verdict is what is known of a link's target. Only Status is always set.
type Verdict struct {
	Status Status `json:"status"`
	Reason Reason `json:"reason,omitempty"`
	// HTTPStatus is that of the reply that decided, if a page or a file did.
	HTTPStatus int `json:"http_status,omitempty"`
	// ResolvedURL is where the link ends up, with the full SHA where it is known.
	ResolvedURL string `json:"resolved_url,omitempty"`
	// Repo is the GitHub repository's present OWNER/NAME.
	Repo string `json:"repo,omitempty"`
	// ArchivedAt is the day that the repository was archived, as YYYY-MM-DD.
	ArchivedAt string `json:"archived_at,omitempty"`
	// PushedAt is the day of the repository's last push, as YYYY-MM-DD. Only GitHub's API tells it.
	PushedAt string `json:"pushed_at,omitempty"`
	// Title is that of an issue or a page, or a commit's headline.
	Title string `json:"title,omitempty"`
	State State  `json:"state,omitempty"`
	Drift Drift  `json:"drift,omitempty"`
	// Uncompared says why cited lines have no Drift, or why a link was not pinned or repaired, though that was asked for.
	Uncompared Lack `json:"-"`
	// DriftURL is where drifted lines are today, or their file if they are gone. For a dead link
	// to a branch, it is the new name of a file or folder that was renamed.
	DriftURL string `json:"drift_url,omitempty"`
	// Excerpt holds the cited lines if they have drifted, but never a private repository's.
	Excerpt *Excerpt `json:"excerpt,omitempty"`
	// Suggestion is a replacement address that keeps the fragment.
	Suggestion string `json:"suggestion,omitempty"`
	// Detail is the evidence, in plain words.
	Detail string `json:"detail,omitempty"`
}

// For returns a verdict with the reason's usual status.
func For(reason Reason, detail string) Verdict {
	return Verdict{Status: reason.Status(), Reason: reason, Detail: detail}
}

// Note adds a further fact about the link. The status that applies first gives
// the verdict its status and reason, and the evidence for both is kept.
func (v *Verdict) Note(reason Reason, detail string) {
	if status := reason.Status(); status.Precedes(v.Status) {
		v.Status = status
		v.Reason = reason
		v.Detail, detail = detail, v.Detail
	}
	v.AddDetail(detail)
}

// AddDetail adds evidence that changes no status.
func (v *Verdict) AddDetail(detail string) {
	if v.Detail != "" && detail != "" {
		v.Detail += "; "
	}
	v.Detail += detail
}

// Status is the outcome of a check.
type Status string

// The statuses. A link has the first that applies.
const (
	Skipped    Status = "skipped"    // not checked, by rule
	Broken     Status = "broken"     // proven dead
	Suspect    Status = "suspect"    // answers, but probably not with what was meant
	Archived   Status = "archived"   // its repository is read-only
	Unverified Status = "unverified" // could not tell
	Moved      Status = "moved"      // works through a permanent move
	OK         Status = "ok"
)

// Statuses returns every status, in the order in which they apply.
func Statuses() []Status {
	return []Status{Skipped, Broken, Suspect, Archived, Unverified, Moved, OK}
}

// Precedes reports whether s wins where both statuses apply.
func (s Status) Precedes(other Status) bool {
	return slices.Index(Statuses(), s) < slices.Index(Statuses(), other)
}

// Works reports whether a link with the status takes its reader to what it names.
func (s Status) Works() bool { return s == OK || s == Moved || s == Archived }

// NeedsAttention reports whether the status is anything but ok or skipped.
func (s Status) NeedsAttention() bool { return s != OK && s != Skipped }

// UnmarshalText accepts the name of a status.
func (s *Status) UnmarshalText(text []byte) error {
	if !slices.Contains(Statuses(), Status(text)) {
		return fmt.Errorf("unknown status %q: use one of %v", text, Statuses())
	}
	*s = Status(text)
	return nil
}

// State is that of an issue, a pull request or a discussion.
type State string

// The states.
const (
	Open   State = "open"
	Closed State = "closed"
	Merged State = "merged"
)

// Drift says how the lines that a link cites have fared on its branch, or for a permalink on the default branch.
type Drift string

// The kinds of drift.
const (
	Current Drift = "current" // the same lines at the same numbers
	Shifted Drift = "shifted" // the same lines at other numbers, or in another file
	Changed Drift = "changed" // other lines that resemble them, or stand in their place
	Removed Drift = "removed" // nothing like them in their file, nor where history leads
)

// A Lack is what was missing to tell what a link's author saw, or what has become of it.
// A JSON report stores it.
type Lack string

// What can be lacking.
const (
	LacksNothing  Lack = ""
	LacksDate     Lack = "date"
	LacksToken    Lack = "token"
	LacksAnswer   Lack = "answer" // from GitHub
	LacksQuota    Lack = "quota"
	LacksRequests Lack = "requests" // one link may cost only so many
	LacksText     Lack = "text"     // that can be compared and shown
	LacksOriginal Lack = "original" // the lines that the author saw
	LacksHistory  Lack = "history"
)

//nolint:gosec // It names a variable for a token, and holds none.
var causes = map[Lack]string{
	LacksDate:     "they have no date, which comes from git's full history or --date-field",
	LacksToken:    "there is no GitHub token; set GITHUB_TOKEN",
	LacksAnswer:   "GitHub did not answer",
	LacksQuota:    "GitHub's quota is spent",
	LacksRequests: "their files have more history than is searched for one link",
	LacksText:     "their files are binary, too large or private",
	LacksOriginal: "their lines were not in the file on the link's date",
	LacksHistory:  "GitHub's history does not show what became of their files",
}

// Cause completes the sentence "Some citations were not compared, since". It is empty for [LacksNothing].
func (l Lack) Cause() string { return causes[l] }

// An Excerpt shows cited lines as their author saw them, and as they are today.
type Excerpt struct {
	Then Passage `json:"then"`
	// Now is empty if the lines were removed.
	Now Passage `json:"now,omitzero"`
}

// A Passage is consecutive lines of a file. A long one is cut short.
type Passage struct {
	FirstLine int    `json:"first_line"`
	Text      string `json:"text"`
}
