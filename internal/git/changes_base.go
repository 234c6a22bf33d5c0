package git

import (
	"context"
	"fmt"
	"strings"

	"github.com/linkvet/linkvet/internal/lazyregexp"
)

func mergeBase(ctx context.Context, ref string) (string, error) {
	base, err := Output(ctx, ".", "merge-base", "--end-of-options", ref, "HEAD")
	switch {
	case err == nil:
		return base, nil
	case !plainRevision().MatchString(ref):
		// It may come from a stranger's config file, so it goes into no command that a user might paste.
		return "", fmt.Errorf("HEAD has no merge base with %q: check the name", ref)
	case IsShallow(ctx, "."):
		return "", fmt.Errorf("this shallow clone has no merge base with %s: run git fetch --unshallow origin%s, "+
			"or give actions/checkout fetch-depth: 0", ref, refspecFor(ref))
	}
	return "", fmt.Errorf("HEAD has no merge base with %s: check the name, or run git fetch origin%s",
		ref, refspecFor(ref))
}

var (
	plainRevision = lazyregexp.New(`^\w[\w./-]*(?:[~^]\d*)*$`)
	inHistory     = lazyregexp.New(`^(?:HEAD|[0-9a-f]{7,40})$`)
)

// refspecFor returns what to fetch, after a space, so that a revision resolves.
// A clone of one branch brings no other unasked.
func refspecFor(revision string) string {
	name := revision[:strings.IndexAny(revision+"~", "~^")]
	if branch, ok := strings.CutPrefix(name, "origin/"); ok {
		return " +" + branch + ":refs/remotes/" + name
	}
	if inHistory().MatchString(name) {
		return ""
	}
	return " " + name + ":" + name
}
