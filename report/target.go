package report

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/sanitize"
)

// target names what a link leads to, and is the key by which every report counts distinct targets.
// A local file is one target however it is spelt. Each anchor of a page is a target of its own,
// unless the whole page has failed.
func (r *row) target() string {
	page, anchor := r.pageAndAnchor()
	// A link that is broken has been looked for under the root. On a site, "/" may mean another folder.
	if r.Root != "" && r.Status == verdict.Broken {
		page = path.Join(r.Root, page)
	}
	if isPageFailure(r.Reason) {
		return page
	}
	return page + anchor
}

// pageAndAnchor splits a link's address where it starts to name a part of a page or a file.
// A relative path is taken from the working folder, since "setup.md" means another file in each folder.
func (r *linkRow) pageAndAnchor() (page, anchor string) {
	isTemplate := r.Kind == extract.KindLocal && address.IsGeneratorSyntax(r.URL)
	if r.URL == "" || isTemplate {
		return r.address(), ""
	}
	if r.Kind != extract.KindLocal || address.HasScheme(r.URL) {
		page, _, _ = strings.Cut(r.URL, "#")
		return page, r.URL[len(page):]
	}
	written, anchor := address.CutPath(r.URL)
	written = sanitize.Clean(address.Unescape(written))
	switch {
	case written == "":
		return r.File, anchor
	case strings.HasPrefix(written, "/"):
		return path.Clean(written), anchor
	}
	return path.Join(path.Dir(r.File), written), anchor
}

// isPageFailure reports whether the reason says that a whole page or file is dead or unreachable.
func isPageFailure(reason verdict.Reason) bool {
	switch reason {
	case verdict.NotFound, verdict.Gone, verdict.NoSuchHost, verdict.RedirectLoop, verdict.BadCertificate,
		verdict.TakenDown, verdict.MissingRepository, verdict.MissingRevision, verdict.MissingPath, verdict.MissingIssue,
		verdict.Soft404, verdict.Parked, verdict.NotListed, verdict.GuessedRedirect, verdict.PrivateRepository:
		return true
	default:
		return reason.IsUnreachable()
	}
}

// isAboutAnchor reports whether the reason is only about a part of a page, and so shows that the page is there.
func isAboutAnchor(reason verdict.Reason) bool {
	switch reason {
	case verdict.MissingAnchor, verdict.LineOutOfRange, verdict.MissingComment, verdict.AnchorNotChecked:
		return true
	default:
		return false
	}
}

func isRooted(kind extract.Kind, url string) bool {
	return kind == extract.KindLocal && strings.HasPrefix(url, "/")
}

// rootOf says what "/" means in a link that starts with it, as a path from the working folder.
func (r *Report) rootOf(l *extract.Link) string {
	if !isRooted(l.Kind, l.URL) {
		return ""
	}
	root := l.Root
	if filepath.IsAbs(root) {
		root, _ = filepath.Rel(filepath.Join(r.Root, r.Dir), root) // Without r.Root it is unknown.
	}
	return sanitize.Clean(filepath.ToSlash(root))
}
