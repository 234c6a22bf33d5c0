package report

import (
	"bufio"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/ghlink"
)

// A Grouping makes the [CSV] format have one row for each thing of a sort.
type Grouping string

// The groupings. In a file that has no records, ByRecord takes the whole file for one.
const (
	ByTarget Grouping = "target"
	ByHost   Grouping = "host"
	ByRepo   Grouping = "repo"
	ByRecord Grouping = "record"
)

// A groupName is empty for a link that belongs to no group. Only a record has a file.
type groupName struct{ file, name string }

var groupNames = map[Grouping]func(*row) groupName{
	ByTarget: func(r *row) groupName { return groupName{name: r.target()} },
	ByHost:   func(r *row) groupName { return groupName{name: r.host()} },
	ByRepo:   func(r *row) groupName { return groupName{name: r.repo()} },
	ByRecord: func(r *row) groupName { return groupName{r.File, r.Record} },
}

func (r *row) host() string { return address.Hostname(r.URL) }

// repo goes by a repository's present name, where that is known.
func (r *row) repo() string {
	written, _ := ghlink.Parse(r.URL)
	return cmp.Or(r.Repo, written.Repo)
}

// UnmarshalText accepts the name of a grouping.
func (g *Grouping) UnmarshalText(text []byte) error {
	if _, ok := groupNames[Grouping(text)]; !ok {
		return fmt.Errorf("cannot group by %q: use target, host, repo or record", text)
	}
	*g = Grouping(text)
	return nil
}

type group struct {
	groupName
	links  int
	counts statusCounts
	// verdict is a target's most urgent one: it can be skipped in one place and broken in another.
	verdict *verdict.Verdict
	known   bool
}

// A groupTable counts links as they come, and writes its rows at the end.
type groupTable struct {
	*table
	report *Report
	groups map[groupName]*group
}

func newGroupTable(out *bufio.Writer, r *Report) (*groupTable, error) {
	if err := new(Grouping).UnmarshalText([]byte(r.GroupBy)); err != nil {
		return nil, err
	}
	columns := []Column{Column(r.GroupBy), "links"}
	for _, status := range byUrgency {
		columns = append(columns, Column(status))
	}
	switch r.GroupBy {
	case ByTarget:
		columns = append([]Column{"url", "links"}, namesOf(verdictColumns)...)
	case ByRecord:
		columns = slices.Insert(columns, 0, "file")
	default:
	}
	t, err := newTable(out, columns)
	return &groupTable{t, r, map[groupName]*group{}}, err
}

func (t *groupTable) add(f *check.Finding) error {
	r, by := t.report.rowOf(f), t.report.GroupBy
	name := groupNames[by](&r)
	if name == (groupName{}) {
		return nil
	}
	key := name
	if by == ByRepo {
		key.name = strings.ToLower(key.name)
	}
	g := t.groups[key]
	if g == nil {
		g = &group{groupName: name}
		t.groups[key] = g
	}
	g.links++
	g.counts[urgency(r.Status)]++
	switch {
	case by != ByTarget:
	case g.verdict == nil || urgency(r.Status) < urgency(g.verdict.Status):
		g.verdict, g.known = new(r.Verdict), r.Known
	case r.Status == g.verdict.Status:
		g.known = g.known && r.Known
	}
	return nil
}

func (t *groupTable) finish([]string) error {
	broken := urgency(verdict.Broken)
	for _, g := range slices.SortedFunc(maps.Values(t.groups), func(a, b *group) int {
		return cmp.Or(b.counts[broken]-a.counts[broken], b.links-a.links,
			strings.Compare(a.file, b.file), strings.Compare(a.name, b.name))
	}) {
		if t.report.GroupBy == ByRecord {
			t.addCell(g.file)
		}
		t.addCell(g.name)
		t.addCell(strconv.Itoa(g.links))
		if t.report.GroupBy == ByTarget {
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
