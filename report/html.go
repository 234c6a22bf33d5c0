package report

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"
)

var (
	//go:embed html/report.tmpl
	htmlTemplate string
	//go:embed html/report.css
	htmlStyle string
	//go:embed html/report.js
	htmlScript string
)

// worstShown is how many files and hosts the overview names.
const worstShown = 6

// htmlPage is what the template shows. The table is built in the browser from
// Targets, a screenful at a time, which is what keeps a large report quick.
type htmlPage struct {
	Signature  template.HTML
	Style      template.CSS
	Script     template.JS
	ScriptHash string

	Headline, Scope        string
	Problems               []string
	Statuses               []htmlCount
	WorstFiles, WorstHosts []htmlCount
	Targets                iter.Seq2[int, htmlTarget]
}

type htmlCount struct {
	Name    string
	Count   int
	Percent float64
}

func writeHTML(out *bufio.Writer, r *Report) error {
	tmpl, err := template.New("report").Funcs(template.FuncMap{"grouped": withThousands}).Parse(htmlTemplate)
	if err != nil {
		return err
	}
	// Browsers hash the script with its line ends normalised, whatever git made of them.
	script := strings.ReplaceAll(htmlScript, "\r\n", "\n")
	hash := sha256.Sum256([]byte(script))
	page := htmlPage{
		Signature: signature, Style: template.CSS(htmlStyle), Script: template.JS(script), //nolint:gosec // These are embedded constants.
		ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
		Scope:      r.scope(), Problems: r.problems(), Targets: r.targets(),
	}
	page.summarise(r)
	return tmpl.Execute(out, page)
}

func (p *htmlPage) summarise(r *Report) {
	files, hosts, attention := map[string]int{}, map[string]int{}, 0
	for i := range r.Findings {
		if f := &r.Findings[i]; needsAttention(&f.Verdict) {
			attention++
			files[clean(f.File)]++
			if host := hostOf(clean(f.URL)); host != "" {
				hosts[host]++
			}
		}
	}
	p.WorstFiles, p.WorstHosts = worst(files), worst(hosts)

	switch attention {
	case 0:
		p.Headline = "No link needs attention"
	case 1:
		p.Headline = "1 link needs attention"
	default:
		p.Headline = plural(attention, "link") + " need attention"
	}
	counts := r.counts()
	for _, status := range byUrgency {
		p.Statuses = append(p.Statuses, htmlCount{string(status), counts[status], percent(counts[status], len(r.Findings))})
	}
}

// worst returns the highest counts, each as a share of the first.
func worst(counts map[string]int) []htmlCount {
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	var top []htmlCount
	for _, name := range names[:min(len(names), worstShown)] {
		top = append(top, htmlCount{name, counts[name], percent(counts[name], counts[names[0]])})
	}
	return top
}

var ungrouped = regexp.MustCompile(`(\d)(\d{3})\b`)

// withThousands writes the numbers in text as 50,000.
func withThousands(text string) string {
	for ungrouped.MatchString(text) {
		text = ungrouped.ReplaceAllString(text, "$1,$2")
	}
	return text
}

func percent(part, whole int) float64 { return float64(part*1000/max(whole, 1)) / 10 }
