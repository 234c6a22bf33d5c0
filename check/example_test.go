package check_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/linkvet/linkvet/check"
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
