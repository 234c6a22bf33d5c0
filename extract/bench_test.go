package extract_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/extract/internal/extracttest"
)

func benchmarkRead(b *testing.B, name, source string) {
	b.Helper()
	b.SetBytes(int64(len(source)))
	b.ReportAllocs()
	for b.Loop() {
		for _, err := range extract.Read(strings.NewReader(source), name, extracttest.WithRepo) {
			if err != nil {
				b.Fatal(err)
			}
		}
	}
}

// BenchmarkFormats reads a megabyte with two links in each kilobyte.
func BenchmarkFormats(b *testing.B) {
	sentences := strings.Repeat("The parser keeps 2 buffers, and reuses them. ", 5)
	paragraphs := strings.Repeat(sentences+"\n\n", 4)
	for _, c := range []struct{ name, unit string }{
		{"a.md", paragraphs + "See [the notes](https://github.com/o/r/blob/main/a.md#b) and #1234.\n\n"},
		{"a.txt", paragraphs + "See https://github.com/o/r/blob/main/a.md#b and #1234.\n\n"},
		{
			"a.html", strings.Repeat("<p>"+sentences+"</p>\n", 4) + `<p><a href="https://a.org/x">See</a> <img src="a.png"></p>`,
		},
		{"a.jsonl", fmt.Sprintf("{\"body\": %q}\n", paragraphs+"See https://a.org/x and #1234.")},
		{"a.csv", `1,"` + paragraphs + "See https://a.org/x and #1234.\"\n"},
	} {
		b.Run(c.name, func(b *testing.B) { benchmarkRead(b, c.name, strings.Repeat(c.unit, 1<<20/len(c.unit))) })
	}
}

// BenchmarkScaling shows linear time: each shape has about the same MB/s at both sizes.
func BenchmarkScaling(b *testing.B) {
	for _, c := range []struct{ name, unit string }{
		{"long-line.txt", "https://a.org/x "},
		{"long-line.md", "[a](https://a.org/x) "},
		{"long-line.adoc", "link:++a[x] "},
		{"quotes.md", "> "},
		{"lists.md", "- "},
		{"brackets.md", "[[a](b)"},
		{"definitions.md", "[a]: b\n"},
		{"elements.html", "<div>"},
	} {
		for _, size := range []int{100 << 10, 1000 << 10} {
			b.Run(fmt.Sprintf("%s/%dKiB", c.name, size>>10), func(b *testing.B) {
				benchmarkRead(b, c.name, strings.Repeat(c.unit, size/len(c.unit))+"https://a.org/x")
			})
		}
	}
}

// BenchmarkSmallFiles reads a folder such as a scraped corpus, where the cost of each file counts most.
func BenchmarkSmallFiles(b *testing.B) {
	const files = 1000
	thread := "A crash · Issue #12 · o/r\n\n" + strings.Repeat("It fails in 1.2.3, at src/main.rs:10.\n", 20) +
		"```\n" + strings.Repeat("  3: 0x7f1a2b3c - std::rt::begin_unwind\n", 20) + "```\n\nSee #34 and https://a.org/x.\n"
	folder := b.TempDir()
	for i := range files {
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprint(i, ".txt")), []byte(thread), 0o600); err != nil {
			b.Fatal(err)
		}
	}
	b.SetBytes(int64(files * len(thread)))
	b.ReportAllocs()
	for b.Loop() {
		for _, err := range extract.Files(b.Context(), []string{folder}, extract.Options{}) {
			if err != nil {
				b.Fatal(err)
			}
		}
	}
}
