package convention_test

import (
	"fmt"
	"testing"

	"github.com/linkvet/linkvet/check/internal/convention"
	"github.com/linkvet/linkvet/check/internal/tree"
	"github.com/linkvet/linkvet/check/internal/tree/treetest"
)

// The rules are tested through package check, on the trees in its testdata.
func BenchmarkLearning(b *testing.B) {
	for _, pages := range []int{500, 2000} {
		files := treetest.Files{}
		for i := range pages {
			files[fmt.Sprintf("site/part%d/page%d/index.md", i%20, i)] = fmt.Sprintf("[a](/part%d/page%d/)", i%20, i)
		}
		root := treetest.Write(b, files)
		b.Run(fmt.Sprint(pages, " pages"), func(b *testing.B) {
			for b.Loop() {
				answer := new(convention.Learner).Resolve(tree.New(root), "site/part0/page0/index.md", "/part1/page1/")
				if answer.Outcome != convention.Found {
					b.Fatal(answer)
				}
			}
		})
	}
}
