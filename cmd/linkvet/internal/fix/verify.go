package fix

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/document"
)

// A reading is what a file's content gives its readers: where it leads, and what can be linked to.
type reading struct {
	links []extract.Link
	// targets are the anchors, and whatever else the format lets a link depend on.
	targets []string
}

func (p Patch) linksIn(content []byte) (links []extract.Link) {
	opts := extract.Options{Flawed: true, Repeats: true, TextFields: p.textFields}
	for link, err := range extract.Read(bytes.NewReader(content), p.Name, opts) {
		if err == nil {
			links = append(links, link)
		}
	}
	return links
}

func (p Patch) readingOf(content []byte) reading {
	format := document.FormatOf(p.Name)
	anchors, _ := extract.ReadAnchors(bytes.NewReader(content), format) // It fails alike before and after.
	return reading{p.linksIn(content), append(slices.Sorted(anchors.All()), layoutOf(content, format)...)}
}

// misread returns the edits that do not read back from the new content as the address meant.
func (p Patch) misread() (wrong []int) {
	content, starts := p.after()
	read := map[int64]spelling{}
	for _, link := range p.linksIn(content) {
		read[link.Start] = spelling{link.Text, link.URL}
	}
	for i, e := range p.edits {
		if read[starts[e.Start]] != e.spellings[0] {
			wrong = append(wrong, i)
		}
	}
	return wrong
}

// keeps is the rule for every repair: read again, the file has the same links and
// targets, but for the addresses that were replaced.
func (p Patch) keeps(before reading) bool {
	content, _ := p.after()
	after := p.readingOf(content)
	repaired := map[int64]string{}
	for _, e := range p.edits {
		repaired[e.Start] = e.spellings[0].url
	}
	return slices.Equal(before.targets, after.targets) &&
		slices.EqualFunc(before.links, after.links, func(was, is extract.Link) bool {
			return is.URL == cmp.Or(repaired[was.Start], was.URL) && is.Place == was.Place && is.Flaw == was.Flaw
		})
}

// extend adds as many of the edits as keep the rule, and returns the others. It
// halves them for as long as they break it, so a file is read again only a few times.
func (p Patch) extend(edits []edit, before reading) (_ Patch, refused []edit) {
	if all := p.with(edits...); len(edits) == 0 || all.keeps(before) {
		return all, nil
	}
	if len(edits) > 1 {
		p, first := p.extend(edits[:len(edits)/2], before)
		p, second := p.extend(edits[len(edits)/2:], before)
		return p, slices.Concat(first, second)
	}
	// A label may be what a heading or a target is known by, and then stays.
	if alone := edits[0]; len(alone.labels) > 0 {
		alone.labels = nil
		return p.extend([]edit{alone}, before)
	}
	return p, edits
}
