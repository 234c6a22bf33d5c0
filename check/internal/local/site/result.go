package site

import (
	"fmt"

	"github.com/linkvet/linkvet/check/verdict"
)

// A Result is the verdict on a local link, with what git's history needs to add to it.
type Result struct {
	verdict.Verdict
	// Target is the file or folder that the link's path leads to, whatever became of its fragment.
	Target string
	Miss   Miss
	// Note tells the user of the site by whose rules the link was read.
	Note string

	// defersToPlainRules means that the rules for plain files know better than this verdict.
	defersToPlainRules bool
}

// A Miss says how much it would prove that a file was removed from where a link leads.
type Miss uint8

// The kinds of miss.
const (
	NoMiss           Miss = iota // nothing, as the link has a target, or needs no file in the source
	Ignored                      // nothing, unless the removed file is the one that git ignores, and no build made it
	MayBeBuilt                   // that the link is suspect, as the build may have taken the file's place
	FolderMayBeBuilt             // likewise if the whole folder is gone, as the build makes many such files
	Unexplained                  // that the link is broken
)

// Reached is the result for a link that leads to a file, or to something of the site's if that is "".
func Reached(file string) Result {
	return Result{Verdict: verdict.Verdict{Status: verdict.OK}, Target: file}
}

// For returns the result with a reason, and a detail that is formatted as by [fmt.Sprintf].
func For(reason verdict.Reason, format string, args ...any) Result {
	return Result{Verdict: verdict.For(reason, fmt.Sprintf(format, args...))}
}

// NotInSource is the result for a link that the source does not explain, which is suspect.
func NotInSource(format string, args ...any) Result { return For(verdict.NotInSource, format, args...) }

// NeedsBuild is the result for a link whose target something unseen may supply, which is unverified.
func NeedsBuild(format string, args ...any) Result { return For(verdict.NeedsBuild, format, args...) }

// With returns the result with a kind of miss.
func (r Result) With(miss Miss) Result {
	r.Miss = miss
	return r
}

func (r Result) deferToPlainRules() Result {
	r.defersToPlainRules = true
	return r
}
