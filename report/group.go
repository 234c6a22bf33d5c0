package report

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/ghlink"
)

// A Grouping makes the [CSV] format have one row for each target, host, repository or record.
type Grouping string

// The groupings. In a file that has no records, ByRecord takes the whole file for one.
const (
	ByTarget Grouping = "target"
	ByHost   Grouping = "host"
	ByRepo   Grouping = "repo"
	ByRecord Grouping = "record"
)

// A groupKey is zero for a link that belongs to no group. Only a record has a file and a repo.
type groupKey struct{ file, name, repo string }

var groupKeys = map[Grouping]func(*row) groupKey{
	ByTarget: func(r *row) groupKey { return groupKey{name: r.target()} },
	ByHost:   func(r *row) groupKey { return groupKey{name: r.host()} },
	ByRepo:   func(r *row) groupKey { return groupKey{name: strings.ToLower(r.repo())} },
	ByRecord: func(r *row) groupKey { return groupKey{r.File, r.Record, r.RecordRepo} },
}

func (r *row) host() string { return address.Hostname(r.URL) }

// repo goes by a repository's present name, where that is known.
func (r *row) repo() string { return cmp.Or(r.Repo, r.writtenRepo()) }

func (r *row) writtenRepo() string {
	written, _ := ghlink.Parse(r.URL)
	return written.Repo
}

// UnmarshalText accepts the name of a grouping.
func (g *Grouping) UnmarshalText(text []byte) error {
	if _, ok := groupKeys[Grouping(text)]; !ok {
		return fmt.Errorf("cannot group by %q: use target, host, repo or record", text)
	}
	*g = Grouping(text)
	return nil
}

// A groupTable sorts the links by their groups, sums each group up, and then sorts the groups.
type groupTable struct {
	*table
	report *Report
	// columns are filled from a group's most urgent link. The counts go in after the first few, which are its name.
	columns     []columnSpec
	nameColumns int

	links, groups sorter
	added         int
	row           row      // kept here, so that each link need not allocate one
	fields        []string // likewise
}

func newGroupTable(out *bufio.Writer, r *Report) (_ *groupTable, err error) {
	if err := new(Grouping).UnmarshalText([]byte(r.GroupBy)); err != nil {
		return nil, err
	}
	t := &groupTable{report: r}
	counts := []Column{"links"}
	if r.GroupBy != ByTarget {
		for _, status := range byUrgency {
			counts = append(counts, Column(status))
		}
	}
	leading := []Column{Column(r.GroupBy)}
	var trailing []Column
	switch r.GroupBy {
	case ByTarget:
		leading = []Column{"url"}
		trailing = namesOf(verdictColumns)
	case ByRecord:
		leading = []Column{"file", "record"}
		trailing = []Column{"record_repo"}
	case ByHost, ByRepo:
	}
	t.nameColumns = len(leading)
	t.columns, _ = specsOf(slices.Concat(leading, trailing)) // All of them exist.
	t.table, err = newTable(out, slices.Concat(leading, counts, trailing))
	return t, err
}

// A group is the links that share a key.
type group struct {
	groupKey
	links  int
	counts statusCounts
	// cells are those of its most urgent link.
	cells []string
}

func (t *groupTable) add(f *check.Finding) error {
	t.row = t.report.rowOf(f)
	r := &t.row
	key := groupKeys[t.report.GroupBy](r)
	if key == (groupKey{}) {
		return nil
	}
	switch t.report.GroupBy {
	case ByTarget:
		r.URL = key.name
		if isPageFailure(r.Reason) { // These would have the anchor of just one link.
			r.Suggestion, _, _ = strings.Cut(r.Suggestion, "#")
			r.ResolvedURL, _, _ = strings.Cut(r.ResolvedURL, "#")
		}
	case ByRepo:
		r.Repo = r.repo()
	case ByHost, ByRecord:
	}
	t.added++
	t.fields = append(t.fields[:0], key.file, key.name, key.repo, r.rank(), ascending(t.added), string(r.Status))
	for _, column := range t.columns {
		t.fields = append(t.fields, column.cell(r))
	}
	t.links.add(t.fields...)
	return nil
}

// rank sorts first the link whose verdict stands for its group: the most urgent, and a new one before a known one.
func (r *row) rank() string {
	return strconv.Itoa(urgency(r.Status)) + falseFirst(r.Known) + strconv.Itoa(driftUrgency(r.Drift))
}

func (t *groupTable) finish([]string) error {
	defer t.groups.close()
	if err := t.sumUp(); err != nil {
		return err
	}
	const sortFields = 2
	return t.groups.each(func(fields []string) error {
		for _, cell := range fields[sortFields:] {
			t.addCell(cell)
		}
		return t.endRow()
	})
}

func (t *groupTable) sumUp() error {
	defer t.links.close()
	var g group
	err := t.links.each(func(fields []string) error {
		status := verdict.Status(fields[5])
		if key := (groupKey{fields[0], fields[1], fields[2]}); key != g.groupKey {
			t.addGroup(&g)
			g = group{groupKey: key, cells: slices.Clone(fields[6:])}
		}
		g.links++
		g.counts[urgency(status)]++
		return nil
	})
	t.addGroup(&g)
	return err
}

// addGroup puts the groups with the most broken links first, and then the largest.
func (t *groupTable) addGroup(g *group) {
	if g.links == 0 {
		return
	}
	t.fields = append(t.fields[:0], descending(g.counts[urgency(verdict.Broken)]), descending(g.links))
	t.fields = append(t.fields, g.cells[:t.nameColumns]...)
	t.fields = append(t.fields, strconv.Itoa(g.links))
	if t.report.GroupBy != ByTarget {
		for _, count := range g.counts {
			t.fields = append(t.fields, strconv.Itoa(count))
		}
	}
	t.groups.add(append(t.fields, g.cells[t.nameColumns:]...)...)
}
