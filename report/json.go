package report

import (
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

func newJSONEncoder(w *Writer) encoder {
	findings := stored.OpenList(w.out, w.report.jsonHead(), findingsMember)
	add := func(f *check.Finding) {
		r := w.rowOf(f)
		if w.report.Shard.Count > 1 {
			r.CrawlOrder = f.CrawlOrder
		}
		findings.Add(r)
	}
	return encoder{add, func() error { return findings.CloseWith(w.jsonTail()) }}
}

func (r *Report) jsonHead() jsonHead {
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
	return head
}

func (w *Writer) jsonTail() jsonTail {
	r := w.report
	counts := map[verdict.Status]int{}
	for _, status := range byUrgency {
		counts[status] = w.counts.statuses.of(status)
	}
	return jsonTail{
		Fingerprint: r.Fingerprint, Files: r.Files, Problems: r.problems(), Notes: w.citations.Notes(), Counts: counts,
		PassedOver: r.PassedOver.Files, PassedOverCauses: sanitize.Line(r.PassedOver.Causes),
	}
}
