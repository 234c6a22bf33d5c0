package report

import (
	"bufio"
	"slices"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/sanitize"
	"github.com/linkvet/linkvet/internal/stored"
)

// jsonHead is what a JSON report has before its findings.
type jsonHead struct {
	stored.Header
	Shard       check.Shard `json:"shard,omitzero"`
	Dir         string      `json:"dir,omitempty"`
	FailOn      []Failure   `json:"fail_on,omitempty"`
	FailOnDrift []Failure   `json:"fail_on_drift,omitempty"`
	Columns     []Column    `json:"columns,omitempty"`
}

// jsonTail is what is known only after them.
type jsonTail struct {
	Fingerprint      string                 `json:"fingerprint,omitempty"`
	Files            int                    `json:"files"`
	PassedOver       int                    `json:"passed_over,omitempty"`
	PassedOverCauses string                 `json:"passed_over_causes,omitempty"`
	Problems         []string               `json:"problems,omitempty"`
	Notes            []string               `json:"notes,omitempty"`
	Counts           map[verdict.Status]int `json:"counts"`
}

const findingsMember = "findings"

type jsonEncoder struct {
	report   *Report
	findings *stored.List[row]
	counts   map[verdict.Status]int
}

func newJSONEncoder(out *bufio.Writer, r *Report) (encoder, error) {
	head := jsonHead{Header: stored.Report, Shard: r.Shard, Dir: r.Dir}
	for _, failure := range r.FailOn {
		if failure.IsDrift() {
			head.FailOnDrift = append(head.FailOnDrift, failure)
		} else {
			head.FailOn = append(head.FailOn, failure)
		}
	}
	if !slices.Equal(r.Columns, DefaultColumns()) {
		head.Columns = r.Columns
	}
	counts := map[verdict.Status]int{}
	for _, status := range byUrgency {
		counts[status] = 0
	}
	findings, err := stored.OpenList[row](out, head, findingsMember)
	return &jsonEncoder{r, findings, counts}, err
}

func (e *jsonEncoder) add(f *check.Finding) error {
	e.counts[byUrgency[urgency(f.Status)]]++
	r := e.report.rowOf(f)
	if e.report.Shard.Count > 1 {
		r.CrawlOrder = f.CrawlOrder
	}
	return e.findings.Add(r)
}

func (e *jsonEncoder) finish(notes []string) error {
	r := e.report
	return stored.CloseWith(e.findings, jsonTail{
		Fingerprint: r.Fingerprint, Files: r.Files, Problems: r.problems(), Notes: notes, Counts: e.counts,
		PassedOver: r.PassedOver.Files, PassedOverCauses: sanitize.Line(r.PassedOver.Causes),
	})
}

func (r *Report) problems() []string {
	var lines []string
	for _, problem := range r.Problems {
		lines = append(lines, sanitize.Line(problem))
	}
	return lines
}
