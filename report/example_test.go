package report_test

import (
	"context"
	"log"
	"os"
	"strings"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/report"
)

func Example() {
	links := extract.Read(strings.NewReader("See [the plan](plan.md)."), "post.md", extract.Options{})
	findings, err := check.Links(context.Background(), links, check.Options{Offline: true})
	if err != nil {
		log.Fatal(err)
	}
	r := report.Report{Findings: findings, Columns: []report.Column{"file", "line", "text", "status", "reason"}}
	if err := report.Write(os.Stdout, report.CSV, r); err != nil {
		log.Fatal(err)
	}
	// Output:
	// file,line,text,status,reason
	// post.md,1,plan.md,broken,missing-path
}
