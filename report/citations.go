package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

// Citations counts the links that cite lines of code, by whether those were compared with today's.
// The zero value is ready to use.
type Citations struct {
	// ExpectsDrift also counts a citation as not compared if it gives no cause, as in a run that did not ask for drift.
	ExpectsDrift bool

	// total also has those that needed no comparison: they were pinned, skipped, or have no revision.
	total, compared int
	uncompared      map[verdict.Lack]int
}

// Add counts a finding, if it is a citation.
func (c *Citations) Add(f *check.Finding) {
	isFile := f.Kind == extract.KindFile || f.Kind == extract.KindPermalink
	// A link to another host may redirect to cited lines.
	isCitation := f.Drift != "" || f.Uncompared != verdict.LacksNothing
	if isFile && f.GitHub != nil {
		_, isCitation = f.GitHub.CitedLines()
	}
	if !isCitation {
		return
	}
	c.total++
	isOverlooked := c.ExpectsDrift && f.Status.Works()
	switch {
	case f.Drift != "":
		c.compared++
	case f.Uncompared != verdict.LacksNothing || isOverlooked:
		if c.uncompared == nil {
			c.uncompared = map[verdict.Lack]int{}
		}
		c.uncompared[f.Uncompared]++
	}
}

// MostlyUncompared reports whether too few citations were compared for a gate on drift to be trusted.
func (c *Citations) MostlyUncompared() bool {
	uncompared := 0
	for _, count := range c.uncompared {
		uncompared += count
	}
	return uncompared > c.compared
}

// Notes says how many citations were not compared, in a sentence for each cause.
func (c *Citations) Notes() (notes []string) {
	for _, lack := range slices.Sorted(maps.Keys(c.uncompared)) {
		notes = append(notes, fmt.Sprintf("%d of %s could not be compared, since %s",
			c.uncompared[lack], plural(c.total, "citation"), causeOfLack(lack)))
	}
	return notes
}

func causeOfLack(lack verdict.Lack) string {
	if lack == verdict.LacksNothing {
		return "the report has no drift for them; check them with --drift"
	}
	return cmp.Or(lack.Cause(), "of a cause that this release of linkvet does not know")
}
