package github

import (
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/ghlink"
)

// Settings say what a run wants beyond the plain verdicts.
type Settings struct {
	// Drift compares cited lines with today's code.
	Drift bool
	// Pin suggests, for lines on a branch, the commit that the link's author saw.
	Pin bool
	// Repair looks further for the replacement of a dead link to a branch, as Drift does too.
	Repair bool
	// Self has the user's own repositories, whose next release may be linked to before it is made.
	Self []string
}

func (s Settings) followRenames() bool { return s.Drift || s.Repair }

// Compare reports whether the lines that an address cites are compared with today's. Its check then needs a [Turn].
func (s Settings) Compare(address ghlink.Address) bool {
	_, citesLines := address.CitedLines()
	return citesLines && s.Drift
}

// ApplyTo reports whether they add to a verdict on an address. Such a verdict holds for no other run.
func (s Settings) ApplyTo(address ghlink.Address, v verdict.Verdict) bool {
	_, citesLines := address.CitedLines()
	isOnBranch := address.Kind == ghlink.File
	isPinned := citesLines && isOnBranch && s.Pin
	isRepaired := isOnBranch && v.Status == verdict.Broken && s.followRenames()
	mayBeExcused := v.Status == verdict.Broken && s.isSelf(address.Repo)
	return s.Compare(address) || isPinned || isRepaired || mayBeExcused
}

// DependOnDate reports whether the verdict on an address may depend on when it was written.
func (s Settings) DependOnDate(address ghlink.Address) bool {
	_, citesLines := address.CitedLines()
	isCited := citesLines && (s.Drift || s.Pin)
	return address.Kind == ghlink.File && (isCited || s.Repair)
}

func (s Settings) isSelf(repo string) bool {
	return slices.ContainsFunc(s.Self, func(own string) bool { return strings.EqualFold(own, repo) })
}
