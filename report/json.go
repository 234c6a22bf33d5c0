package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
)

var reportHeader = header{"linkvet-report", reportVersion}

type jsonHead struct {
	header
	Shard       check.Shard            `json:"shard,omitzero"`
	Fingerprint string                 `json:"fingerprint,omitempty"`
	Dir         string                 `json:"dir,omitempty"`
	Files       int                    `json:"files"`
	PassedOver  int                    `json:"passed_over,omitempty"`
	FailOn      []verdict.Status       `json:"fail_on,omitempty"`
	FailOnDrift []verdict.Drift        `json:"fail_on_drift,omitempty"`
	Columns     []Column               `json:"columns,omitempty"`
	Problems    []string               `json:"problems,omitempty"`
	Counts      map[verdict.Status]int `json:"counts"`
}

func writeJSON(out *bufio.Writer, r *Report) error {
	head := jsonHead{
		header: reportHeader, Shard: r.Shard, Fingerprint: r.Fingerprint, Dir: r.Dir, Files: r.Files, PassedOver: r.PassedOver,
		FailOn: r.FailOn, FailOnDrift: r.FailOnDrift, Problems: r.problems(), Counts: r.counts(),
	}
	if !slices.Equal(r.Columns, DefaultColumns()) {
		head.Columns = r.Columns
	}
	findings, err := openList[row](out, head, "findings")
	for i := 0; i < len(r.Findings) && err == nil; i++ {
		err = findings.add(rowOf(&r.Findings[i]))
	}
	findings.close()
	return err
}

func (r *Report) problems() []string {
	var lines []string
	for _, problem := range r.Problems {
		lines = append(lines, Printable(problem))
	}
	return lines
}

// Read reads a report that was written as [JSON]. Its links have no byte ranges.
func Read(r io.Reader) (Report, error) {
	stored, err := readStored[struct {
		jsonHead
		Findings []row `json:"findings"`
	}](r, reportHeader)
	if err != nil {
		return Report{}, err
	}
	report := Report{
		Shard: stored.Shard, Fingerprint: stored.Fingerprint, Columns: stored.Columns, Dir: stored.Dir, Files: stored.Files, PassedOver: stored.PassedOver,
		FailOn: stored.FailOn, FailOnDrift: stored.FailOnDrift, Problems: stored.Problems,
	}
	for i := range stored.Findings {
		if stored.Findings[i].Status == "" {
			return Report{}, fmt.Errorf("a damaged report: finding %d has no status", i+1)
		}
		report.Findings = append(report.Findings, stored.Findings[i].finding())
	}
	return report, nil
}
