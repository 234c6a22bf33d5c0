package extract_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/extract/internal/extracttest"
)

const oneLink = "https://a.org/x\n"

func TestOrderHoldsAcrossManyFiles(t *testing.T) {
	files := map[string]string{}
	for i := range 60 {
		files[fmt.Sprintf("%02d.txt", i)] = strings.Repeat(oneLink, 1+i%3*600)
	}
	extracttest.InTree(t, files)
	names := extracttest.FilesWithLinks(t, extract.Options{}, ".")
	if !slices.IsSorted(names) || len(names) != 60+20*600+20*1200 {
		t.Errorf("%d links, sorted: %t", len(names), slices.IsSorted(names))
	}
}

func TestOneBadInputSparesTheRest(t *testing.T) {
	extracttest.InTree(t, map[string]string{"a.json": "{", "b.md": oneLink})
	links, errs := extracttest.Collect(extract.Files(t.Context(),
		[]string{"a.json", "gone.md", "*.rst", "b.md"}, extract.Options{}))
	extracttest.Equal(t, len(links), 1)
	for _, name := range []string{"a.json: malformed", "gone.md: ", "*.rst: no file matches"} {
		if !strings.Contains(errors.Join(errs...).Error(), name) {
			t.Errorf("%v lacks %q", errs, name)
		}
	}
}

func TestPageInput(t *testing.T) {
	opts := extract.Options{OpenPage: func(context.Context, string) (extract.Page, error) {
		return extract.Page{
			URL: "https://a.org/new/", Format: extract.FormatHTML,
			Body: []byte(`<a href="x"></a><a href="{{ y }}"></a><a href="/<z>">`),
		}, nil
	}}
	links, _ := extracttest.Collect(extract.Files(t.Context(), []string{"https://a.org/old"}, opts))
	extracttest.Equal(t, extracttest.Describe(links), []string{
		"x -> https://a.org/new/x", "{{ y }} -> https://a.org/new/{{ y }}", "/<z> -> https://a.org/<z>",
	})
	extracttest.Equal(t, links[0].Kind, extract.KindWeb)
}

func TestCancellationDoesNotWaitForAStuckReader(t *testing.T) {
	stuck, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	ctx, cancel := context.WithCancel(t.Context())
	_, errs := extracttest.Collect(extract.Files(ctx, []string{"-"},
		extract.Options{Stdin: stuck, OnFile: func(string) { cancel() }}))
	if len(errs) != 1 || !errors.Is(errs[0], context.Canceled) {
		t.Errorf("errors are %v", errs)
	}
}
