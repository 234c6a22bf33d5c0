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
	// Unlisted is the part of Count that the page has no room for.
	Count, Unlisted int
}

// Tiles are those that the page shows, with their counts.
func (p *htmlPage) Tiles() (shown []htmlTile) {
	listed := map[tile]int{}
	for _, f := range p.listed() {
		listed[tileOf(&f.Verdict)]++
	}
	for _, t := range tiles {
		t.Count = p.byTile[t.Name]
		t.Unlisted = t.Count - listed[t.Name]
		// "0 drifted" would mislead if nothing was compared.
		if t.Name != tileDrifted || len(p.counts.drift) > 0 {
			shown = append(shown, t)
		}
	}
	return shown
}

func (p *htmlPage) Links() int     { return p.counts.links }
func (p *htmlPage) Attention() int { return p.attention.kept + p.attention.dropped }

// Doubtful counts the links that a person has to open.
func (p *htmlPage) Doubtful() int {
	return p.byTile[tile(verdict.Suspect)] + p.byTile[tile(verdict.Unverified)]
}

// Limit says what the page leaves out, if anything.
func (p *htmlPage) Limit() string {
	which := "those that need attention"
	if p.attention.dropped > 0 {
		which = fmt.Sprintf("the %d most urgent", p.attention.kept)
	}
	return textIf(p.Links() > maxHTMLLinks, fmt.Sprintf(
		"As there are more than %d links, this page lists and ranks only %s. The CSV report has them all.", maxHTMLLinks, which))
}

func (p *htmlPage) Headline() string {
	switch {
	case p.Links() == p.byTile[tile(verdict.Skipped)]:
		return "Nothing was checked"
	case p.Attention() == 0:
		return "No link needs attention"
	case p.Attention() == 1:
		return "1 link needs attention" + p.counts.newAndKnown(": ")
	}
	return fmt.Sprintf("%d links need attention%s", p.Attention(), p.counts.newAndKnown(": "))
}

// Scope says what the run covered.
func (p *htmlPage) Scope() string {
	r := p.report
	c := &p.counts
	found := r.linksInFiles(c.links) + textIf(r.PassedOver.Files > 0, "; "+r.PassedOver.String())
	scope := "linkvet found " + found + "."
	if r.Shard.Count > 1 {
		scope = "Shard " + r.Shard.String() + " has " + found + "."
	}
	if skipped := p.byTile[tile(verdict.Skipped)]; skipped > 0 && skipped == c.links {
		scope += " Every link was skipped."
	} else if skipped > 0 {
		scope += fmt.Sprintf(" It checked %d and skipped %d.", c.links-skipped, skipped)
	}
	if neither := p.Attention() - c.new - c.known; c.known > 0 && neither > 0 {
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
