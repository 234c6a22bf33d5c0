package check_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

func Example() {
	post := strings.NewReader("See [the code](check.go), [the plan](plan.md) and https://go.dev/.")
	links := extract.Read(post, "post.md", extract.Options{})
	findings, err := check.Links(context.Background(), links, check.Options{Offline: true})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range findings {
		fmt.Println(f.Text, f.Status)
	}
	// Output:
	// check.go ok
	// plan.md broken
	// https://go.dev/ skipped
}

// A Checker keeps its limits, connections and cache from one stream to the next.
func ExampleChecker_Stream() {
	checker, err := check.New(check.Options{Token: os.Getenv("GITHUB_TOKEN"), CacheFile: "links.cache"})
	if err != nil {
		log.Fatal(err)
	}
	defer checker.Close()

	ctx := context.Background()
	links := extract.Files(ctx, []string{"docs"}, extract.Options{OpenPage: checker.OpenPage})
	for finding, err := range checker.Stream(ctx, links) {
		if err != nil {
			log.Print(err)
		} else if finding.Status.NeedsAttention() {
			fmt.Println(finding.File, finding.Line, finding.URL, finding.Reason)
		}
	}
}

func ExampleChecker_Crawl() {
	checker, err := check.New(check.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer checker.Close()

	start := []string{"https://example.com/docs/"}
	for finding, err := range checker.Crawl(context.Background(), start, check.CrawlOptions{MaxPages: 100}) {
		if err != nil {
			log.Print(err)
		} else if finding.Status == verdict.Broken {
			fmt.Println(finding.File, finding.URL)
		}
	}
}
