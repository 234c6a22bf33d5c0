package extract

import (
	"path/filepath"

	"github.com/linkvet/linkvet/extract/internal/data"
	"github.com/linkvet/linkvet/extract/internal/html"
	"github.com/linkvet/linkvet/extract/internal/markdown"
	"github.com/linkvet/linkvet/extract/internal/prose"
	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/lazyregexp"
	"github.com/linkvet/linkvet/internal/textio"
)

// Format is the syntax of an input.
type Format = document.Format

// The input formats.
const (
	FormatText      = document.Text
	FormatMarkdown  = document.Markdown
	FormatMDX       = document.MDX
	FormatHTML      = document.HTML
	FormatCSS       = document.CSS
	FormatRST       = document.RST
	FormatAsciiDoc  = document.AsciiDoc
	FormatNotebook  = document.Notebook
	FormatJSON      = document.JSON
	FormatJSONLines = document.JSONLines
	FormatCSV       = document.CSV
	FormatTSV       = document.TSV
	FormatParquet   = document.Parquet
	FormatSource    = document.Source // program code, YAML, TOML, LaTeX and the like
)

// A syntax says how a format is read. It has one of whole, lines and records,
// except for Parquet, which is not text.
type syntax struct {
	// whole scans a complete document. It keeps what it found even if it fails.
	whole func(*scan.Scanner) error
	// lines returns a function that is handed a streamed input, some whole lines at a time.
	lines func() func(*scan.Scanner)
	// records reads a data file.
	records func(*textio.Reader, *data.Options) error

	// scraped formats hold text from elsewhere, where a bare reference is worth
	// a row even with no repository to resolve it in.
	scraped bool
	// comment matches up to the text of a comment. Data formats have none, so
	// linkvet-ignore in them is content.
	comment lazyregexp.Regexp
}

var syntaxes = map[Format]syntax{
	FormatText:      {lines: plainLines, scraped: true, comment: scan.AnyComment},
	FormatMarkdown:  {whole: markdown.Scan, comment: scan.MarkupComment},
	FormatMDX:       {whole: markdown.ScanMDX, comment: scan.MarkupComment},
	FormatHTML:      {whole: html.Scan, comment: scan.MarkupComment},
	FormatCSS:       {whole: html.ScanCSS, comment: scan.AnyComment},
	FormatRST:       {whole: prose.ScanRST, comment: scan.AnyComment},
	FormatAsciiDoc:  {whole: prose.ScanAsciiDoc, comment: scan.AnyComment},
	FormatNotebook:  {whole: data.ScanNotebook, comment: scan.MarkupComment},
	FormatJSON:      {records: data.ReadJSON, scraped: true},
	FormatJSONLines: {records: data.ReadJSONLines, scraped: true},
	FormatCSV:       {records: data.ReadCSV, scraped: true},
	FormatTSV:       {records: data.ReadTSV, scraped: true},
	FormatParquet:   {scraped: true},
	FormatSource:    {lines: sourceLines, comment: scan.AnyComment},
}

func plainLines() func(*scan.Scanner)  { return new(prose.Plain).ScanLines }
func sourceLines() func(*scan.Scanner) { return prose.ScanSource }

// FormatOf returns the format in which a file is read. That goes by its content if its name leaves it open.
func FormatOf(name string) Format {
	var head []byte
	if document.CategoryOf(filepath.Base(name)) == document.Unknown {
		head, _ = headOf(name) // Whoever reads it says what is wrong.
	}
	return document.Detect(name, head)
}
