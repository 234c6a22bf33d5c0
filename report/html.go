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
		"table.js", "facets.js", "notes.js", "controls.js", "export.js", "print.js", "main.js",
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

// maxHTMLLinks keeps the page to a size that a browser opens in a moment.
const maxHTMLLinks = 50_000

// An htmlEncoder counts every finding, and holds those that the page will list.
type htmlEncoder struct {
	out    *bufio.Writer
	report *Report
	counts htmlCounts
	// others need no attention. They are listed only if there is room for every link.
	attention shortlist
	others    []*check.Finding
}

func newHTMLEncoder(out *bufio.Writer, r *Report) (encoder, error) {
	counts := htmlCounts{byTile: map[tile]int{}}
	return &htmlEncoder{out: out, report: r, counts: counts, attention: shortlist{limit: maxHTMLLinks}}, nil
}

func (e *htmlEncoder) add(f *check.Finding) error {
	e.counts.add(f, e.report)
	fits := e.counts.Links <= maxHTMLLinks
	if !fits {
		e.others = nil
	}
	if needsAttention(&f.Verdict) {
		e.attention.add(f, e.report.rankOf(f))
	} else if fits {
		e.others = append(e.others, new(*f))
	}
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
	listed := append(e.attention.sorted(), e.others...)
	return tmpl.Execute(e.out, htmlPage{
		htmlOverview: e.overview(listed, notes), Signature: signature, Targets: e.targets(listed),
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
