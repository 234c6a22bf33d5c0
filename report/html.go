package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"strings"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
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

// maxHTMLLinks keeps the page to a size that a browser opens in a moment.
const maxHTMLLinks = 50_000

// An htmlPage counts every finding, and holds those that it will list. The template calls its exported
// methods. The browser builds the table from Rows, one page at a time, which keeps a large report quick.
type htmlPage struct {
	*Writer
	byTile map[verdict.Status]int
	// others need no attention. They are listed only if there is room for every link.
	attention shortlist
	others    []*check.Finding
	// repoSpellings has each repository's first spelling, which stands for all, as GitHub ignores letter case.
	repoSpellings map[string]string
}

func newHTMLEncoder(w *Writer) encoder {
	p := &htmlPage{Writer: w, byTile: map[verdict.Status]int{}, repoSpellings: map[string]string{}}
	p.attention = shortlist{report: w.report, limit: maxHTMLLinks}
	return encoder{p.add, p.write}
}

func (p *htmlPage) add(f *check.Finding) {
	p.byTile[tileOf(&f.Verdict)]++
	fits := p.counts.links <= maxHTMLLinks
	if !fits {
		p.others = nil
	}
	if needsAttention(&f.Verdict) {
		p.attention.add(f)
	} else if fits {
		p.others = append(p.others, new(*f))
	}
}

func (p *htmlPage) listed() []*check.Finding { return append(p.attention.sorted(), p.others...) }

//nolint:gosec // What is marked as safe comes from embedded files.
func (p *htmlPage) write() error {
	script := joinFiles("html/script/", scriptFiles)
	hash := sha256.Sum256([]byte(script))
	functions := template.FuncMap{
		"signature":     func() template.HTML { return signature },
		"style":         func() template.CSS { return template.CSS(joinFiles("html/style/", styleFiles)) },
		"script":        func() template.JS { return template.JS(script) },
		"scriptHash":    func() string { return base64.StdEncoding.EncodeToString(hash[:]) },
		"problems":      p.report.problems,
		"notes":         p.citations.Notes,
		"withThousands": withThousands,
	}
	return template.Must(template.New("report.tmpl").Funcs(functions).ParseFS(htmlFiles, "html/report.tmpl")).Execute(p.out, p)
}

func joinFiles(dir string, names []string) string {
	var joined []byte
	for _, name := range names {
		content, _ := htmlFiles.ReadFile(dir + name) // The browser tests fail if one is missing.
		joined = append(append(joined, '\n'), content...)
	}
	// Browsers hash a script with its line ends normalised, whatever git made of them.
	return strings.ReplaceAll(string(joined), "\r\n", "\n")
}
