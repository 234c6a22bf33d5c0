package github

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/ghlink"
)

// A trace is one search through the history of a branch. Like a [bufio.Scanner], it stops at its
// first failure: from then on its methods fetch no history, and what they return proves nothing.
type trace struct {
	*link
	// branch is the link's path at the tip of the branch.
	branch location
	// lack is why the search has stopped.
	lack verdict.Lack
}

func (l *link) traceOn(branch location) *trace { return &trace{link: l, branch: branch} }

func (t *trace) stop(lack verdict.Lack) { t.lack = cmp.Or(t.lack, lack) }
func (t *trace) hasStopped() bool       { return t.lack != verdict.LacksNothing }

// require stops the search unless the API has answered.
func (t *trace) require(isAnswered bool) {
	if !isAnswered {
		t.stop(t.lackOfAnswer())
	}
}

// lackOfAnswer says why the API has not answered a question about history.
func (l *link) lackOfAnswer() verdict.Lack {
	switch {
	case l.isVisitor():
		return verdict.LacksToken
	case l.api.HasSpentQuota():
		return verdict.LacksQuota
	}
	return verdict.LacksAnswer
}

// A FactStore keeps what is known of commits from one run for the next. Such facts cannot change.
type FactStore interface {
	Fact(key string) (json.RawMessage, bool)
	PutFact(key string, fact json.RawMessage)
}

// A fact is a commit, or what one did with a file or some of its lines. It has only the fields that its question needs.
type fact struct {
	Commit string    `json:"commit,omitempty"`
	Date   time.Time `json:"date,omitzero"`
	// Path and Lines are where they were put.
	Path  string           `json:"path,omitempty"`
	Lines ghlink.LineRange `json:"lines,omitzero"`
	// IsEdit means that the commit only rewrote the lines, and Path is their own file.
	IsEdit    bool `json:"edit,omitempty"`
	IsDeleted bool `json:"deleted,omitempty"`
}

// at returns the location of a path in the fact's commit.
func (f fact) at(path string) location { return location{commit: f.Commit, date: f.Date, path: path} }

// recall returns a fact about the link's repository from the store, or else finds it and stores it.
func (t *trace) recall(question string, find func() fact) (found fact) {
	key := strings.ToLower(t.Repo) + " " + question
	if stored, isKnown := t.opts.Facts.Fact(key); isKnown && json.Unmarshal(stored, &found) == nil {
		return found
	}
	found = find()
	if encoded, err := json.Marshal(found); err == nil && !t.hasStopped() {
		t.opts.Facts.PutFact(key, encoded)
	}
	return found
}
