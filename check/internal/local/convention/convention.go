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

	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/internal/document"
)

// A Learner reads each site once, when it is first asked about. Its zero value
// is ready to use, and it is safe for concurrent use.
type Learner struct {
	// Note, if it is not nil, is told once of each site.
	Note func(message string)
	// ExcludePaths are globs of the files whose links are not read.
	ExcludePaths []string
	// KnownContent, if it is not nil, returns the content folders of the
	// known generators whose config is in a folder, or one level below it.
	KnownContent func(files *tree.Tree, dir string) []string

	configSigns memo.Map[folder, sign]
	signs       memo.Map[folder, sign]
	hasPages    memo.Map[folder, bool]
	surveys     memo.Map[scope, *survey]
}

type folder struct {
	files *tree.Tree
	name  string
}

// A Document is a file that a sign shows to be, perhaps, part of a site.
type Document struct {
	*survey
	file string
	// IsOnSite means that there is no doubt of that. Otherwise GitHub may be where it is read.
	IsOnSite bool
}

// DocumentAt returns false for a file to which only GitHub's rules, or a browser's, apply.
// If ctx ends, the document is of no use.
func (l *Learner) DocumentAt(ctx context.Context, files *tree.Tree, file string) (*Document, bool) {
	within := scope{files, l.signOf(files, file)}
	if within.kind == noSign {
		return nil, false
	}
	s := l.surveys.Get(within, func() *survey { return l.newSurvey(ctx, within) })
	d := &Document{survey: s, file: file, IsOnSite: s.isSurelyOnSite(file) || s.isShownToHold(file)}
	if !d.IsOnSite {
		return d, s.mayHaveAddresses(file)
	}
	if l.Note != nil && ctx.Err() == nil {
		s.announce.Do(func() { l.Note(s.describe()) })
	}
	return d, true
}

// An Outcome is what a site's convention makes of a link.
type Outcome uint8

// The outcomes.
const (
	InPlace Outcome = iota // it is a plain path, to which GitHub's rules apply
	Found                  // it leads to a file
	Missing                // it is an address, and no file is found for it
	Outside                // it leaves the site, for whatever is served beside it
)

// An Answer says where a link leads.
type Answer struct {
	Outcome Outcome
	// File is set if the link is Found.
	File string
	// Root is the folder that "/" means, as far as that is known.
	Root string
	// Rule says in words how such a link is read, if that is known.
	Rule string
}

// Resolve follows the decoded path of a link in the page.
func (d *Document) Resolve(written string) Answer {
	l := link{d.file, written}
	if file, by, found := d.present.find(l, d.readingsFor(l)); found {
		if by.way == copiedInto && d.files.IsCheckout() && d.wasInPlace(l) {
			return Answer{Outcome: InPlace} // The target was moved into the site, and the link left as it was.
		}
		return Answer{Outcome: Found, File: file}
	}
	answer := Answer{Outcome: Missing, Root: d.dir}
	adopted := d.adoptedFor(l)
	if len(adopted) > 0 {
		answer.Rule = adopted[0].String()
		if l.isRooted() {
			answer.Root = cmp.Or(adopted[0].dir, d.dir)
		}
	}
	// No reading explains a file that is named in full, except for an asset on a site that moves those.
	isMovedAsset := l.class() == relativeAsset && len(adopted) > 0
	isPlainPath := !l.isRooted() && !l.isAddress() && !isMovedAsset
	if isPlainPath || document.IsPageSource(written) {
		answer.Outcome = InPlace
	} else if d.leavesSite(l, adopted) {
		answer.Outcome = Outside
	}
	return answer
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
	if target, by, found := d.past().find(l, readings); found && !d.mayBeServedStill(l, by) {
		return target
	}
	// Unless "/" is known to mean something else, it may be a link to any file or folder.
	mayBeInPlace := !l.isRooted() || !d.IsOnSite
	if mayBeInPlace && d.wasInPlace(l) {
		return l.inPlace()
	}
	return ""
}

// mayBeServedStill reports whether a link's page was lost only by a reading that today's links do not show,
// while a page of its name is on the site. So it is after a move to another generator, which keeps the addresses.
func (d *Document) mayBeServedStill(l link, by reading) bool {
	if l.class() != rootedPage || slices.Contains(d.adoptedFor(l), by) {
		return false
	}
	_, hasFile := d.present.named(l)
	_, hasFolder := d.present.named(link{l.from, path.Join(l.path, "index")})
	return hasFile || hasFolder
}

// wasInPlace reports whether a link would work on GitHub if git's removed files were still there.
func (d *Document) wasInPlace(l link) bool {
	_, err := d.files.WithRemoved().Find(l.inPlace())
	return err == nil
}
