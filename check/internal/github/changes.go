package github

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/linkvet/linkvet/check/internal/github/api"
	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/check/verdict"
)

// REST lists the files of a commit in pages, and no more than 3,000 of them.
const (
	filesPerPage = 300
	maxFilePages = 10
)

// A changedFile is one of the files that a commit changed from its first parent.
type changedFile struct {
	Path         string `json:"filename"`
	PreviousPath string `json:"previous_filename"`
	Status       string `json:"status"`
	// Additions counts lines. Patch is missing where a diff is large.
	Additions *int   `json:"additions"`
	Patch     string `json:"patch"`
}

func (f changedFile) isAdded() bool   { return f.Status == "added" }
func (f changedFile) isRemoved() bool { return f.Status == "removed" }
func (f changedFile) isRenamed() bool { return f.Status == "renamed" }

// oldPath is the file's name before the commit.
func (f changedFile) oldPath() string {
	if f.isRenamed() {
		return f.PreviousPath
	}
	return f.Path
}

// A changeList is what a commit changed.
type changeList struct {
	Parents []struct{ SHA string }
	Files   []changedFile
	// isPartial means that the commit has more files than were listed.
	isPartial bool
	lack      verdict.Lack
}

func (c changeList) parent() string {
	if len(c.Parents) == 0 {
		return ""
	}
	return c.Parents[0].SHA
}

// A commitKey names a commit by its repository in lower case, and a page of what REST lists of it.
type commitKey struct {
	repo, commit string
	page         int
}

func changesSize(_ commitKey, list changeList) int {
	if list.lack != verdict.LacksNothing {
		return memo.Discard
	}
	const fileBytes = 100
	size := entryBytes
	for _, f := range list.Files {
		size += fileBytes + len(f.Path) + len(f.PreviousPath) + len(f.Patch)
	}
	return size
}

// changesOf lists the files of a commit. If isWanted is not nil, it stops at the first page that has such a file.
func (l *link) changesOf(ctx context.Context, commit string, isWanted func(changedFile) bool) (all changeList) {
	for number := 1; number <= maxFilePages; number++ {
		page := l.changesPage(ctx, commit, number)
		if number == 1 {
			all.Parents = page.Parents
		}
		all.Files = append(all.Files, page.Files...)
		all.isPartial = page.isPartial
		all.lack = page.lack
		if len(page.Files) < filesPerPage {
			return all
		}
		if isWanted != nil && slices.ContainsFunc(page.Files, isWanted) {
			break
		}
	}
	all.isPartial = true
	return all
}

func (l *link) changesPage(ctx context.Context, commit string, number int) changeList {
	return l.changes.Get(commitKey{strings.ToLower(l.Repo), commit, number}, func() changeList {
		reply := l.restHistory(ctx, url.Values{"page": {strconv.Itoa(number)}}, "commits", commit)
		if page := api.Decode[changeList](reply); page != nil {
			return *page
		}
		if isTooLarge(reply) {
			return changeList{isPartial: true}
		}
		return changeList{lack: l.lackOfAnswer()}
	})
}

// isTooLarge reports whether a reply was more than is read, or more than GitHub would make.
func isTooLarge(reply api.Reply) bool {
	isCutShort := reply.Status == verdict.OK && !reply.Complete
	return isCutShort || reply.HTTPStatus == http.StatusUnprocessableEntity
}

// A listing is all the files and folders of a commit.
type listing struct {
	Entries   []listedEntry `json:"tree"`
	Truncated bool          `json:"truncated"`
	lack      verdict.Lack
}

type listedEntry struct {
	Path string
	Type objectType
	SHA  string
}

func listingSize(_ commitKey, list listing) int {
	if list.lack != verdict.LacksNothing {
		return memo.Discard
	}
	const listedBytes = 200
	return entryBytes + listedBytes*len(list.Entries)
}

func (l *link) listingOf(ctx context.Context, commit string) listing {
	return l.listings.Get(commitKey{repo: strings.ToLower(l.Repo), commit: commit}, func() listing {
		reply := l.restHistory(ctx, url.Values{"recursive": {"1"}}, "git", "trees", commit)
		if list := api.Decode[listing](reply); list != nil {
			return *list
		}
		if isTooLarge(reply) {
			return listing{Truncated: true}
		}
		return listing{lack: l.lackOfAnswer()}
	})
}

// A FactStore keeps what is known of commits from one run for the next. Such facts cannot change.
type FactStore interface {
	Fact(key string) (json.RawMessage, bool)
	PutFact(key string, fact json.RawMessage)
}

// recall returns a fact about the link's repository from the store, or else finds it and stores it.
func recall[T any](l *link, question string, find func() (T, verdict.Lack)) (T, verdict.Lack) {
	key := strings.ToLower(l.Repo) + " " + question
	var fact T
	if stored, isKnown := l.opts.Facts.Fact(key); isKnown && json.Unmarshal(stored, &fact) == nil {
		return fact, verdict.LacksNothing
	}
	fact, lack := find()
	if encoded, err := json.Marshal(fact); err == nil && lack == verdict.LacksNothing {
		l.opts.Facts.PutFact(key, encoded)
	}
	return fact, lack
}
