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

// FindSource has done called with the thread that a bare reference's text is from, in Repo and ResolvedURL.
// They are empty if nothing is proven, and the verdict then says what came of the search. It tries the
// title of a public page, and then the words around the reference if the user allows that.
func (r *Run) FindSource(link extract.Link, done func(verdict.Verdict)) {
	found := verdict.Verdict{Status: verdict.OK}
	hasTitle := link.Clues != nil && link.Clues.Title != ""
	hasPhrases := link.Clues != nil && r.opts.Search && len(link.Clues.Phrases()) > 0
	if !hasTitle && !hasPhrases {
		done(found)
		return
	}
	r.addPending()
	r.gitHubWorkers.Add(searchQueue, 1, func() {
		if hasTitle {
			found = r.findTitle(link.Clues)
		}
		if hasPhrases && found.Repo == "" {
			found = r.findPhrases(path.Base(link.InRepository("o/r").URL), link.Clues.Phrases())
		}
		r.deliver(done, found)
	})
}

func (r *Run) findPhrases(reference string, phrases []string) verdict.Verdict {
	return r.search(reference+"\n"+strings.Join(phrases, "\n"), func(c *checkers) verdict.Verdict {
		return c.gitHub.FindThread(c.ctx, reference, phrases)
	})
}

// A titleSearch is the last title that was looked up. A page's references come together, so one is enough.
type titleSearch struct {
	question string
	answer   verdict.Verdict
}

// findTitle looks for the thread that has a page's title and number.
func (r *Run) findTitle(page *extract.Clues) verdict.Verdict {
	question := "#" + page.Number + "\n" + page.Title
	// The queue runs one search at a time, so lastTitle needs no lock.
	if r.lastTitle.question == question && r.lastTitle.answer.Status == verdict.OK {
		return r.lastTitle.answer
	}
	answer := r.search(question, func(c *checkers) verdict.Verdict {
		found := c.gitHub.FindThread(c.ctx, page.Number, []string{page.Title})
		if found.Status == verdict.OK && path.Base(found.ResolvedURL) != page.Number {
			return verdict.Verdict{Status: verdict.OK, Detail: "a search for the page's title has found no single thread"}
		}
		return found
	})
	r.lastTitle = titleSearch{question, answer}
	return answer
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

func (r *Run) findCommit(t *target) {
	found := r.search(t.address, func(c *checkers) verdict.Verdict { return c.gitHub.FindCommit(c.ctx, *t.onGitHub) })
	if found.Suggestion != "" {
		t.Suggestion = found.Suggestion
		t.AddDetail("the commit is also in " + found.Repo)
	}
}

// search caches an answer under a hash of its question, so that the cache holds none of the user's text.
func (r *Run) search(question string, ask func(*checkers) verdict.Verdict) verdict.Verdict {
	key := fmt.Sprintf("search:%.16x", sha256.Sum256([]byte(question)))
	answer, isCached := r.cache.Get(key)
	if isCached {
		return answer
	}
	err := r.client.Run(r.ctx, func(period *network.Period) bool {
		answer = ask(r.checkersFor(period))
		return answer.Status != verdict.OK
	})
	if err != nil {
		return network.Explain(err)
	}
	r.cache.Put(key, answer)
	return answer
}
