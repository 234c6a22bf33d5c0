package report

import (
	"fmt"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// drifted is not a status, but the page counts and filters by it as if it were one.
const drifted verdict.Status = "drifted"

// tileOf names the count at the top of the page that has the link: that of its status, or drifted
// if drift is all that is wrong with it. So the tiles that need attention add up to the headline.
func tileOf(v *verdict.Verdict) verdict.Status {
	if needsAttention(v) && !v.Status.NeedsAttention() {
		return drifted
	}
	return byUrgency[urgency(v.Status)]
}

// tiles are in the order in which the table sorts them.
var tiles = []htmlTile{
	{Name: verdict.Broken, Meaning: "proven dead"},
	{Name: verdict.Suspect, Meaning: "probably wrong"},
	{Name: verdict.Archived, Meaning: "read-only now"},
	{Name: verdict.Unverified, Meaning: "could not tell"},
	{Name: verdict.Moved, Meaning: "new address"},
	{Name: drifted, Meaning: "cited lines differ"},
	{Name: verdict.OK, Meaning: "working"},
	{Name: verdict.Skipped, Meaning: "not checked"},
}

type htmlTile struct {
	Name    verdict.Status
	Meaning string
	// Unlisted is the part of Count that the page has no room for.
	Count, Unlisted int
}

// Tiles are those that the page shows, with their counts.
func (p *htmlPage) Tiles() (shown []htmlTile) {
	listed := map[verdict.Status]int{}
	for _, f := range p.listed() {
		listed[tileOf(&f.Verdict)]++
	}
	for _, t := range tiles {
		t.Count = p.byTile[t.Name]
		t.Unlisted = t.Count - listed[t.Name]
		// "0 drifted" would mislead if nothing was compared.
		if t.Name != drifted || len(p.counts.drift) > 0 {
			shown = append(shown, t)
		}
	}
	return shown
}

func (p *htmlPage) Links() int     { return p.counts.links }
func (p *htmlPage) Attention() int { return p.attention.kept + p.attention.dropped }

// Doubtful counts the links that a person has to open.
func (p *htmlPage) Doubtful() int { return p.byTile[verdict.Suspect] + p.byTile[verdict.Unverified] }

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
	case p.Links() == p.byTile[verdict.Skipped]:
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
	if skipped := p.byTile[verdict.Skipped]; skipped > 0 && skipped == c.links {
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
