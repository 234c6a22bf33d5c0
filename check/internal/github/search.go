package github

import (
	"context"
	"encoding/json"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/linkvet/linkvet/check/internal/github/api"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/ascii"
	"github.com/linkvet/linkvet/internal/ghlink"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// A search's outcome is a verdict that is ok if GitHub has answered. It has a Repo
// only if that is proven, and otherwise its Detail says why there is none.

type searchResults[Item any] struct {
	Total      int  `json:"total_count"`
	Incomplete bool `json:"incomplete_results"`
	Items      []Item
}

type threadHit struct {
	HTMLURL     string `json:"html_url"`
	Number      json.Number
	Title, Body string
	Matches     []struct {
		ObjectURL string `json:"object_url"`
		Fragment  string
	} `json:"text_matches"`
}

// FindThread looks for the thread in which a reference, a number or a SHA, was written next to one of the phrases.
func (c *Checker) FindThread(ctx context.Context, reference string, phrases []string) verdict.Verdict {
	for _, phrase := range phrases {
		hits, outcome := c.searchThreads(ctx, phrase)
		if outcome.Status != verdict.OK || outcome.Detail != "" {
			return outcome
		}
		var found ghlink.Address
		for _, hit := range hits {
			at, _ := ghlink.Parse(hit.HTMLURL)
			if at.Repo == "" || strings.EqualFold(at.Repo, found.Repo) || !c.threadHas(ctx, &hit, phrase, reference) {
				continue
			}
			if found.Repo != "" {
				return inconclusive("threads in several repositories have the words around it")
			}
			found = at
		}
		if found.Repo != "" && c.isPublic(ctx, found.Repo) {
			return verdict.Verdict{Status: verdict.OK, Repo: found.Repo, ResolvedURL: found.URL}
		}
	}
	return inconclusive("no public thread has the words around it")
}

func inconclusive(why string) verdict.Verdict {
	return verdict.Verdict{Status: verdict.OK, Detail: why}
}

func (c *Checker) isPublic(ctx context.Context, name string) bool {
	repo := c.findRepository(ctx, name)
	return repo.problem == nil && !repo.private
}

// searchThreads asks for issues and pull requests apart once GitHub has demanded that, as it does of some tokens.
func (c *Checker) searchThreads(ctx context.Context, phrase string) (hits []threadHit, _ verdict.Verdict) {
	kinds := []string{""}
	if c.searchesByKind.Load() {
		kinds = []string{" is:issue", " is:pull-request"}
	}
	for _, kind := range kinds {
		reply := c.api.Search(ctx, "issues", `"`+phrase+`"`+kind)
		if kind == "" && reply.HTTPStatus == http.StatusUnprocessableEntity {
			c.searchesByKind.Store(true)
			return c.searchThreads(ctx, phrase)
		}
		results, isAnswered := api.Decode[searchResults[threadHit]](reply)
		switch {
		case !isAnswered || results.Incomplete:
			return nil, failedSearch(reply)
		case results.Total > len(results.Items):
			return nil, inconclusive("too many threads have the words around it")
		}
		hits = append(hits, results.Items...)
	}
	return hits, ok()
}

func failedSearch(reply api.Reply) verdict.Verdict {
	if reply.Status == verdict.Unverified {
		return reply.Verdict
	}
	return verdict.For(verdict.UnexpectedReply, "GitHub's search gave no whole answer")
}

// threadHas reports whether a thread's own text has the phrase and the reference. The search ignores case and punctuation.
func (c *Checker) threadHas(ctx context.Context, hit *threadHit, phrase, reference string) bool {
	proves := func(text string) bool { return hasPhrase(text, phrase) && hasReference(text, reference) }
	// A page shows the thread's own number after its title.
	isOwnNumber := string(hit.Number) == reference && hasPhrase(hit.Title, phrase)
	if isOwnNumber || proves(hit.Title) || proves(hit.Body) {
		return true
	}
	for _, match := range hit.Matches {
		if proves(match.Fragment) || proves(c.commentAt(ctx, match.ObjectURL)) {
			return true
		}
	}
	return false
}

// commentAt returns the whole text of which a search has shown a fragment, or "".
func (c *Checker) commentAt(ctx context.Context, object string) string {
	match := commentObject().FindStringSubmatch(object)
	if match == nil {
		return ""
	}
	owner, _, _ := strings.Cut(strings.TrimPrefix(match[1], "repos/"), "/")
	reply := c.api.Get(ctx, api.Request{Path: match[1], Owner: owner})
	comment, _ := api.Decode[struct{ Body string }](reply)
	return comment.Body
}

var commentObject = lazyregexp.New(
	`^https://api\.github\.com/((?:repos/[\w-]+/[\w.-]+|repositories/\d+)/(?:issues|pulls)/comments/\d+)$`)

// hasReference finds a number, or a SHA that a page may have shortened.
func hasReference(text, reference string) bool {
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.ContainsFunc(words, func(word string) bool {
		isLongerSHA := len(reference) >= ghlink.MinSHADigits && strings.HasPrefix(word, reference)
		return word == reference || isLongerSHA
	})
}

// Scraping loses the marks of emphasis and of code, and changes the white space.
var withoutMarks = strings.NewReplacer("*", "", "_", "", "`", "")

func hasPhrase(text, phrase string) bool {
	plain := func(text string) string { return strings.Join(strings.Fields(withoutMarks.Replace(text)), " ") }
	before, after, found := strings.Cut(" "+plain(text)+" ", plain(phrase))
	return found && !ascii.IsWord(before[len(before)-1]) && !ascii.IsWord(after[0])
}

type commitHit struct {
	restCommit
	Repository struct {
		FullName string `json:"full_name"`
		Private  bool
	}
}

// FindCommit looks for the repository that a dead link's commit was made in, such as a fork's
// parent. If the link works there, the outcome has that address as its Suggestion.
//
// The search lists strangers' copies beside the original. Only the original is older than the commit.
func (c *Checker) FindCommit(ctx context.Context, dead ghlink.Address) verdict.Verdict {
	sha := strings.ToLower(withoutPatchSuffix(dead.Path[0]))
	if len(sha) < ghlink.MinSHADigits || !isHex(sha) {
		return ok()
	}
	reply := c.api.Search(ctx, "commits", "hash:"+sha)
	results, isAnswered := api.Decode[searchResults[commitHit]](reply)
	if !isAnswered {
		return failedSearch(reply)
	}
	var older []string
	for _, hit := range results.Items {
		name := hit.Repository.FullName
		// Among all of GitHub, a short SHA is some other commit's too.
		isInNamesake := strings.EqualFold(path.Base(name), path.Base(dead.Repo)) && strings.HasPrefix(hit.SHA, sha)
		isTheCommit := hit.SHA == sha || isInNamesake
		if !isTheCommit || hit.Repository.Private || !ghlink.IsOwnerAndRepo(name) {
			continue
		}
		reply := c.api.Get(ctx, api.Request{Path: "repos/" + name, Owner: path.Dir(name)})
		repo, isAnswered := api.Decode[restRepository](reply)
		if !isAnswered {
			return failedSearch(reply)
		}
		if !repo.CreatedAt.After(hit.Commit.Committer.Date) {
			older = append(older, name)
		}
	}
	if len(older) != 1 {
		return ok()
	}
	moved, _ := ghlink.Parse(dead.WithRepo(older[0]))
	if v, _ := c.Check(ctx, moved, time.Time{}, Turn{}); v.Status == verdict.OK || v.Status == verdict.Archived {
		return verdict.Verdict{Status: verdict.OK, Repo: older[0], Suggestion: moved.URL}
	}
	return ok()
}
