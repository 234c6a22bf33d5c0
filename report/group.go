package report

import (
	"bufio"
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/ghlink"
)

// A Grouping makes the [CSV] format have one row for each thing of a sort.
type Grouping string

// The groupings.
const (
	ByTarget Grouping = "target"
	ByHost   Grouping = "host"
	ByRepo   Grouping = "repo"
)

// groupNames gives the name of a link's group, or "" if it belongs to none.
var groupNames = map[Grouping]func(*row) string{
	ByTarget: targetOf,
	ByHost:   func(r *row) string { return address.Hostname(r.URL) },
	ByRepo: func(r *row) string {
		written, _ := ghlink.Parse(r.URL)
		return cmp.Or(r.Repo, written.Repo)
	},
}

// UnmarshalText accepts the name of a grouping.
func (g *Grouping) UnmarshalText(text []byte) error {
	if _, ok := groupNames[Grouping(text)]; !ok {
		return fmt.Errorf("cannot group by %q: use target, host or repo", text)
	}
	*g = Grouping(text)
	return nil
}

// targetOf resolves a relative link, since "setup.md" means another file in each folder.
func targetOf(r *row) string {
	if r.Kind != extract.KindLocal || r.URL == "" || strings.HasPrefix(r.URL, "/") {
		return r.address()
	}
	end := strings.IndexAny(r.URL+"#", "?#")
	if end == 0 {
		return r.File + r.URL
	}
	return path.Join(path.Dir(r.File), r.URL[:end]) + r.URL[end:]
}

type group struct {
	name   string
	links  int
	counts [statusCount]int // in the order of byUrgency
	// verdict is a target's most urgent one: it can be skipped in one place and broken in another.
	verdict *verdict.Verdict
	known   bool
}

// A groupTable counts links as they come, and writes its rows at the end.
type groupTable struct {
	*table
	by     Grouping
	groups map[string]*group
}

func newGroupTable(out *bufio.Writer, by Grouping) (*groupTable, error) {
	if err := by.UnmarshalText([]byte(by)); err != nil {
		return nil, err
	}
	columns := append([]Column{"url", "links"}, namesOf(verdictColumns)...)
	if by != ByTarget {
		columns = []Column{Column(by), "links"}
		for _, status := range byUrgency {
			columns = append(columns, Column(status))
		}
	}
	t, err := newTable(out, columns)
	return &groupTable{t, by, map[string]*group{}}, err
}

func (t *groupTable) add(f *check.Finding) error {
	r := rowOf(f)
	name := groupNames[t.by](&r)
	if name == "" {
		return nil
	}
	key := name
	if t.by == ByRepo {
		key = strings.ToLower(name)
	}
	g := t.groups[key]
	if g == nil {
		g = &group{name: name}
		t.groups[key] = g
	}
	g.links++
	g.counts[urgency(r.Status)]++
	switch {
	case t.by != ByTarget:
	case g.verdict == nil || urgency(r.Status) < urgency(g.verdict.Status):
		g.verdict, g.known = new(r.Verdict), r.Known
	case r.Status == g.verdict.Status:
		g.known = g.known && r.Known
	}
	return nil
}

func (t *groupTable) finish() error {
	broken := urgency(verdict.Broken)
	for _, g := range slices.SortedFunc(maps.Values(t.groups), func(a, b *group) int {
		return cmp.Or(b.counts[broken]-a.counts[broken], b.links-a.links, strings.Compare(a.name, b.name))
	}) {
		t.addCell(g.name)
		t.addCell(strconv.Itoa(g.links))
		if t.by == ByTarget {
			t.addCells(&row{Verdict: *g.verdict, Known: g.known}, verdictColumns)
		} else {
			for _, count := range g.counts {
				t.addCell(strconv.Itoa(count))
			}
		}
		if err := t.endRow(); err != nil {
			return err
		}
	}
	return nil
}
