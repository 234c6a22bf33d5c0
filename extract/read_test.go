package extract_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/extract/internal/extracttest"
)

// samples has a small document in each format, with more than ASCII before a link.
var samples = map[string]string{
	"a.txt":   "é\n```\n#1\n\né https://a.org/x #2\n",
	"a.md":    "---\na: b\n---\n# é\n\n```\nhttps://a.org/c\n```\n\né [a]\n\n[a]: https://a.org/x\n",
	"a.mdx":   "é\n\n{/* https://a.org/c */} [a](b.md)\n",
	"a.html":  "<p>é\n<a href=\"https://a.org/x\">é</a> https://a.org/y\n",
	"a.css":   "/* é */\né { b: url(a.png) }\n",
	"a.rst":   "é::\n\n   https://a.org/c\n\né `a <https://a.org/x>`_\n",
	"a.adoc":  "----\nhttps://a.org/c\n----\né https://a.org/x[a]\n",
	"a.ipynb": "{\"cells\": [\n{\"cell_type\": \"markdown\", \"source\": \"é [a](b.md)\"}]}\n",
	"a.json":  "[\"é\",\n\"é https://a.org/x\"]\n",
	"a.jsonl": "\"é\"\n\"é https://a.org/x\"\n",
	"a.csv":   "a;b\né;https://a.org/a,b\n",
	"a.tsv":   "a\tb\né\thttps://a.org/x\n",
	"a.yaml":  "a: é\né: https://a.org/x\n",
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	asUTF16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
			return encoded
		}
	}
	for variant, save := range map[string]func(string) string{
		"BOM":          func(text string) string { return "\ufeff" + text },
		"UTF-16LE":     asUTF16(unicode.LittleEndian),
		"UTF-16BE":     asUTF16(unicode.BigEndian),
		"CRLF":         strings.NewReplacer("\n", "\r\n").Replace,
		"CR":           strings.NewReplacer("\n", "\r").Replace,
		"Latin-1":      strings.NewReplacer("é", "\xe9").Replace,
		"gzip":         extracttest.Gzip,
		"zstd":         extracttest.Zstd,
		"no last line": func(text string) string { return strings.TrimSuffix(text, "\n") },
	} {
		for name, clean := range samples {
			t.Run(variant+"/"+name, func(t *testing.T) {
				want := extracttest.Positions(extracttest.Read(t, name, clean, extracttest.WithRepo))
				if len(want) == 0 {
					t.Fatal("the sample has no links")
				}
				extracttest.Equal(t,
					extracttest.Positions(extracttest.Read(t, strings.ToUpper(name), save(clean), extracttest.WithRepo)), want)
			})
		}
	}
}

func TestPositionsCountCodePointsAndRangesBytes(t *testing.T) {
	got := extracttest.Read(t, "a.txt", "\ufeffone\r\né😀 https://a.org/x", extract.Options{})
	extracttest.Equal(t, got, []extract.Link{{
		File: "a.txt", Line: 2, Column: 4, Start: 15, End: 30, Text: "https://a.org/x",
		URL: "https://a.org/x", Kind: extract.KindWeb,
	}})
}

func TestBinaryIsAnErrorOnlyIfNamed(t *testing.T) {
	extracttest.InTree(t, map[string]string{
		"a.txt": "\x00\x01\x02\x00\x03 https://a.org/x", "b.txt": "a\x00 https://a.org/x",
	})
	var warnings []string
	opts := extract.Options{Warn: func(message string) { warnings = append(warnings, message) }}
	extracttest.Equal(t, extracttest.FilesWithLinks(t, opts, "."), []string{"b.txt"})
	if len(warnings) != 1 || !strings.HasPrefix(warnings[0], "a.txt was passed over") {
		t.Errorf("warnings are %q", warnings)
	}
	if _, errs := extracttest.Collect(extract.Files(t.Context(), []string{"a.txt"}, opts)); len(errs) != 1 {
		t.Errorf("errors are %v", errs)
	}
}

func TestReadRefusesBinaryInput(t *testing.T) {
	links, errs := extracttest.Collect(extract.Read(strings.NewReader("\x00\x01\x02\x03 https://a.org/x"),
		"a.png", extract.Options{}))
	extracttest.Equal(t, len(links), 0)
	extracttest.Equal(t, fmt.Sprint(errs), "[a.png: cannot be read: it is binary, or UTF-16 without a byte order mark]")
}

// endless never ends a line, or itself.
type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, strings.Repeat("a", len(p))), nil }

func TestOverTheSizeLimit(t *testing.T) {
	for name, want := range map[string]string{
		"a.md": "a.md: this format is parsed whole", "a.txt": "a.txt: line 2 is over the limit of 64 MiB",
	} {
		_, errs := extracttest.Collect(extract.Read(io.MultiReader(strings.NewReader("one\n"), endless{}),
			name, extract.Options{}))
		if len(errs) != 1 || !errors.Is(errs[0], extract.ErrTooLarge) || !strings.HasPrefix(errs[0].Error(), want) {
			t.Errorf("errors are %v, want %q", errs, want)
		}
	}
}

func TestStreamedFormatsYieldBeforeTheEnd(t *testing.T) {
	for _, name := range []string{"a.txt", "a.jsonl", "a.csv"} {
		source := io.MultiReader(strings.NewReader("\"https://a.org/x\"\n"), endless{})
		for link, err := range extract.Read(source, name, extract.Options{}) {
			if err != nil || link.URL != "https://a.org/x" {
				t.Errorf("%s: the first result is %q, %v", name, link.URL, err)
			}
			break
		}
	}
}

func TestLabelThatSpansLines(t *testing.T) {
	links := extracttest.Read(t, "a.txt", "[see #1\nand #2](https://a.org/x)\nsee #3", extract.Options{})
	extracttest.Equal(t, extracttest.Positions(links), []string{"2:9 https://a.org/x", "3:5 #3 -> "})
}

func TestLinksOutliveTheReadBuffer(t *testing.T) {
	first := extracttest.Read(t, "a.md", "[a](first.md) <https://a.org/first>", extract.Options{})
	extracttest.Read(t, "b.md", strings.Repeat("x", 100), extract.Options{})
	extracttest.Equal(t, extracttest.Describe(first), []string{"first.md", "https://a.org/first"})
}

func TestParagraphIsReadWholeWhereverItStands(t *testing.T) {
	const bufferBytes, paragraph = 64 << 10, "\n[not #1\nnor #2](https://a.org/x) or commit\n1234567\n\n"
	for before := bufferBytes - len(paragraph); before <= bufferBytes; before++ {
		source := strings.Repeat("x", before%10) + strings.Repeat("Some text\n", before/10) + paragraph + "The end.\n"
		links := extracttest.Read(t, "a.txt", source, extract.Options{})
		if len(links) != 2 || links[0].Text != "https://a.org/x" || links[1].Text != "1234567" {
			t.Fatalf("after %d bytes: %v", before, extracttest.Describe(links))
		}
	}
}

func TestReadErrorThatComesOnceIsNotLost(t *testing.T) {
	source := iotest.TimeoutReader(strings.NewReader("https://a.org/x\n"))
	links, errs := extracttest.Collect(extract.Read(source, "a.txt", extract.Options{}))
	if len(links) != 1 || len(errs) != 1 || !errors.Is(errs[0], iotest.ErrTimeout) {
		t.Errorf("got %v and %v", extracttest.Describe(links), errs)
	}
}
