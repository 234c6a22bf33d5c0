package github

import (
	"bytes"
	"context"
	"net/url"
	"strings"

	"github.com/linkvet/linkvet/check/internal/github/api"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/ghlink"
)

// confirmOverREST looks for a path that GraphQL did not find, and brings at up
// to date. The verdict is neither ok nor broken if REST cannot tell.
func (l *link) confirmOverREST(ctx context.Context, at *location) verdict.Verdict {
	if at.commit == "" {
		if v := l.findRef(ctx, at); v.Status != verdict.OK {
			return v
		}
		*at = l.lookUp(ctx, *at)
		if at.entry != nil {
			return ok()
		}
	}
	if at.path == "" && l.View != ghlink.ViewTree {
		return verdict.For(verdict.MissingPath, l.missingPath(*at))
	}
	reply := l.contents(ctx, *at, api.JSON)
	switch {
	case reply.Reason == verdict.NotFound:
		return verdict.For(verdict.MissingPath, l.missingPath(*at))
	case reply.Status != verdict.OK:
		return verdict.For(verdict.UnexpectedReply, reply.Detail)
	}
	at.entry = &treeEntry{Type: blobObject}
	if bytes.HasPrefix(bytes.TrimSpace(reply.Body), []byte("[")) { // A folder is a list of its entries.
		at.entry.Type = treeObject
	} else if file, _ := api.Decode[struct{ Type string }](reply); file.Type == "submodule" {
		at.entry.Type = submoduleObject
	}
	return ok()
}

func (l *link) contents(ctx context.Context, at location, accept api.MediaType) api.Reply {
	return l.rest(ctx, api.Request{
		Path: strings.TrimSuffix("contents/"+at.path, "/"), Query: url.Values{"ref": {at.revision()}},
		Accept: accept, TokenOnly: true,
	})
}

type restBranch struct {
	Name   string
	Commit struct{ SHA string }
}

// maxBranchSegments spares the quota: every segment that might be part of a missing branch's name costs a request.
const maxBranchSegments = 3

// findRef looks for a ref that GraphQL did not find. REST, unlike GraphQL, follows a renamed branch.
func (l *link) findRef(ctx context.Context, at *location) verdict.Verdict {
	splits := splitsOf(l.Address)
	for _, split := range splits[:min(len(splits), maxBranchSegments)] {
		lacksFileName := split.path == "" && l.View != ghlink.ViewTree
		if l.Kind == ghlink.Permalink || split.ref == "HEAD" || lacksFileName {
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
			return ok()
		}
		if reply.Reason != verdict.NotFound {
			return verdict.For(verdict.UnexpectedReply, reply.Detail)
		}
	}
	sha, v := l.restSHA(ctx, at.ref)
	at.commit = sha
	switch {
	case v.Status != verdict.Broken:
		return v
	case !at.answered && len(splits) > 1:
		return verdict.For(verdict.UnexpectedReply, "the ref may be a tag with a slash in its name")
	}
	return verdict.For(verdict.MissingRevision, l.missingRef(*at))
}
