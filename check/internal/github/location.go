package github

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/linkvet/linkvet/check/internal/github/api"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/ghlink"
)

// maxRefSegments is how many segments are tried as the ref. Longer refs are
// still found, from raw files and pages, which do the splitting themselves.
const maxRefSegments = 4

type treeEntry struct {
	Type      objectType
	LineCount int
	OID       string // the hash of its content
}

// An objectType is one of git's.
type objectType string

const (
	blobObject      objectType = "blob"
	treeObject      objectType = "tree"
	submoduleObject objectType = "commit"
)

// A location is a link's segments split into ref and path, as far as that is known.
type location struct {
	ref, path string
	commit    string     // the full SHA, if the API found the ref
	headline  string     // that commit's, for a permalink
	date      time.Time  // that commit's, where history is followed
	entry     *treeEntry // nil until the path is known to exist
	// answered reports that GraphQL looked for it, whatever it found.
	answered bool
	// formerRef is the link's name for a branch that has been renamed to ref.
	formerRef string
}

func (at location) isFolder() bool { return at.entry != nil && at.entry.Type == treeObject }

// hasContentOf reports whether two paths are known to hold the very same.
func (at location) hasContentOf(other location) bool {
	return at.entry != nil && other.entry != nil && at.entry.OID != "" && at.entry.OID == other.entry.OID
}

// pinned returns the location with its commit in place of its ref.
func (at location) pinned() location {
	at.ref = at.commit
	return at
}

func (at location) describeCommit() string {
	return fmt.Sprintf("commit %s of %s", shortRef(at.commit), dayOf(at.date))
}

// revision prefers the commit, so that everything asked is about one version.
func (at location) revision() string { return cmp.Or(at.commit, at.ref) }

// branch returns the ref as the name of a branch, which it may not be.
func (at location) branch() string { return strings.TrimPrefix(at.ref, "refs/heads/") }

// splitsOf returns the ways in which an address can be a ref and a path, shortest ref first.
func splitsOf(a ghlink.Address) []location {
	first, last := 1, maxRefSegments
	if a.Kind == ghlink.Permalink {
		last = 1
	} else if a.Path[0] == "refs" && len(a.Path) > 2 {
		first, last = first+2, last+2 // refs/heads/ or refs/tags/
	}
	var all []location
	for n := first; n <= min(last, len(a.Path)); n++ {
		all = append(all, location{ref: strings.Join(a.Path[:n], "/"), path: strings.Join(a.Path[n:], "/")})
	}
	return all
}

// locate asks GraphQL for each split until one names something. A tag that
// lacks the path settles nothing: the tag v2 can stand beside the branch v2/dev.
func (l *link) locate(ctx context.Context) location {
	var best location
	for i, split := range splitsOf(l.Address) {
		at := l.lookUp(ctx, split)
		hasRef := at.commit != ""
		if at.entry != nil {
			return at
		}
		if hasRef && l.isWholeRef(ctx, at) {
			return at
		}
		if isFirstWithRef := hasRef && best.commit == ""; i == 0 || isFirstWithRef {
			best = at
		}
		if !at.answered {
			best.answered = false
			break
		}
	}
	return best
}

// isWholeRef reports whether no longer ref need be considered. Git allows no branch below another.
func (l *link) isWholeRef(ctx context.Context, at location) bool {
	return at.path == "" || l.Kind == ghlink.Permalink || l.isBranch(ctx, at)
}

func (l *link) isBranch(ctx context.Context, at location) bool {
	return at.ref == "HEAD" || l.hasRef(ctx, "refs/heads/"+at.branch())
}

// lookUp returns the location with what GraphQL knows of it.
func (l *link) lookUp(ctx context.Context, at location) location {
	fields := "file(path: $b) { type }"
	switch _, citesLines := l.CitedLines(); {
	case at.path == "":
		fields = ""
	case citesLines && l.opts.followRenames():
		fields = "committedDate file(path: $b) { type lineCount oid }"
	case l.opts.followRenames():
		fields = "committedDate file(path: $b) { type oid }"
	case citesLines:
		fields = "file(path: $b) { type lineCount }"
	}
	if l.Kind == ghlink.Permalink {
		fields += " messageHeadline"
	}
	node := l.askCommit(ctx, at.revision(), api.Field{Selection: fields, B: at.path})
	at.answered = node.isAnswered
	if node.OID == "" {
		return at
	}
	at.commit = node.OID
	at.headline = node.MessageHeadline
	at.date = node.CommittedDate
	at.entry = node.File
	if at.path == "" && l.View == ghlink.ViewTree {
		at.entry = &treeEntry{Type: treeObject}
	}
	return at
}

// lacksFileName reports whether the link ends with its ref, as only that of a tree may.
func (l *link) lacksFileName(at location) bool { return at.path == "" && l.View != ghlink.ViewTree }

// locateOverREST looks for a path that GraphQL did not find, and brings at up to date.
func (l *link) locateOverREST(ctx context.Context, at *location) (isAnswered bool) {
	if at.commit == "" {
		if isAnswered := l.findRef(ctx, at); at.commit == "" {
			return isAnswered
		}
		*at = l.lookUp(ctx, *at)
	}
	if at.entry != nil || l.lacksFileName(*at) {
		return true
	}
	reply := l.contents(ctx, *at, api.JSON)
	switch file, _ := api.Decode[struct{ Type string }](reply); {
	case reply.Status != verdict.OK:
		return reply.Reason == verdict.NotFound
	case bytes.HasPrefix(bytes.TrimSpace(reply.Body), []byte("[")): // A folder is a list of its entries.
		at.entry = &treeEntry{Type: treeObject}
	case file.Type == "submodule":
		at.entry = &treeEntry{Type: submoduleObject}
	default:
		at.entry = &treeEntry{Type: blobObject}
	}
	return true
}

func (l *link) contents(ctx context.Context, at location, accept api.MediaType) api.Reply {
	return l.rest(ctx, api.Request{
		Path: strings.TrimSuffix("contents/"+at.path, "/"), Query: url.Values{"ref": {at.revision()}}, Accept: accept, TokenOnly: true,
	})
}

type restBranch struct {
	Name   string
	Commit struct{ SHA string }
}

// maxBranchSegments spares the quota: every segment that might be part of a missing branch's name costs a request.
const maxBranchSegments = 3

// findRef looks for the commit of a ref that GraphQL did not find. REST, unlike GraphQL, follows a renamed branch.
func (l *link) findRef(ctx context.Context, at *location) (isAnswered bool) {
	splits := splitsOf(l.Address)
	for _, split := range splits[:min(len(splits), maxBranchSegments)] {
		if l.Kind == ghlink.Permalink || split.ref == "HEAD" || l.lacksFileName(split) {
			break
		}
		reply := l.rest(ctx, api.Request{Path: "branches/" + split.branch(), TokenOnly: true})
		if found, _ := api.Decode[restBranch](reply); found.Name != "" {
			*at = split
			if found.Name != split.branch() {
				at.formerRef = split.ref
				at.ref = strings.TrimSuffix(split.ref, split.branch()) + found.Name
			}
			at.commit = found.Commit.SHA
			return at.commit != ""
		}
		if reply.Reason != verdict.NotFound {
			return false
		}
	}
	at.commit, isAnswered = l.restSHA(ctx, at.ref)
	mayBeTagWithSlash := !at.answered && len(splits) > 1
	return isAnswered && !mayBeTagWithSlash
}
