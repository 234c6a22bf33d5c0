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
	if err := report.Write(os.Stdout, report.Text, report.Report{Findings: findings}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// post.md:1:16: broken plan.md
	//     plan.md does not exist [missing-path]
	//
	// 1 link: 1 broken, 0 suspect, 0 archived, 0 unverified, 0 moved, 0 ok, 0 skipped
}
