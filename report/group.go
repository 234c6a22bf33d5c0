package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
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

// A groupLayout says which links make a group, and what its row has.
type groupLayout struct {
	// key is empty for a link that belongs to no group. It may change the row, to make it speak for the group.
	key func(*row) string
	// The counts stand between these columns, which are filled from the group's most urgent link.
	leading, trailing []Column
	// counted are the statuses that have a count of their own.
	counted []verdict.Status
}

var groupLayouts = map[Grouping]groupLayout{
	ByTarget: {targetKey, []Column{"url"}, namesOf(verdictColumns), nil},
	ByHost:   {(*row).host, []Column{"host"}, nil, byUrgency[:]},
	ByRepo:   {repoKey, []Column{"repo"}, nil, byUrgency[:]},
	ByRecord: {recordKey, []Column{"file", "record"}, []Column{"record_repo"}, byUrgency[:]},
}

func targetKey(r *row) string {
	r.URL = r.target()
	if isPageFailure(r.Reason) { // These would have the anchor of just one link.
		r.Suggestion, _, _ = strings.Cut(r.Suggestion, "#")
		r.ResolvedURL, _, _ = strings.Cut(r.ResolvedURL, "#")
	}
	return r.URL
}

func repoKey(r *row) string {
	r.Repo = r.repo()
	return strings.ToLower(r.Repo)
}

// recordKey joins the parts with a control character, which no row has.
func recordKey(r *row) string { return r.File + "\x1f" + r.Record + "\x1f" + r.RecordRepo }

// UnmarshalText accepts the name of a grouping.
func (g *Grouping) UnmarshalText(text []byte) error {
	*g = Grouping(text)
	return g.validate()
}

func (g Grouping) validate() error {
	if _, ok := groupLayouts[g]; !ok {
		return fmt.Errorf("cannot group by %q: use target, host, repo or record", g)
	}
	return nil
}

// newGroupEncoder sorts the links by their groups, sums each group up, and then sorts the groups.
func newGroupEncoder(w *Writer) encoder {
	layout := groupLayouts[w.report.GroupBy]
	appendCells := cellAppender(slices.Concat(layout.leading, layout.trailing))
	var links, groups sorter
	var fields []string // kept here, so that each link need not allocate them
	add := func(f *check.Finding) {
		r := w.rowOf(f)
		if key := layout.key(r); key != "" {
			fields = appendCells(append(fields[:0], key, r.rank(), ascending(w.counts.links), string(r.Status)), r)
			links.add(fields...)
		}
	}
	return encoder{add, func() error {
		layout.sumUp(&links, &groups)
		err := links.close()
		t := newTable(w.out, layout.columns())
		for fields := range groups.all {
			t.writeRow(fields[2:])
		}
		return cmp.Or(err, groups.close())
	}}
}

// rank sorts first the link whose verdict stands for its group: the most urgent, and a new one before a known one.
func (r *row) rank() string {
	return strconv.Itoa(urgency(r.Status)) + falseFirst(r.Known) + strconv.Itoa(driftUrgency(r.Drift))
}

func (l *groupLayout) columns() []Column {
	counts := []Column{"links"}
	for _, status := range l.counted {
		counts = append(counts, Column(status))
	}
	return slices.Concat(l.leading, counts, l.trailing)
}

// A group is the links that share a key.
type group struct {
	key      string
	links    int
	statuses statusCounts
	// cells are those of its most urgent link.
	cells []string
}

func (l *groupLayout) sumUp(links, groups *sorter) {
	var g group
	for fields := range links.all {
		if fields[0] != g.key {
			l.addGroup(groups, &g)
			g = group{key: fields[0], cells: append(g.cells[:0], fields[4:]...)}
		}
		g.links++
		g.statuses[urgency(verdict.Status(fields[3]))]++
	}
	l.addGroup(groups, &g)
}

// addGroup puts two fields before the row, so that the groups with the most broken links come first, and then the largest.
func (l *groupLayout) addGroup(groups *sorter, g *group) {
	if g.links == 0 {
		return
	}
	counts := []string{strconv.Itoa(g.links)}
	for _, status := range l.counted {
		counts = append(counts, strconv.Itoa(g.statuses.of(status)))
	}
	g.cells = slices.Insert(g.cells, len(l.leading), counts...)
	g.cells = slices.Insert(g.cells, 0, descending(g.statuses.of(verdict.Broken)), descending(g.links))
	groups.add(g.cells...)
}
