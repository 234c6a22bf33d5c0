package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/printable"
	"github.com/linkvet/linkvet/internal/stored"
)

type jsonHead struct {
	stored.Header
	Shard       check.Shard            `json:"shard,omitzero"`
	Fingerprint string                 `json:"fingerprint,omitempty"`
	Dir         string                 `json:"dir,omitempty"`
	Files       int                    `json:"files"`
	PassedOver  int                    `json:"passed_over,omitempty"`
	FailOn      []Failure              `json:"fail_on,omitempty"`
	FailOnDrift []Failure              `json:"fail_on_drift,omitempty"`
	Columns     []Column               `json:"columns,omitempty"`
	Problems    []string               `json:"problems,omitempty"`
	Counts      map[verdict.Status]int `json:"counts"`
}

func writeJSON(out *bufio.Writer, r *Report) error {
	head := jsonHead{
		Header: stored.Report, Shard: r.Shard, Fingerprint: r.Fingerprint,
		Dir: r.Dir, Files: r.Files, PassedOver: r.PassedOver,
		Problems: r.problems(), Counts: r.counts(),
	}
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
	findings, err := stored.OpenList[row](out, head, "findings")
	for i := 0; i < len(r.Findings) && err == nil; i++ {
		err = findings.Add(rowOf(&r.Findings[i]))
	}
	findings.Close()
	return err
}

func (r *Report) problems() []string {
	var lines []string
	for _, problem := range r.Problems {
		lines = append(lines, printable.Line(problem))
	}
	return lines
}

// Read reads a report that was written as [JSON]. Its links have no byte ranges.
func Read(r io.Reader) (Report, error) {
	saved, err := stored.Read[struct {
		jsonHead
		Findings []row `json:"findings"`
	}](r, stored.Report)
	if err != nil {
		return Report{}, err
	}
	report := Report{
		Shard: saved.Shard, Fingerprint: saved.Fingerprint, Columns: saved.Columns,
		Dir: saved.Dir, Files: saved.Files, PassedOver: saved.PassedOver,
		FailOn: slices.Concat(saved.FailOn, saved.FailOnDrift), Problems: saved.Problems,
	}
	for i := range saved.Findings {
		if saved.Findings[i].Status == "" {
			return Report{}, fmt.Errorf("a damaged report: finding %d has no status", i+1)
		}
		report.Findings = append(report.Findings, saved.Findings[i].finding())
	}
	return report, nil
}
