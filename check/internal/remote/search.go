package remote

import (
	"context"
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
func (r *Run) FindSource(ctx context.Context, link extract.Link, done func(Source)) {
	reference := path.Base(link.InRepository("o/r").URL)
	question := reference + "\n" + strings.Join(link.Clues.Phrases(), "\n")
	r.search(ctx, question, func(c *checkers) verdict.Verdict {
		return c.gitHub.FindThread(c.ctx, reference, link.Clues.Phrases())
	}, func(found verdict.Verdict) { done(Source{found.Repo, found.ResolvedURL, found}) })
}

// A SearchCache has the last title that was looked up, as a page's references come together. Its zero value is ready to use.
type SearchCache struct {
	question string
	answer   verdict.Verdict
}

// FindTitle is like FindSource, and looks for the thread that has a page's title and number.
func (r *Run) FindTitle(ctx context.Context, page *extract.Clues, last *SearchCache, done func(Source)) {
	question := "#" + page.Number + "\n" + page.Title
	r.search(ctx, question, func(c *checkers) verdict.Verdict {
		// The queue runs one search at a time, so the cache needs no lock.
		if last.question == question && last.answer.Status == verdict.OK {
			return last.answer
		}
		found := c.gitHub.FindThread(c.ctx, page.Number, []string{page.Title})
		if found.Status == verdict.OK && path.Base(found.ResolvedURL) != page.Number {
			found = verdict.Verdict{Status: verdict.OK, Detail: "a search for the page's title has found no single thread"}
		}
		*last = SearchCache{question, found}
		return found
	}, func(found verdict.Verdict) { done(Source{found.Repo, found.ResolvedURL, found}) })
}

// wantsCommit reports whether a dead link's commit may live on elsewhere. What GitHub has taken down is not looked for.
func wantsCommit(t *target) bool {
	return t.onGitHub != nil && (t.onGitHub.Kind == ghlink.Permalink || t.onGitHub.Kind == ghlink.Commit) &&
		!t.isPrivate &&
		(t.Reason == verdict.MissingRepository || t.Reason == verdict.MissingRevision)
}

func (r *Run) findCommit(ctx context.Context, t *target, done func()) {
	r.search(ctx, t.address, func(c *checkers) verdict.Verdict {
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
	ctx context.Context, question string, ask func(*checkers) verdict.Verdict, done func(verdict.Verdict),
) {
	key := fmt.Sprintf("search:%.16x", sha256.Sum256([]byte(question)))
	r.unsettled.Add(1)
	r.started.Add(1)
	r.checking.Add(1)
	r.gitHubWorkers.Add(searchQueue, 1, func(func()) {
		defer r.unsettled.Done()
		answer, isCached := r.cache.Get(key)
		if !isCached {
			err := r.client.Run(ctx, func(period *network.Period) bool {
				answer = ask(r.checkersFor(ctx, period))
				return answer.Status != verdict.OK
			})
			if err != nil {
				answer = network.Explain(err)
			}
			r.cache.Put(key, answer) //nolint:contextcheck // An interrupted run saves the cache too.
		}
		r.countChecked()
		done(answer)
	})
}
