package github

import (
	"cmp"
	"context"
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

// A listing is what REST lists of a commit: the files that it changed, its whole tree, or its log.
type listing struct {
	Parents []struct{ SHA string }
	Files   []changedFile
	Tree    []struct {
		Path, SHA string
		Type      objectType
	}
	log []restCommit
	// Truncated means that there is more than was listed.
	Truncated bool
}

func (c listing) parent() string {
	if len(c.Parents) == 0 {
		return ""
	}
	return c.Parents[0].SHA
}

// hasMore reports whether a page of changed files may not be the last.
func (c listing) hasMore() bool { return c.Truncated || len(c.Files) >= filesPerPage }

func listingSize(key string, list *listing) int {
	if list == nil {
		return memo.Discard
	}
	const itemBytes = 100
	size := entryBytes + len(key) + itemBytes*(len(list.Files)+2*len(list.Tree)+len(list.log))
	for _, f := range list.Files {
		size += len(f.Path) + len(f.PreviousPath) + len(f.Patch)
	}
	return size
}

// restList fetches a listing, once for all the links that need it.
func (t *trace) restList(ctx context.Context, query url.Values, route string) listing {
	if t.hasStopped() {
		return listing{}
	}
	list := t.listings.Get(strings.ToLower(t.Repo)+"/"+route+"?"+query.Encode(), func() *listing {
		mayVisit := t.isVisitor() && t.visitorRequests.Add(1) <= maxVisitorRequests
		reply := t.rest(ctx, api.Request{Path: route, Query: query, TokenOnly: !mayVisit})
		isCutShort := reply.Status == verdict.OK && !reply.Complete
		if isCutShort || reply.HTTPStatus == http.StatusUnprocessableEntity { // It is more than GitHub will make.
			return &listing{Truncated: true}
		}
		if list, ok := api.Decode[listing](reply); ok {
			return &list
		}
		if log, ok := api.Decode[[]restCommit](reply); ok {
			return &listing{log: log}
		}
		return nil
	})
	t.require(list != nil)
	return *cmp.Or(list, &listing{})
}

func (t *trace) changesPage(ctx context.Context, commit string, number int) listing {
	return t.restList(ctx, url.Values{"page": {strconv.Itoa(number)}}, "commits/"+commit)
}

// changesOf lists the files of a commit, up to the first page that has one which is enough.
func (t *trace) changesOf(ctx context.Context, commit string, isEnough func(changedFile) bool) (all listing) {
	for number := 1; number <= maxFilePages; number++ {
		page := t.changesPage(ctx, commit, number)
		all.Parents = append(all.Parents, page.Parents...)
		all.Files = append(all.Files, page.Files...)
		all.Truncated = page.hasMore()
		if len(page.Files) < filesPerPage || slices.ContainsFunc(page.Files, isEnough) {
			break
		}
	}
	return all
}
