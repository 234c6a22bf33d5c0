package history

import (
	"context"
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/paths"
)

// Renames mends the local links that a rename broke. It reads a repository's
// history once, when it first needs to. It is not safe for concurrent use.
type Renames struct {
	commits int
	logs    map[string]*renameLog // by the repository's root
	// last is the file that was asked about last, as a file's findings come together.
	last source
}

// A source is a file with links in it.
type source struct {
	input string
	// file and linkRoot are the real paths of the file, and of what "/" means in it.
	file, linkRoot string
	log            *renameLog // nil outside a repository
}

func (r *Renames) sourceOf(ctx context.Context, link *extract.Link) source {
	if link.File == r.last.input {
		return r.last
	}
	r.last = source{input: link.File, file: paths.Real(link.File), linkRoot: paths.Real(link.Root)}
	if root, ok := paths.GitRoot(filepath.Dir(r.last.file)); ok {
		if r.logs[root] == nil {
			r.logs[root] = readRenames(ctx, root, r.commits)
		}
		r.last.log = r.logs[root]
	}
	return r.last
}

// NewRenames returns a Renames that looks back over so many commits, or over all if that is negative.
func NewRenames(commits int) *Renames {
	return &Renames{commits: commits, logs: map[string]*renameLog{}}
}

// Suggest gives a link to a missing file or folder a suggestion, if git knows
// that it was renamed, or that the file with the link was moved away from it.
func (r *Renames) Suggest(ctx context.Context, f *check.Finding) {
	if f.Kind != extract.KindLocal || f.Reason != verdict.MissingPath || f.Suggestion != "" || f.File == "-" {
		return
	}
	written, rest := address.CutPath(f.URL)
	written = address.Unescape(written)
	from := r.sourceOf(ctx, &f.Link)
	log := from.log
	if log == nil || len(log.events) == 0 || written == "" {
		return
	}

	base, isRooted := filepath.Dir(from.file), strings.HasPrefix(written, "/")
	if isRooted {
		base = from.linkRoot
	}
	target := path.Join(log.nameOf(base), written)
	if log.exists(target) {
		return // The link fails by some other rule, such as a site generator's.
	}
	found, why := log.follow(target), "git knows that it was renamed to "
	if found == "" && !isRooted {
		found, why = log.fromEarlierFolder(log.nameOf(from.file), written), "before this file was moved, the link led to "
	}
	absolute := filepath.Join(log.root, filepath.FromSlash(found))
	relative, err := filepath.Rel(base, absolute)
	if found == "" || err != nil || !paths.IsWithin(from.linkRoot, paths.Real(absolute)) {
		return
	}
	f.Suggestion = spellLike(written, filepath.ToSlash(relative)) + rest
	f.AddDetail(why + found)
}

// spellLike returns the address of a path, with the leading "/" or "./" and the final "/" of the one that it replaces.
func spellLike(old, name string) string {
	if strings.HasSuffix(old, "/") {
		name += "/"
	}
	switch {
	case strings.HasPrefix(old, "/"):
		name = "/" + name
	case strings.HasPrefix(old, "./") && !strings.HasPrefix(name, "../"):
		name = "./" + name
	}
	return (&url.URL{Path: name}).String()
}
