package github

import (
	"context"
	"fmt"

	"github.com/linkvet/linkvet/check/internal/lines"
	"github.com/linkvet/linkvet/check/verdict"
)

// noteDrift compares the cited lines with the default branch. It changes no status.
func (l link) noteDrift(ctx context.Context, v *verdict.Verdict, at location, cited lines.Range) {
	if l.repository(ctx, l.Repo).private {
		return
	}
	head := "HEAD"
	if node := l.revision(ctx, head); node != nil {
		head = node.OID
	}
	then, now := l.source(ctx, at.ref, at.path), l.source(ctx, head, at.path)
	switch {
	case then.Status == verdict.OK && now.Reason == verdict.NotFound:
		v.Drift = verdict.Removed
		v.AddDetail(at.path + " is no longer on the default branch")
		return
	case cited.Last > len(then.lines) || !now.complete || now.Status != verdict.OK || now.binary:
		v.AddDetail("the lines could not be compared with the default branch")
		return
	}
	var moved lines.Range
	switch v.Drift, moved = drift(then.lines, now.lines, cited); v.Drift {
	case verdict.Shifted:
		address := siteURL(siteHost, l.repository(ctx, l.Repo).name, "blob", head, at.path)
		if isMarkdown(at.path) {
			address += "?plain=1"
		}
		v.AddDetail(fmt.Sprintf("the lines are now at %s#%s", address, moved.Fragment()))
	case verdict.Changed:
		v.AddDetail("the lines have changed on the default branch")
	case verdict.Removed:
		v.AddDetail("the lines have been removed on the default branch")
	case verdict.Current:
	}
}
