package extract

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/extract/internal/css"
	"github.com/linkvet/linkvet/extract/internal/data"
	"github.com/linkvet/linkvet/extract/internal/directive"
	"github.com/linkvet/linkvet/extract/internal/html"
	"github.com/linkvet/linkvet/extract/internal/input"
	"github.com/linkvet/linkvet/extract/internal/markdown"
	"github.com/linkvet/linkvet/extract/internal/prose"
	"github.com/linkvet/linkvet/extract/internal/scan"
)

// Format is the syntax of an input.
type Format string

// The input formats.
const (
	FormatText      Format = "text"
	FormatMarkdown  Format = "markdown"
	FormatMDX       Format = "mdx"
	FormatHTML      Format = "html"
	FormatCSS       Format = "css"
	FormatRST       Format = "rst"
	FormatAsciiDoc  Format = "asciidoc"
	FormatNotebook  Format = "notebook"
	FormatJSON      Format = "json"
	FormatJSONLines Format = "jsonl"
	FormatCSV       Format = "csv"
	FormatTSV       Format = "tsv"
	FormatParquet   Format = "parquet"
	FormatSource    Format = "source" // program code, YAML, TOML, LaTeX and the like
)

// A syntax says how a format is read. It has one of whole, lines and records,
// except for Parquet, which is not text.
type syntax struct {
	// whole scans a complete document. It keeps what it found even if it fails.
	whole func(*scan.Scanner) error
	// lines returns a function that is handed each line of a streamed input in turn.
	lines func() func(*scan.Scanner)
	// continues reports whether the lines so far make sense only with the next one.
	continues func(scan.Text) bool
	// records reads a data file.
	records func(*input.Reader, *data.Options) error

	// scraped formats hold text from elsewhere, where a bare reference is worth
	// a row even with no repository to resolve it in.
	scraped bool
	// comment matches up to the text of a comment. Data formats have none, so
	// linkvet-ignore in them is content.
	comment *regexp.Regexp
}

var syntaxes = map[Format]syntax{
	FormatText:      {lines: plainLines, continues: prose.EndsInLabel, scraped: true, comment: directive.AnyOpener},
	FormatMarkdown:  {whole: markdown.Scan, comment: directive.MarkupOpener},
	FormatMDX:       {whole: markdown.ScanMDX, comment: directive.MarkupOpener},
	FormatHTML:      {whole: html.Scan, comment: directive.MarkupOpener},
	FormatCSS:       {whole: css.Scan, comment: directive.AnyOpener},
	FormatRST:       {whole: prose.ScanRST, comment: directive.AnyOpener},
	FormatAsciiDoc:  {whole: prose.ScanAsciiDoc, comment: directive.AnyOpener},
	FormatNotebook:  {whole: data.ScanNotebook, comment: directive.MarkupOpener},
	FormatJSON:      {records: data.ReadJSON, scraped: true},
	FormatJSONLines: {records: data.ReadJSONLines, scraped: true},
	FormatCSV:       {records: data.ReadCSV, scraped: true},
	FormatTSV:       {records: data.ReadTSV, scraped: true},
	FormatParquet:   {scraped: true},
	FormatSource:    {lines: sourceLines, comment: directive.AnyOpener},
}

func plainLines() func(*scan.Scanner)  { return new(prose.Plain).ScanLine }
func sourceLines() func(*scan.Scanner) { return prose.ScanSource }

var formatsByExtension = map[string]Format{
	".txt": FormatText, ".text": FormatText,
	".md": FormatMarkdown, ".markdown": FormatMarkdown, ".mdown": FormatMarkdown, ".mkd": FormatMarkdown,
	".qmd": FormatMarkdown, ".rmd": FormatMarkdown, ".mdx": FormatMDX,
	".html": FormatHTML, ".htm": FormatHTML, ".xhtml": FormatHTML, ".css": FormatCSS,
	".rst": FormatRST, ".adoc": FormatAsciiDoc, ".asciidoc": FormatAsciiDoc,
	".ipynb": FormatNotebook, ".json": FormatJSON, ".jsonl": FormatJSONLines, ".ndjson": FormatJSONLines,
	".csv": FormatCSV, ".tsv": FormatTSV, ".parquet": FormatParquet,
}

// FormatOf returns the format that a file's name implies: plain text if it has
// no extension, and source code if the extension is unknown. A final .gz or
// .zst does not count.
func FormatOf(name string) Format {
	name, _ = input.TrimCompression(name)
	extension := strings.ToLower(path.Ext(name))
	if format, ok := formatsByExtension[extension]; ok {
		return format
	}
	if extension == "" && !slices.Contains([]string{"Makefile", "Dockerfile"}, path.Base(name)) {
		return FormatText
	}
	return FormatSource
}

// isDefaultInput reports whether a folder yields the file without being asked to.
// Most JSON is configuration and lock files, so it takes a sign that this is a dump.
// In a source tree, the paths in CSS are for a bundler to resolve.
func isDefaultInput(name string, hasNamedFields bool) bool {
	name, isCompressed := input.TrimCompression(name)
	format, known := formatsByExtension[strings.ToLower(path.Ext(name))]
	return known && format != FormatCSS && (format != FormatJSON || isCompressed || hasNamedFields)
}

// dataExtensions are those of dumps and archives, whether or not they can be read.
var dataExtensions = strings.Fields(`
	.json .arrow .feather .avro .orc .sqlite .sqlite3 .db .xls .xlsx .ods .mbox .warc
	.gz .zst .bz2 .xz .lz4 .zip .7z .rar .tar .tgz`)

// isData reports whether a user may well expect a file that a folder does not yield to be read.
func isData(name string) bool {
	return slices.Contains(dataExtensions, strings.ToLower(path.Ext(name)))
}

// UnmarshalText accepts a format's name or one of its extensions.
func (f *Format) UnmarshalText(text []byte) error {
	name := strings.ToLower(string(text))
	if _, ok := syntaxes[Format(name)]; ok {
		*f = Format(name)
	} else if format, ok := formatsByExtension["."+name]; ok {
		*f = format
	} else {
		return fmt.Errorf("unknown input format %q: use one of %v", text, slices.Sorted(maps.Keys(syntaxes)))
	}
	return nil
}
