package fix

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"iter"
	"math"
	"slices"

	"github.com/linkvet/linkvet/extract"
)

const (
	cannotSpell    = "the suggestion cannot be written safely here"
	tooManyRefused = "too many other repairs in this file would change a heading or a table"
	changesMore    = "that would also change a heading, the columns of a table, or another link"
	// maxRounds bounds how often a file is read again. A link has at most six spellings.
	maxRounds = 16
	// A search for the edits that change anchors may parse this much, and any document minSearchRounds times.
	maxSearchBytes  = 32 << 20
	minSearchRounds = 64
)

// verify holds the edits to the rule for every repair: read again, the file has the same links and
// anchors, but for the addresses that were replaced.
func (p *Patch) verify() error {
	if err := p.verifyLinks(); err != nil || !isDocument(p.format) {
		return err
	}
	content, err := p.readWhole()
	if err != nil {
		return err
	}
	all := p.edits
	p.edits = nil
	search := anchorSearch{p, content, p.anchorsOf(content), max(maxSearchBytes/max(len(content), 1), minSearchRounds)}
	if search.add(all) {
		return nil
	}
	return p.verifyLinks()
}

// verifyLinks tries each edit's spellings in turn, and gives up those that disturb another link.
func (p *Patch) verifyLinks() error {
	for range maxRounds {
		p.drop(cannotSpell, func(e *edit) bool { return e.spelling == len(p.spellings[e.repair]) })
		p.edits = slices.DeleteFunc(p.edits, func(e edit) bool { return p.spellingOf(&e).text == e.text })
		misread, disturbing, err := p.compareLinks()
		if err != nil || len(misread)+len(disturbing) == 0 {
			return err
		}
		if len(misread) > 0 {
			// These may be all that disturbs the others.
			for e := range misread {
				e.spelling++
			}
			continue
		}
		refused := map[int64]bool{}
		for e := range disturbing {
			refused[e.start] = len(e.labels) == 0
			e.labels = nil
		}
		p.drop(changesMore, func(e *edit) bool { return refused[e.start] })
	}
	return errors.New(changesMore)
}

// An editSet holds pointers into Patch.edits.
type editSet map[*edit]bool

// compareLinks reads the file as it is and as it would be, side by side. It returns the edits that do not
// read back as the address meant, and those nearest to any other link that has changed.
func (p *Patch) compareLinks() (misread, disturbing editSet, err error) {
	replacements := p.replacements()
	if len(replacements) == 0 {
		return nil, nil, nil
	}
	c := comparison{patch: p, replacements: replacements, misread: editSet{}, disturbing: editSet{}}
	err = p.readOriginal(func(before io.Reader) error {
		return p.readOriginal(func(original io.Reader) error {
			c.run(p.linksIn(before), p.linksIn(newSplicer(original, replacements)))
			return nil
		})
	})
	return c.misread, c.disturbing, err
}

// linksIn passes over errors, which the check has reported and which come alike before and after.
func (p *Patch) linksIn(content io.Reader) iter.Seq[extract.Link] {
	opts := extract.Options{Format: p.format, Flawed: true, Repeats: true, TextFields: p.textFields}
	return func(yield func(extract.Link) bool) {
		for link, err := range extract.Read(content, p.Name, opts) {
			if err == nil && !yield(link) {
				return
			}
		}
	}
}

// A comparison pairs the links of a file with those of its repaired form, by their offsets.
type comparison struct {
	patch        *Patch
	replacements []replacement
	// passed is how many replacements lie before the current link, and growth how many bytes they add.
	passed int
	growth int64
	// current is the edit that was last paired with a link.
	current             *edit
	misread, disturbing editSet
}

func (c *comparison) run(before, after iter.Seq[extract.Link]) {
	next, stop := iter.Pull(after)
	defer stop()
	is, hasMore := next()
	for was := range before {
		e := c.advanceTo(was.Start)
		for ; hasMore && is.Start < was.Start+c.growth; is, hasMore = next() {
			c.blameNearest(is.Start - c.growth)
		}
		isPaired := hasMore && is.Start == was.Start+c.growth
		isAlike := isPaired && is.Place == was.Place && is.Flaw == was.Flaw
		isUnchanged := isAlike && is.URL == was.URL
		switch {
		case e != nil && isAlike && c.patch.spellingOf(e) == spelling{is.Text, is.URL}:
			delete(c.misread, e)
		case e == nil && !isUnchanged:
			c.blameNearest(was.Start)
		}
		if isPaired {
			is, hasMore = next()
		}
	}
	c.advanceTo(math.MaxInt64)
	if hasMore {
		c.blameNearest(is.Start - c.growth)
	}
}

// advanceTo returns the edit of the link that starts at an offset, or nil. Each edit
// that it comes to counts as misread until its link is seen to be right.
func (c *comparison) advanceTo(offset int64) *edit {
	for ; c.passed < len(c.replacements); c.passed++ {
		r := &c.replacements[c.passed]
		if r.start > offset {
			break
		}
		if r.isLink() && r.edit != c.current {
			c.misread[r.edit] = true
		}
		if r.start == offset && r.isLink() {
			c.current = r.edit
			return r.edit
		}
		if r.end > offset {
			break
		}
		c.growth += int64(len(r.text)) - (r.end - r.start)
	}
	return nil
}

func (c *comparison) blameNearest(offset int64) {
	near := c.replacements[max(0, c.passed-1):min(len(c.replacements), c.passed+1)]
	distance := func(r replacement) int64 { return max(r.start-offset, offset-r.end) }
	nearest := slices.MinFunc(near, func(a, b replacement) int { return cmp.Compare(distance(a), distance(b)) })
	c.disturbing[nearest.edit] = true
}

// isDocument is true of the formats that are read whole, and that may have anchors.
func isDocument(format extract.Format) bool {
	isStreamed := format.HasRecords() || format == extract.FormatText || format == extract.FormatSource
	return !isStreamed
}

// anchorsOf returns a document's anchors, and whatever else its format lets a link depend on.
func (p *Patch) anchorsOf(content []byte) []string {
	anchors, _ := extract.ReadAnchors(bytes.NewReader(content), p.format) // It fails alike before and after.
	return append(slices.Sorted(anchors.All()), layoutOf(content, p.format)...)
}

// An anchorSearch finds the edits of a document that leave its anchors alone.
type anchorSearch struct {
	*Patch
	content    []byte
	anchors    []string
	roundsLeft int
}

// add gives the patch as many of the edits as leave the anchors alone, and reports whether that was all. It
// bisects those that do not, so a document is read again only a few times.
func (s *anchorSearch) add(edits []edit) (addedAll bool) {
	if s.roundsLeft == 0 {
		s.skip(tooManyRefused, edits...)
		return false
	}
	s.roundsLeft--
	kept := s.edits
	s.edits = slices.Concat(kept, edits)
	repaired, _ := io.ReadAll(newSplicer(bytes.NewReader(s.content), s.replacements())) // Memory does not fail.
	if len(edits) == 0 || slices.Equal(s.anchorsOf(repaired), s.anchors) {
		return true
	}
	s.edits = kept
	switch {
	case len(edits) > 1:
		s.add(edits[:len(edits)/2])
		s.add(edits[len(edits)/2:])
	case len(edits[0].labels) > 0:
		// A label may be what a heading or a target is known by, and then stays.
		edits[0].labels = nil
		s.add(edits)
	default:
		s.skip(changesMore, edits...)
	}
	return false
}
