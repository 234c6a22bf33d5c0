package report

import (
	"fmt"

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
	Count          int
}

// An htmlOverview is the part of the page that needs no script.
type htmlOverview struct {
	Headline, Scope string
	Problems, Notes []string
	Tiles           []htmlTile
	// These count links. Known is a part of Attention. DriftedElsewhere have
	// drifted, but are in the tile of their status.
	Links, Attention, Known, DriftedElsewhere int
	// Doubtful are those that a person has to open.
	Doubtful int
}

func (e *htmlEncoder) overview(notes []string) htmlOverview {
	r := e.report
	o := htmlOverview{Links: len(e.findings), Problems: r.problems(), Notes: notes}
	counts, compared := map[tile]int{}, false
	for _, f := range e.findings {
		counts[tileOf(&f.Verdict)]++
		compared = compared || f.Drift != ""
		if !needsAttention(&f.Verdict) {
			continue
		}
		o.Attention++
		if f.Known {
			o.Known++
		}
		if f.Status.NeedsAttention() && hasDrifted(&f.Verdict) {
			o.DriftedElsewhere++
		}
	}
	for _, t := range tiles {
		// "0 drifted" would mislead if nothing was compared.
		t.Count = counts[t.Name]
		if t.Name != tileDrifted || compared {
			o.Tiles = append(o.Tiles, t)
		}
	}
	o.Doubtful = counts[tile(verdict.Suspect)] + counts[tile(verdict.Unverified)]
	o.Headline, o.Scope = r.headlineAndScope(&o, counts[tile(verdict.Skipped)])
	return o
}

func (r *Report) headlineAndScope(o *htmlOverview, skipped int) (headline, scope string) {
	found := r.linksInFiles(o.Links) + textIf(r.PassedOver.Files > 0, "; "+r.PassedOver.String())
	scope = "linkvet found " + found + "."
	if r.Shard.Count > 1 {
		scope = "Shard " + r.Shard.String() + " has " + found + "."
	}
	switch {
	case o.Links == 0:
		return "Nothing was checked", scope
	case o.Links == skipped:
		return "Nothing was checked", scope + " Every link was skipped."
	case skipped > 0:
		scope += fmt.Sprintf(" It checked %d and skipped %d.", o.Links-skipped, skipped)
	}
	switch o.Attention {
	case 0:
		return "No link needs attention", scope
	case 1:
		headline = "1 link needs attention"
	default:
		headline = fmt.Sprintf("%d links need attention", o.Attention)
	}
	if o.Known > 0 {
		headline += fmt.Sprintf(": %d new, %d known", o.Attention-o.Known, o.Known)
	}
	return headline, scope
}

var ungroupedDigits = lazyregexp.New(`(\d)(\d{3})\b`)

// withThousands writes the numbers in text as 50,000.
func withThousands(text string) string {
	for ungroupedDigits().MatchString(text) {
		text = ungroupedDigits().ReplaceAllString(text, "$1,$2")
	}
	return text
}
