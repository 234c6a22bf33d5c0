package extract

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Format is the syntax of an input.
type Format string

// The input formats.
const (
	FormatText      Format = "text"
	FormatMarkdown  Format = "markdown"
	FormatMDX       Format = "mdx"
	FormatHTML      Format = "html"
	FormatRST       Format = "rst"
	FormatAsciiDoc  Format = "asciidoc"
	FormatNotebook  Format = "notebook"
	FormatJSON      Format = "json"
	FormatJSONLines Format = "jsonl"
	FormatCSV       Format = "csv"
	FormatTSV       Format = "tsv"
	FormatSource    Format = "source" // program code, YAML, TOML, LaTeX and the like
)

// A syntax says how a format is read. It has either whole or lines.
type syntax struct {
	// whole scans a complete document. It keeps what it found even if it fails.
	whole func(*scanner) error
	// lines returns a scanner for a streamed format, given the input's first bytes.
	lines func(head []byte) lineScanner

	// scraped formats hold text from elsewhere, where a bare reference is worth
	// a row even with no repository to resolve it in.
	scraped bool
	// comment matches up to the text of a comment. Data formats have none, so
	// linkvet-ignore in them is content.
	comment *regexp.Regexp
}

// A lineScanner is handed each line of a streamed input in turn.
type lineScanner interface {
	scanLine(s *scanner)
	// finish reports whether the input as a whole was well formed.
	finish() error
}

var syntaxes = map[Format]syntax{
	FormatText:      {lines: newPlainText, scraped: true, comment: anyOpener},
	FormatMarkdown:  {whole: scanMarkdown, comment: markupOpener},
	FormatMDX:       {whole: scanMDX, comment: markupOpener},
	FormatHTML:      {whole: scanHTML, comment: markupOpener},
	FormatRST:       {whole: scanRST, comment: anyOpener},
	FormatAsciiDoc:  {whole: scanAsciiDoc, comment: anyOpener},
	FormatNotebook:  {whole: scanNotebook, comment: markupOpener},
	FormatJSON:      {whole: scanJSON, scraped: true},
	FormatJSONLines: {lines: newJSONLines, scraped: true},
	FormatCSV:       {lines: newCSV, scraped: true},
	FormatTSV:       {lines: newTSV, scraped: true},
	FormatSource:    {lines: newSourceCode, comment: anyOpener},
}

var formatsByExtension = map[string]Format{
	".txt": FormatText, ".text": FormatText,
	".md": FormatMarkdown, ".markdown": FormatMarkdown, ".mdown": FormatMarkdown, ".mkd": FormatMarkdown,
	".qmd": FormatMarkdown, ".rmd": FormatMarkdown, ".mdx": FormatMDX,
	".html": FormatHTML, ".htm": FormatHTML, ".xhtml": FormatHTML,
	".rst": FormatRST, ".adoc": FormatAsciiDoc, ".asciidoc": FormatAsciiDoc,
	".ipynb": FormatNotebook, ".json": FormatJSON, ".jsonl": FormatJSONLines, ".ndjson": FormatJSONLines,
	".csv": FormatCSV, ".tsv": FormatTSV,
}

// FormatOf returns the format that a file's name implies: plain text if it has
// no extension, and source code if the extension is unknown.
func FormatOf(name string) Format {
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
// JSON is left out because most of it is configuration and lock files.
func isDefaultInput(name string) bool {
	format, known := formatsByExtension[strings.ToLower(path.Ext(name))]
	return known && format != FormatJSON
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
