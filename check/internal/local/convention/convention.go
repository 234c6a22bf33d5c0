// Package convention reads links as a site does whose generator is not known.
//
// It takes two kinds of evidence, and a link that fails is neither. First, a sign
// must show that a file may be part of a site: a generator's config, front matter,
// or a vault's own files. Then the links that lead to a file vote for the reading
// that got them there, such as `"/" means content/`, and the one that finds the most files is adopted.
//
// The votes are those of the whole site, whichever of its files are being checked,
// so a file gets the same verdicts alone as with the others.
package convention

import (
	"cmp"
	"context"
	"path"
	"slices"

	"github.com/linkvet/linkvet/check/internal/local/site"
	"github.com/linkvet/linkvet/check/internal/local/siteconfig"
	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/internal/document"
)

// A Learner reads each site once, when it is first asked about. It is safe for concurrent use.
type Learner struct {
	// Known finds the sites of known generators, into which a file may be copied.
	Known *site.Finder
	// ExcludePaths are globs of the files whose links are not read.
	ExcludePaths []string

	configSigns memo.Map[tree.Place, sign]
	signs       memo.Map[tree.Place, sign]
	hasPages    memo.Map[tree.Place, bool]
	surveys     memo.Map[scope, *survey]
	hosts       siteconfig.HostRedirects
}

// A Document is a file that a sign shows to be, perhaps, part of a site.
type Document struct {
	*survey
	file string
	// IsOnSite means that there is no doubt of that. Otherwise GitHub may be where it is read.
	IsOnSite bool
	// Note tells the user of the site, if the document is on it.
	Note string
}

// DocumentAt returns nil for a file to which only GitHub's rules, or a browser's, apply.
// If ctx ends, the document is of no use.
func (l *Learner) DocumentAt(ctx context.Context, files *tree.Tree, file string) *Document {
	within := scope{files, l.signOf(files, file)}
	if within.kind == noSign {
		return nil
	}
	s := l.surveys.Get(within, func() *survey { return l.newSurvey(ctx, within) })
	switch {
	case s.isSurelyOnSite(file) || s.isShownToHold(file):
		return &Document{survey: s, file: file, IsOnSite: true, Note: s.describe()}
	case s.mayHaveAddresses(file):
		return &Document{survey: s, file: file}
	}
	return nil
}

// Check follows a decoded path by the site's convention, and then by its host's redirects.
// It returns false for a plain path that leads to no file, to which GitHub's rules apply.
func (d *Document) Check(written, fragment string) (site.Result, bool) {
	l := link{d.file, written}
	if file, by := d.present.find(l, d.readingsFor(l)); file != "" {
		// A target that was moved into a site nearby leaves the link dead where it is.
		isLeftBehind := by.way == copiedInto && d.files.IsCheckout && d.files.WithRemoved().Has(l.inPlace())
		return d.learner.Known.CheckAnchor(d.files, file, fragment), !isLeftBehind
	}
	adopted := d.adoptedFor(l)
	root := d.dir
	if l.isRooted() && len(adopted) > 0 {
		root = cmp.Or(adopted[0].dir, d.dir)
	}
	hop, isRedirected := d.learner.hosts.Of(d.files, root).Follow(written, fragment, func(to string) bool { return d.fileAt(to) != "" })
	// No reading explains a file that is named in full, except for an asset on a site that moves those.
	isMovedAsset := document.IsAsset(written) && len(adopted) > 0
	isPlainPath := !l.isRooted() && !l.isAddress() && !isMovedAsset
	switch {
	case isRedirected && hop.LeavesSite:
		return site.NeedsBuild("the address redirects to %s", hop.To), true
	case isRedirected:
		return d.learner.Known.CheckAnchor(d.files, d.fileAt(hop.To), hop.Fragment), true
	case isPlainPath, document.IsPageSource(written):
		return site.Result{}, false
	}
	return d.explainMissing(l, adopted, root), true
}

// fileAt returns "" if a path leads to no file.
func (d *Document) fileAt(written string) string {
	l := link{d.file, written}
	file, _ := d.present.find(l, d.readingsFor(l))
	return file
}

// explainMissing judges an address for which no file is found. root is the folder that "/" means.
func (d *Document) explainMissing(l link, adopted []reading, root string) site.Result {
	isAsset := document.IsAsset(l.path)
	isOutside := d.leavesSite(l, adopted)
	switch {
	case isOutside && isAsset:
		return site.NotInSource("no file is found, unless something is served beside the site").With(site.MayBeBuilt)
	case isOutside:
		return site.NeedsBuild("the address leaves the site, for whatever is served beside it").With(site.MayBeBuilt)
	case site.IsUsualOutput(l.path) && !document.IsMedia(l.path):
		return site.NeedsBuild("the site may make %s during the build", l.path).With(site.MayBeBuilt)
	case isAsset && d.files.IsBuiltFor(d.file, path.Join(root, l.path)):
		return site.NeedsBuild("git ignores such a file, so the build may make it").With(site.Ignored)
	case len(adopted) == 0:
		return site.NotInSource("it is an address on a site, but no file is found for it").With(site.Unexplained)
	}
	return site.NotInSource("here %s, but no file is found for this one", adopted[0]).With(site.Unexplained)
}

// leavesSite reports whether a link is outside the site's base, or climbs out of the site that its file is copied into.
func (d *Document) leavesSite(l link, adopted []reading) bool {
	if !l.isRooted() {
		isCopied := slices.ContainsFunc(adopted, func(r reading) bool { return r.way == copiedInto })
		return isCopied && !d.climbsInSite[climb().FindString(l.path)]
	}
	if d.kind == wikiSign {
		return !wikiAddress().MatchString(l.path)
	}
	if len(adopted) == 0 {
		adopted = d.adoptedFor(link{l.from, "/"})
	}
	return slices.ContainsFunc(adopted, func(r reading) bool {
		_, isUnder := r.cutPrefix(l)
		return !isUnder
	})
}

// FormerTarget returns the file that a path would lead to if git's removed files were
// still there, and the page had the given name. It returns "" if there is none.
func (d *Document) FormerTarget(file, written string) string {
	l := link{file, written}
	readings := d.readingsFor(link{d.file, written})
	if l.isRooted() && len(d.adoptedFor(l)) == 0 {
		// The files that would show what "/" means may be the ones that were removed.
		readings = append(readings, rootsAbove(file)...)
	}
	if target, by := d.past().find(l, readings); target != "" && !d.mayBeServedStill(l, by) {
		return target
	}
	// Unless "/" is known to mean something else, it may be a link to any file or folder.
	mayBeInPlace := !l.isRooted() || !d.IsOnSite
	if mayBeInPlace && d.files.WithRemoved().Has(l.inPlace()) {
		return l.inPlace()
	}
	return ""
}

// mayBeServedStill reports whether a link's page was lost only by a reading that today's links do not show,
// while a page of its name is on the site. So it is after a move to another generator, which keeps the addresses.
func (d *Document) mayBeServedStill(l link, by reading) bool {
	hasNamesake := func(name string) bool { return d.present.named(link{l.from, name}) != "" }
	isUnshown := l.isRooted() && !document.IsAsset(l.path) && !slices.Contains(d.adoptedFor(l), by)
	return isUnshown && slices.ContainsFunc([]string{l.path, path.Join(l.path, "index")}, hasNamesake)
}
