// Package report writes findings in every format that linkvet has. It also reads saved
// reports back, to merge the shards of a run or to compare one run with earlier ones.
//
// The same report always gives the same bytes. In every format, text from
// inputs and servers stays text, and secrets in addresses are masked.
package report

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/internal/paths"
	"github.com/linkvet/linkvet/internal/sanitize"
)

// A Report is the outcome of a run. Only Findings need be set.
type Report struct {
	Findings []check.Finding
	// FailOn lists what fails the run. The default is a broken link.
	FailOn []Failure
	// Problems say why the run cannot be trusted, if it cannot.
	Problems []string
	// Files is how many inputs were read.
	Files      int
	PassedOver PassedOver
	// Root is the repository's absolute path, and Dir the working folder as a
	// slash-separated path from there. The baseline and the formats for CI name
	// files from the root. A JSON report keeps only Dir.
	Root, Dir string
	// Shard is the part of a run that the report covers.
	Shard check.Shard
	// Fingerprint sums up the inputs and settings of a sharded run, so that [Merge] can tell the shards of another.
	Fingerprint string

	// Verbose makes the text format list every link by itself, and a diff every target.
	Verbose bool
	// Columns are those of the CSV format. The default is [DefaultColumns].
	Columns []Column
	// GroupBy, if set, gives the CSV format a row for each group, with columns of its own.
	GroupBy Grouping
}

// PassedOver sums up the files in the input folders that were not read.
type PassedOver struct {
	// Files counts a folder that was left out whole as one.
	Files int
	// Causes says why, as in "source code (12 .go), media (3 .png)".
	Causes string
}

// String returns one line, or "" if every file was read.
func (p PassedOver) String() string {
	if p.Files == 0 {
		return ""
	}
	return plural(p.Files, "file") + " passed over" + textIf(p.Causes != "", ": "+sanitize.Line(p.Causes))
}

func (r *Report) fromRoot(file string) string { return paths.FromRoot(r.Root, r.Dir, file) }

func (r *Report) problems() []string {
	var lines []string
	for _, problem := range r.Problems {
		lines = append(lines, sanitize.Line(problem))
	}
	return lines
}

// Format is a way to write a report.
type Format string

// The formats.
const (
	Text     Format = "text"
	CSV      Format = "csv"
	JSON     Format = "json"
	Markdown Format = "markdown"
	HTML     Format = "html"
	SARIF    Format = "sarif"
	JUnit    Format = "junit"
	GitHub   Format = "github" // workflow annotations
)

var formatsByExtension = map[string]Format{
	".txt": Text, ".csv": CSV, ".json": JSON, ".md": Markdown, ".markdown": Markdown,
	".html": HTML, ".htm": HTML, ".sarif": SARIF, ".xml": JUnit,
}

// FormatOf returns the format that a file's extension asks for.
func FormatOf(name string) (Format, error) {
	lower := strings.ToLower(name)
	if strings.HasSuffix(lower, ".sarif.json") {
		return SARIF, nil
	}
	if format, ok := formatsByExtension[filepath.Ext(lower)]; ok {
		return format, nil
	}
	return "", fmt.Errorf("%s: the extension names no format: use one of %v",
		name, slices.Sorted(maps.Keys(formatsByExtension)))
}

// UnmarshalText accepts the name of a format.
func (f *Format) UnmarshalText(text []byte) error {
	if _, ok := encoders[Format(text)]; !ok {
		return unknownFormat(Format(text))
	}
	*f = Format(text)
	return nil
}

func unknownFormat(name Format) error {
	return fmt.Errorf("unknown format %q: use one of %v", name, slices.Sorted(maps.Keys(encoders)))
}
