package convention

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"github.com/linkvet/linkvet/check/internal/tree"
)

// A tally is the votes of one class of links in and below a folder.
type tally struct {
	dir string
	// inPlace counts the links that show GitHub's rules to hold, and failing those that break them.
	inPlace, failing int
	support          map[reading]*support
	// sections has the failing links that start with "/", by their first folder.
	sections map[string][]link

	// reading is the one that is adopted, if isDecided.
	reading   reading
	isDecided bool
	// foreign are the sections that the reading shows to be served from some other source.
	foreign map[string]bool
}

// A support is the votes for one reading.
type support struct {
	links, strongLinks int
	// siteFiles are those of the files with a vote that suggests a site.
	files, siteFiles fileCount
	// isSure is set if one of the votes is enough by itself.
	isSure bool
}

// A fileCount counts each file once, however often it is added in a row.
type fileCount struct {
	count int
	last  string
}

func (c *fileCount) add(name string) {
	if name != c.last {
		c.count, c.last = c.count+1, name
	}
}

// areSeveral reports whether the files are too many to agree by chance.
func (c *fileCount) areSeveral() bool { return c.count >= leastWeakFiles }

// add counts a failing link. The links of one file must come together.
func (t *tally) add(l link, votes map[reading]weight) {
	t.failing++
	if l.class() != relative {
		t.sections[l.section()] = append(t.sections[l.section()], l)
	}
	for r, w := range votes {
		s := t.support[r]
		if s == nil {
			s = new(support)
			t.support[r] = s
		}
		s.links++
		s.files.add(l.from.name)
		if r.suggestsSite(l) {
			s.siteFiles.add(l.from.name)
		}
		if w == strong {
			s.strongLinks++
			s.isSure = s.isSure || r.isSureOf(l)
		}
	}
}

// The least evidence on which GitHub's rules are given up.
const (
	leastLinks     = 2
	leastWeakFiles = 3
	leastAddresses = 3 // that nothing explains
	// leastForeign is how many links into a section must fail before it is taken for another site's.
	leastForeign = 10
)

func (s *support) isEnoughFor(r reading) bool {
	if r.way == unexplained {
		return s.strongLinks >= leastAddresses || s.isSure || s.files.areSeveral()
	}
	return s.strongLinks > 0 && (s.links >= leastLinks || s.isSure) || s.siteFiles.areSeveral()
}

// outweighs compares the votes with the links that hold in place. A site may take both "x" and "x.md", so
// many files that agree on what GitHub cannot follow count for more.
func (s *support) outweighs(r reading, inPlace int) bool {
	const strength = 10
	return s.links > inPlace || r.way != unexplained && s.files.areSeveral() && strength*s.strongLinks > inPlace
}

func (t *tally) isExplained() bool { return t.isDecided && t.reading.way != unexplained }

// decide adopts the reading that explains most of the failing links, or else finds most of them to be addresses.
func (t *tally) decide(x index) {
	for _, r := range []reading{t.likeliest(), {way: unexplained}} {
		s := t.support[r]
		if s == nil || !s.isEnoughFor(r) || !s.outweighs(r, t.inPlace) {
			continue
		}
		foreign, leftOut := t.foreignTo(r, x)
		if 2*s.links >= t.failing-leftOut && 4*s.links >= t.failing {
			t.reading, t.isDecided, t.foreign = r, true, foreign
			return
		}
	}
}

func (t *tally) likeliest() (best reading) {
	score := func(r reading) float64 {
		if s := t.support[r]; s != nil && r.way != unexplained && s.isEnoughFor(r) {
			return float64(s.links) * r.plainness()
		}
		return 0
	}
	for r := range t.support {
		order := cmp.Or(
			cmp.Compare(score(best), score(r)), cmp.Compare(r.way, best.way),
			cmp.Compare(distance(t.dir, r.dir), distance(t.dir, best.dir)),
			cmp.Compare(r.prefix, best.prefix), cmp.Compare(r.dir, best.dir))
		if order < 0 {
			best = r
		}
	}
	return best
}

// distance counts the steps from one folder to another.
func distance(from, to string) int {
	steps, _ := filepath.Rel(from, to) // Both start from the top of the tree.
	if steps == "." {
		return 0
	}
	return 1 + strings.Count(steps, string(filepath.Separator))
}

// foreignTo returns the sections in which a reading finds next to nothing, and the number of links into them.
func (t *tally) foreignTo(r reading, x index) (foreign map[string]bool, links int) {
	foreign = map[string]bool{}
	for section, into := range t.sections {
		if r.way == unexplained || len(into) < leastForeign {
			continue
		}
		found := 0
		for _, l := range into {
			if _, ok := x.follow(r, l); ok {
				found++
			}
		}
		if 2*found < len(into) {
			foreign[section], links = true, links+len(into)
		}
	}
	return foreign, links
}

// leavesOut reports whether the adopted reading has nothing to say of a link that it does not explain.
func (t *tally) leavesOut(l link, x index) bool {
	dir, rest := path.Dir(l.from.name), l.path
	if t.reading.way == underFolder {
		var hasPrefix bool
		if rest, hasPrefix = t.reading.cutPrefix(l); !hasPrefix || t.foreign[l.section()] {
			return true
		}
		dir = t.reading.dir
	}
	// A site may list a folder's pages, or be one of several that link to each other.
	name := path.Join(dir, rest)
	return x.files.IsDir(name) || t.reading.way == byName && strings.HasPrefix(rest, "../") ||
		t.reading.way == besideFile && !tree.Holds(path.Dir(t.dir), name)
}
