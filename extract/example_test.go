package extract_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/linkvet/linkvet/extract"
)

func Example() {
	post := strings.NewReader("Fixed in golang/go#123, see [the guide](docs/guide.md).")
	for link, err := range extract.Read(post, "post.md", extract.Options{}) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%d:%d %s %s\n", link.Line, link.Column, link.Kind, link.URL)
	}
	// Output:
	// 1:10 issue-ref https://github.com/golang/go/issues/123
	// 1:41 local docs/guide.md
}
