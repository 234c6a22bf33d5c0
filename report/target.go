package report

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/sanitize"
)

// resolved returns a link's address with a relative path taken from the working
// folder, since "setup.md" means another file in each folder.
func (r *linkRow) resolved() string {
	if r.Kind != extract.KindLocal || r.URL == "" || address.HasScheme(r.URL) || address.IsGeneratorSyntax(r.URL) {
		return r.address()
	}
	written, rest := address.CutPath(r.URL)
	written = sanitize.Clean(address.Unescape(written))
	switch {
	case written == "":
		return r.File + rest
	case strings.HasPrefix(written, "/"):
		return path.Clean(written) + rest
	}
	return path.Join(path.Dir(r.File), written) + rest
}

// target is the same for the links to one thing. A local file is one target however it is spelt,
// and so are all the anchors of one that is missing.
func (r *row) target() string {
	target := r.resolved()
	if r.Kind != extract.KindLocal || r.URL == "" {
		return target
	}
	// A link that is broken has been looked for under the root. On a site, "/" may mean another folder.
	if r.Root != "" && r.Status == verdict.Broken {
		name, rest := address.CutPath(target)
		target = path.Join(r.Root, name) + rest
	}
	if r.Reason == verdict.MissingPath {
		target, _ = address.CutPath(target)
	}
	return target
}

// rowOf also says what "/" means in a link that starts with it.
func (r *Report) rowOf(f *check.Finding) row {
	row := rowOf(f)
	if f.Kind != extract.KindLocal || !strings.HasPrefix(f.URL, "/") {
		return row
	}
	root := f.Root
	if filepath.IsAbs(root) {
		root, _ = filepath.Rel(filepath.Join(r.Root, r.Dir), root) // Without r.Root it is unknown.
	}
	row.Root = sanitize.Clean(filepath.ToSlash(root))
	return row
}
