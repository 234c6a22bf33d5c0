package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Column is the name of a column of the [CSV] format.
type Column string

// A columnSpec says how to fill a column.
type columnSpec struct {
	name Column
	cell func(*row) string
}

var (
	linkColumns = []columnSpec{
		{"file", func(r *row) string { return r.File }},
		{"line", func(r *row) string { return strconv.Itoa(r.Line) }},
		{"column", func(r *row) string { return strconv.Itoa(r.Column) }},
		{"text", func(r *row) string { return r.Text }},
		{"kind", func(r *row) string { return string(r.Kind) }},
		{"url", func(r *row) string { return r.URL }},
	}
	verdictColumns = []columnSpec{
		{"status", func(r *row) string { return string(r.Status) }},
		{"reason", func(r *row) string { return string(r.Reason) }},
		{"http_status", func(r *row) string { return textIf(r.HTTPStatus != 0, strconv.Itoa(r.HTTPStatus)) }},
		{"resolved_url", func(r *row) string { return r.ResolvedURL }},
		{"repo", func(r *row) string { return r.Repo }},
		{"archived_at", func(r *row) string { return r.ArchivedAt }},
		{"title", func(r *row) string { return r.Title }},
		{"state", func(r *row) string { return string(r.State) }},
		{"drift", func(r *row) string { return string(r.Drift) }},
		{"suggestion", func(r *row) string { return r.Suggestion }},
		{"known", func(r *row) string { return strconv.FormatBool(r.Known) }},
		{"detail", (*row).detail},
	}
	optionalLinkColumns = []columnSpec{
		{"record", func(r *row) string { return r.Record }},
		{"field", func(r *row) string { return r.Field }},
		{"host", (*row).host},
		{"label", func(r *row) string { return r.Label }},
		{"context", func(r *row) string { return r.Context }},
		{"record_repo", func(r *row) string { return r.RecordRepo }},
	}
	optionalVerdictColumns = []columnSpec{
		{"drift_url", func(r *row) string { return r.DriftURL }},
		{"pushed_at", func(r *row) string { return r.PushedAt }},
	}
	allColumns = slices.Concat(linkColumns, verdictColumns, optionalLinkColumns, optionalVerdictColumns)
)

// DefaultColumns returns the columns that a report has unless others are asked for.
func DefaultColumns() []Column { return namesOf(slices.Concat(linkColumns, verdictColumns)) }

// AllColumns returns every column, the default ones first.
func AllColumns() []Column { return namesOf(allColumns) }

// NeedsVerdict reports whether only a checked link has this column.
func (c Column) NeedsVerdict() bool {
	return slices.Contains(namesOf(slices.Concat(verdictColumns, optionalVerdictColumns)), c)
}

// keptPrefix tells a record's field from one of the report's own columns.
const keptPrefix = "record."

// KeptColumn returns the column that shows one of [extract.Options.KeepFields].
func KeptColumn(field string) Column { return Column(keptPrefix + field) }

// KeptField returns the field of a [KeptColumn].
func (c Column) KeptField() (field string, isKept bool) {
	return strings.CutPrefix(string(c), keptPrefix)
}

// heading is the field's own name, unless the report has a column of that name.
func (c Column) heading() Column {
	if field, isKept := c.KeptField(); isKept && !slices.Contains(AllColumns(), Column(strings.ToLower(field))) {
		return Column(field)
	}
	return c
}

// UnmarshalText accepts the name of a column.
func (c *Column) UnmarshalText(text []byte) error {
	*c = Column(text)
	return c.validate()
}

func (c Column) validate() error {
	if c.cellOf() == nil {
		return fmt.Errorf("unknown column %q: use one of %v", c, AllColumns())
	}
	return nil
}

func namesOf(specs []columnSpec) []Column {
	names := make([]Column, len(specs))
	for i, spec := range specs {
		names[i] = spec.name
	}
	return names
}

// cellOf returns the function that fills the column, or nil if there is no such column.
func (c Column) cellOf() func(*row) string {
	if field, isKept := c.KeptField(); isKept {
		return func(r *row) string { return r.Kept[field] }
	}
	if i := slices.Index(AllColumns(), c); i >= 0 {
		return allColumns[i].cell
	}
	return nil
}

// cellAppender returns a function that appends a row's cells in these columns.
func cellAppender(columns []Column) func(cells []string, r *row) []string {
	var fillers []func(*row) string
	for _, column := range columns {
		fillers = append(fillers, column.cellOf())
	}
	return func(cells []string, r *row) []string {
		for _, cellOf := range fillers {
			cells = append(cells, cellOf(r))
		}
		return cells
	}
}
