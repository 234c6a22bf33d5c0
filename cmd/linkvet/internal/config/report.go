package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/sanitize"
	"github.com/linkvet/linkvet/report"
)

// ensureCSVOutput makes standard output CSV if --columns or --group-by would otherwise have no effect.
func (c *Config) ensureCSVOutput() error {
	isGrouped := c.IsGiven("group-by") && c.Command != Extract
	shapesCSV := c.IsGiven("columns") || isGrouped
	if !shapesCSV || c.Command == Fix || c.Command == Diff {
		return nil
	}
	if columns := c.CSVColumns(false); c.Command == Extract {
		if i := slices.IndexFunc(columns, report.Column.NeedsVerdict); i >= 0 {
			return fmt.Errorf("--columns: extract checks no links, so it has no column %q", columns[i])
		}
	}
	switch {
	case slices.Contains(c.Formats(), report.CSV):
	case !c.IsGiven("format"):
		c.Format.Format = report.CSV
	case c.typed["columns"] || c.typed["group-by"]:
		return errors.New("--columns and --group-by shape only CSV: add --format csv or --output FILE.csv")
	}
	return nil
}

// Formats returns the format of standard output, and then that of each --output.
func (c *Config) Formats() []report.Format {
	formats := []report.Format{cmp.Or(c.Format.Format, report.Text)}
	for _, name := range c.Output {
		format, _ := report.FormatOf(name) // The names were validated.
		formats = append(formats, format)
	}
	return formats
}

// CSVColumns returns the columns of this command's CSV. Unless they were chosen, they say which
// record a link is in if the inputs have records.
func (c *Config) CSVColumns(hasRecords bool) (columns []report.Column) {
	available := func(columns []report.Column) []report.Column {
		if c.Command == Extract {
			return slices.DeleteFunc(columns, report.Column.NeedsVerdict)
		}
		return columns
	}
	for _, asked := range c.Columns {
		switch {
		case asked.name == allColumns:
			columns = append(columns, available(report.AllColumns())...)
		case slices.Contains(c.KeepField, string(asked.name)) && !slices.Contains(report.AllColumns(), asked.name):
			columns = append(columns, report.KeptColumn(string(asked.name)))
		default:
			columns = append(columns, asked.name)
		}
	}
	if columns == nil {
		columns = available(report.DefaultColumns())
		if hasRecords || len(c.IDField)+len(c.KeepField) > 0 {
			columns = append(columns, "record", "field")
		}
	}
	for _, field := range c.KeepField {
		if kept := report.KeptColumn(field); !slices.Contains(columns, kept) {
			columns = append(columns, kept)
		}
	}
	return columns
}

// ShowsDescriptions reports whether some output shows a link's label or context, given the columns of the CSV.
// A JSON report needs them because merge can make any other format of it.
func (c *Config) ShowsDescriptions(columns []report.Column) bool {
	formats := c.Formats()
	inColumns := slices.Contains(columns, "label") || slices.Contains(columns, "context")
	inCSV := c.Command != Fix && inColumns && slices.Contains(formats, report.CSV)
	hasVerdicts := c.Command == Check || c.Command == Merge
	inFullReport := slices.Contains(formats, report.JSON) || slices.Contains(formats, report.HTML)
	return inCSV || (hasVerdicts && inFullReport)
}

// NewReport returns a report with the run's settings, and no findings yet.
func (c *Config) NewReport() report.Report {
	r := report.Report{
		Root: c.Project.Root, Dir: c.Project.Dir(), Shard: c.Shard,
		Verbose: c.Verbose, Columns: c.CSVColumns(false), GroupBy: c.GroupBy.Grouping,
	}
	for _, f := range c.FailOn {
		r.FailOn = append(r.FailOn, f.Failure)
	}
	return r
}

// Rules spells out the settings that decide which links are checked, and how. The shards of a run agree on them.
func (c *Config) Rules() string {
	pages := slices.DeleteFunc(slices.Clone(c.Inputs), func(input string) bool { return !address.IsHTTP(input) })
	return sanitize.Mask(fmt.Sprintln(pages, c.Crawl, c.Kind, c.exclude, c.only, c.ignoreAnchor, c.Self, len(c.Remap),
		c.IncludeCode, c.Offline, c.Site, c.Tracked, c.Drift, c.Wayback, c.Search))
}

// keepTypedOutputs drops those that are set for every command. They are meant for a check,
// whose report a diff must not replace.
func (c *Config) keepTypedOutputs() {
	if !c.typed["output"] {
		c.Output = nil
	}
	if !c.typed["format"] {
		c.Format.Format = report.Text
	}
}
