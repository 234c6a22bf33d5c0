package report

import (
	"fmt"
	"maps"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// A tile is a count at the top of the page. Every link is in exactly one: that
// of its status, or tileDrifted if drift is all that is wrong with it. So the
// tiles that need attention add up to the headline.
type tile string

const tileDrifted tile = "drifted"

func tileOf(v *verdict.Verdict) tile {
	if needsAttention(v) && !v.Status.NeedsAttention() {
		return tileDrifted
	}
	return tile(byUrgency[urgency(v.Status)])
}

// tiles are in the order in which the table sorts them.
var tiles = []htmlTile{
	{Name: tile(verdict.Broken), Meaning: "proven dead", NeedsAttention: true},
	{Name: tile(verdict.Suspect), Meaning: "probably wrong", NeedsAttention: true},
	{Name: tile(verdict.Archived), Meaning: "read-only now", NeedsAttention: true},
	{Name: tile(verdict.Unverified), Meaning: "could not tell", NeedsAttention: true},
	{Name: tile(verdict.Moved), Meaning: "new address", NeedsAttention: true},
	{Name: tileDrifted, Meaning: "cited lines differ", NeedsAttention: true},
	{Name: tile(verdict.OK), Meaning: "working"},
	{Name: tile(verdict.Skipped), Meaning: "not checked"},
}

type htmlTile struct {
	Name           tile
	Meaning        string
	NeedsAttention bool
	// Unlisted is the part of Count that the page has no room for.
	Count, Unlisted int
}

// htmlCounts count all the links of a run, whether the page lists them or not.
type htmlCounts struct {
	// New and Known are parts of Attention.
	Links, Attention, New, Known int
	byTile                       map[tile]int
	anyCompared                  bool
}

func (c *htmlCounts) add(f *check.Finding, r *Report) {
	c.Links++
	c.byTile[tileOf(&f.Verdict)]++
	c.anyCompared = c.anyCompared || f.Drift != ""
	if !needsAttention(&f.Verdict) {
		return
	}
	c.Attention++
	if f.Known {
		c.Known++
	} else if r.isNew(f) {
		c.New++
	}
}

// Doubtful counts the links that a person has to open.
func (c htmlCounts) Doubtful() int {
	return c.byTile[tile(verdict.Suspect)] + c.byTile[tile(verdict.Unverified)]
}

// An htmlOverview is the part of the page that needs no script.
type htmlOverview struct {
	htmlCounts
	Headline, Scope string
	// Limit says what the page leaves out, if anything.
	Limit           string
	Problems, Notes []string
	Tiles           []htmlTile
}

func (e *htmlEncoder) overview(listed []*check.Finding, notes []string) htmlOverview {
	o := htmlOverview{
		htmlCounts: e.counts, Headline: e.counts.headline(), Scope: e.scope(), Problems: e.report.problems(), Notes: notes,
	}
	unlisted := maps.Clone(o.byTile)
	for _, f := range listed {
		unlisted[tileOf(&f.Verdict)]--
	}
	for _, t := range tiles {
		t.Count = o.byTile[t.Name]
		t.Unlisted = unlisted[t.Name]
		// "0 drifted" would mislead if nothing was compared.
		if t.Name != tileDrifted || o.anyCompared {
			o.Tiles = append(o.Tiles, t)
		}
	}
	if len(listed) < o.Links {
		which := "those that need attention"
		if e.attention.dropped > 0 {
			which = fmt.Sprintf("the %d most urgent", len(listed))
		}
		o.Limit = fmt.Sprintf("As there are more than %d links, this page lists and ranks only %s. The CSV report has them all.",
			maxHTMLLinks, which)
	}
	return o
}

func (c htmlCounts) headline() string {
	baseline := textIf(c.Known > 0, fmt.Sprintf(": %d new, %d known", c.New, c.Known))
	switch {
	case c.Links == c.byTile[tile(verdict.Skipped)]:
		return "Nothing was checked"
	case c.Attention == 0:
		return "No link needs attention"
	case c.Attention == 1:
		return "1 link needs attention" + baseline
	}
	return fmt.Sprintf("%d links need attention%s", c.Attention, baseline)
}

// scope says what the run covered.
func (e *htmlEncoder) scope() string {
	r := e.report
	c := &e.counts
	found := r.linksInFiles(c.Links) + textIf(r.PassedOver.Files > 0, "; "+r.PassedOver.String())
	scope := "linkvet found " + found + "."
	if r.Shard.Count > 1 {
		scope = "Shard " + r.Shard.String() + " has " + found + "."
	}
	if skipped := c.byTile[tile(verdict.Skipped)]; skipped > 0 && skipped == c.Links {
		scope += " Every link was skipped."
	} else if skipped > 0 {
		scope += fmt.Sprintf(" It checked %d and skipped %d.", c.Links-skipped, skipped)
	}
	if neither := c.Attention - c.New - c.Known; c.Known > 0 && neither > 0 {
		scope += fmt.Sprintf(" A baseline does not record unverified or drifted links, which leaves %d neither new nor known.", neither)
	}
	return scope
}

var ungroupedDigits = lazyregexp.New(`(\d)(\d{3})\b`)

// withThousands writes the numbers in text as 50,000.
func withThousands(text string) string {
	for ungroupedDigits().MatchString(text) {
		text = ungroupedDigits().ReplaceAllString(text, "$1,$2")
	}
	return text
}
