package report

import (
	"bufio"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"iter"
	"strings"

	"github.com/linkvet/linkvet/check"
)

//go:embed html
var htmlFiles embed.FS

// The page's style and script are these files, joined in this order. The
// scripts share one scope, and main.js starts them.
var (
	styleFiles  = []string{"base.css", "overview.css", "controls.css", "table.css", "print.css"}
	scriptFiles = []string{
		"data.js", "dom.js", "wording.js", "view.js", "query.js", "excerpt.js", "row.js",
		"table.js", "facets.js", "controls.js", "export.js", "print.js", "main.js",
	}
)

// An htmlPage is what the template shows. The browser builds the table from
// Targets, one page of rows at a time, which keeps a large report quick.
type htmlPage struct {
	htmlOverview
	Signature  template.HTML
	Style      template.CSS
	Script     template.JS
	ScriptHash string
	Targets    iter.Seq2[int, htmlTarget]
}

// An htmlEncoder holds every finding, since the links to one target share a row.
type htmlEncoder struct {
	out    *bufio.Writer
	report *Report
	// findings are pointers, since a slice of values would be copied whole each time that it grew.
	findings []*check.Finding
}

func newHTMLEncoder(out *bufio.Writer, r *Report) (encoder, error) {
	return &htmlEncoder{out: out, report: r}, nil
}

func (e *htmlEncoder) add(f *check.Finding) error {
	e.findings = append(e.findings, new(*f))
	return nil
}

func (e *htmlEncoder) finish(notes []string) error {
	functions := template.FuncMap{"withThousands": withThousands}
	tmpl, err := template.New("report.tmpl").Funcs(functions).ParseFS(htmlFiles, "html/report.tmpl")
	if err != nil {
		return err
	}
	style, err := joinFiles("html/style/", styleFiles)
	if err != nil {
		return err
	}
	script, err := joinFiles("html/script/", scriptFiles)
	if err != nil {
		return err
	}
	hash := sha256.Sum256([]byte(script))
	return tmpl.Execute(e.out, htmlPage{
		htmlOverview: e.overview(notes), Signature: signature, Targets: e.targets(),
		Style: template.CSS(style), Script: template.JS(script), //nolint:gosec // These are embedded files.
		ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
	})
}

func joinFiles(dir string, names []string) (string, error) {
	var joined strings.Builder
	for _, name := range names {
		content, err := htmlFiles.ReadFile(dir + name)
		if err != nil {
			return "", err
		}
		joined.WriteByte('\n')
		joined.Write(content)
	}
	// Browsers hash a script with its line ends normalised, whatever git made of them.
	return strings.ReplaceAll(joined.String(), "\r\n", "\n"), nil
}
