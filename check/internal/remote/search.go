package remote

import (
	"crypto/sha256"
	"fmt"
	"path"
	"strings"

	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/ghlink"
)

// searchQueue has one search under way at a time, as their quota is small.
const searchQueue = "searches"

// A Source is where a search has found a bare reference's text.
type Source struct {
	// Repo and Thread are empty if the search has proven nothing. Why then says what came of it.
	Repo, Thread string
	Why          verdict.Verdict
}

// FindSource has done called, from another goroutine, with the source of a link that has phrases.
func (r *Run) FindSource(link extract.Link, done func(Source)) {
	reference := path.Base(link.InRepository("o/r").URL)
	phrases := link.Clues.Phrases()
	question := reference + "\n" + strings.Join(phrases, "\n")
	r.search(question, func(c *checkers) verdict.Verdict {
		return c.gitHub.FindThread(c.ctx, reference, phrases)
	}, func(found verdict.Verdict) { done(Source{found.Repo, found.ResolvedURL, found}) })
}

// A titleSearch is the last title that was looked up. A page's references come together, so one is enough.
type titleSearch struct {
	question string
	answer   verdict.Verdict
}

// FindTitle is like FindSource, and looks for the thread that has a page's title and number.
func (r *Run) FindTitle(page *extract.Clues, done func(Source)) {
	question := "#" + page.Number + "\n" + page.Title
	r.search(question, func(c *checkers) verdict.Verdict {
		// The queue runs one search at a time, so lastTitle needs no lock.
		if r.lastTitle.question == question && r.lastTitle.answer.Status == verdict.OK {
			return r.lastTitle.answer
		}
		found := c.gitHub.FindThread(c.ctx, page.Number, []string{page.Title})
		if found.Status == verdict.OK && path.Base(found.ResolvedURL) != page.Number {
			found = verdict.Verdict{Status: verdict.OK, Detail: "a search for the page's title has found no single thread"}
		}
		r.lastTitle = titleSearch{question, found}
		return found
	}, func(found verdict.Verdict) { done(Source{found.Repo, found.ResolvedURL, found}) })
}

// wantsCommit reports whether a dead link's commit may live on elsewhere. What GitHub has taken down is not looked for.
func wantsCommit(t *target) bool {
	if t.onGitHub == nil || t.isPrivate {
		return false
	}
	namesCommit := t.onGitHub.Kind == ghlink.Permalink || t.onGitHub.Kind == ghlink.Commit
	isLost := t.Reason == verdict.MissingRepository || t.Reason == verdict.MissingRevision
	return namesCommit && isLost
}

func (r *Run) findCommit(t *target, done func()) {
	r.search(t.address, func(c *checkers) verdict.Verdict {
		return c.gitHub.FindCommit(c.ctx, *t.onGitHub)
	}, func(found verdict.Verdict) {
		if found.Suggestion != "" {
			t.Suggestion = found.Suggestion
			t.AddDetail("the commit is also in " + found.Repo)
		}
		done()
	})
}

// search caches an answer under a hash of its question, so that the cache holds none of the user's text.
func (r *Run) search(
	question string, ask func(*checkers) verdict.Verdict, done func(verdict.Verdict),
) {
	key := fmt.Sprintf("search:%.16x", sha256.Sum256([]byte(question)))
	r.addPending()
	r.started.Add(1)
	r.checking.Add(1)
	r.gitHubWorkers.Add(searchQueue, 1, func() {
		answer, isCached := r.cache.Get(key)
		if !isCached {
			err := r.client.Run(r.ctx, func(period *network.Period) bool {
				answer = ask(r.checkersFor(period))
				return answer.Status != verdict.OK
			})
			if err != nil {
				answer = network.Explain(err)
			}
			r.cache.Put(key, answer)
		}
		r.countChecked()
		r.deliver(func() { done(answer) })
	})
}
