// Package document says what kind of file this is: its format, and for Markdown
// its front matter and its code. It also has the rules by which headings and ids become anchors.
package document

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/internal/ascii"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// Format is the syntax of a file.
type Format string

// The formats.
const (
	Text      Format = "text"
	Markdown  Format = "markdown"
	MDX       Format = "mdx"
	HTML      Format = "html"
	CSS       Format = "css"
	RST       Format = "rst"
	AsciiDoc  Format = "asciidoc"
	Notebook  Format = "notebook"
	JSON      Format = "json"
	JSONLines Format = "jsonl"
	CSV       Format = "csv"
	TSV       Format = "tsv"
	Parquet   Format = "parquet"
	Source    Format = "source" // program code, YAML, TOML, LaTeX and the like
)

// endings has the usual one of each format first.
var endings = map[Format]string{
	Text:     "txt text",
	Markdown: "md markdown mdown mkdn mkd mdwn mdoc qmd rmd",
	MDX:      "mdx",
	HTML:     "html htm xhtml",
	CSS:      "css",
	RST:      "rst",
	AsciiDoc: "adoc asciidoc",
	Notebook: "ipynb",
	JSON:     "json", JSONLines: "jsonl ndjson jsonlines",
	CSV: "csv", TSV: "tsv", Parquet: "parquet",
	Source: "",
}

var formatsByEnding = byEnding(endings)

// byEnding inverts a table of lists of endings, and gives each ending its dot.
func byEnding[Kind comparable](lists map[Kind]string) map[string]Kind {
	kinds := map[string]Kind{}
	for kind, list := range lists {
		for ending := range strings.FieldsSeq(list) {
			kinds["."+ending] = kind
		}
	}
	return kinds
}

func endingOf(name string) string { return strings.ToLower(path.Ext(name)) }

// Endings returns those of the formats' files, each with its dot.
func Endings(formats ...Format) (all []string) {
	for _, format := range formats {
		for ending := range strings.FieldsSeq(endings[format]) {
			all = append(all, "."+ending)
		}
	}
	return all
}

// FormatOf returns the format that a file's name implies: plain text if it has
// no ending, and source code if the ending is unknown. A final .gz or .zst does not count.
func FormatOf(name string) Format {
	name = trimSuffixes(name)
	ending := endingOf(name)
	if format, ok := formatsByEnding[ending]; ok {
		return format
	}
	if ending == "" && !slices.Contains([]string{"Makefile", "Dockerfile"}, path.Base(name)) {
		return Text
	}
	return Source
}

// trimSuffixes removes what a name has after its format's ending: .gz or .zst, and a number as in dump.jsonl.1.
func trimSuffixes(name string) string {
	name, _ = TrimCompression(name)
	if ending := path.Ext(name); len(ending) > 1 && ascii.IsDigit(ending[1]) {
		unnumbered := strings.TrimSuffix(name, ending)
		if _, hasFormat := formatsByEnding[endingOf(unnumbered)]; hasFormat {
			return unnumbered
		}
	}
	return name
}

// recordStart matches an object's first key, also in an array.
var recordStart = lazyregexp.New(`^\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:`)

// Detect is [FormatOf] for a file whose text starts with head. If its name says nothing, it may hold records or prose.
func Detect(name string, head []byte) Format {
	format := FormatOf(name)
	isFallback := format == Text || format == Source
	switch {
	case !isFallback || CategoryOf(path.Base(name)) != Unknown:
		return format
	case IsParquet(head):
		return Parquet
	case recordStart().Match(head):
		return JSON
	case startsAsTable(head, ','):
		return CSV
	case startsAsTable(head, '\t'):
		return TSV
	case format == Source && !IsCode(name, head) && !bytes.HasPrefix(bytes.TrimSpace(head), []byte("<")):
		return Text // A scraped page is named after its title or its address, which may have a dot.
	}
	return format
}

var columnName = lazyregexp.New(`^"?[\pL_][\w.-]*"?\r?$`)

// startsAsTable looks for a row of one-word names, and a row below it that has as many cells.
func startsAsTable(head []byte, delimiter byte) bool {
	header, rest, _ := bytes.Cut(head, []byte("\n"))
	row, _, _ := bytes.Cut(rest, []byte("\n"))
	names := bytes.Split(header, []byte{delimiter})
	isHeader := len(names) > 1 && !slices.ContainsFunc(names, func(name []byte) bool { return !columnName().Match(name) })
	return isHeader && (bytes.Count(row, []byte{delimiter}) >= len(names)-1 || bytes.Contains(row, []byte(`"`)))
}

// HasKnownEnding reports whether a name in a text reads as a document's, and so not as a repository's or a variable's.
// Many of those end in .css or .json.
func HasKnownEnding(name string) bool {
	format, known := formatsByEnding[endingOf(name)]
	return known && format != CSS && format != JSON && format != Parquet
}

// PageSourceEndings are those of the files that GitHub renders, and that generators make pages of.
func PageSourceEndings() []string { return Endings(pageSources...) }

var pageSources = []Format{Markdown, MDX, RST, AsciiDoc, Notebook}

// IsPageSource reports whether a name has one of the [PageSourceEndings].
func IsPageSource(name string) bool {
	return slices.Contains(pageSources, formatsByEnding[endingOf(name)])
}

// IsReadme reports whether a slash-separated name is that of a README with an ending.
func IsReadme(name string) bool {
	return strings.HasPrefix(strings.ToLower(path.Base(name)), "readme.")
}

// IsMarkdown reports whether the format is Markdown or MDX.
func (f Format) IsMarkdown() bool { return f == Markdown || f == MDX }

// HasRecords reports whether the format is that of a data file.
func (f Format) HasRecords() bool {
	return slices.Contains([]Format{JSON, JSONLines, CSV, TSV, Parquet}, f)
}

// UnmarshalText accepts a format's name or one of its endings.
func (f *Format) UnmarshalText(text []byte) error {
	name := strings.ToLower(string(text))
	if _, ok := endings[Format(name)]; ok {
		*f = Format(name)
	} else if format, ok := formatsByEnding["."+name]; ok {
		*f = format
	} else {
		return fmt.Errorf("unknown input format %q: use one of %v", text, slices.Sorted(maps.Keys(endings)))
	}
	return nil
}
