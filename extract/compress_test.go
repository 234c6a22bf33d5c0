package extract_test

import (
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/extract/internal/extracttest"
)

func TestCutOffArchiveKeepsItsLinks(t *testing.T) {
	var text strings.Builder
	for i := range 8000 {
		fmt.Fprintf(&text, "\"https://a.org/%d/end\"\n", i*i)
	}
	for _, packed := range []string{extracttest.Gzip(text.String()), extracttest.Zstd(text.String())} {
		for _, name := range []string{"a.txt", "a.md", "a.json", "a.jsonl", "a.csv"} {
			links, errs := extracttest.Collect(extract.Read(strings.NewReader(packed[:len(packed)-300]),
				name, extract.Options{}))
			if err := errors.Join(errs...); len(links) < 4000 || err == nil || !strings.Contains(err.Error(), "cut off") {
				t.Fatalf("%s: %d links, and %v", name, len(links), err)
			}
			for _, link := range links {
				if !strings.HasSuffix(link.URL, "/end") && !link.Truncated {
					t.Errorf("%s: %s is taken for a whole address", name, link.URL)
				}
			}
		}
	}
}

func TestShortCutOffArchive(t *testing.T) {
	packed := extracttest.Gzip(oneLink)
	links, errs := extracttest.Collect(extract.Read(strings.NewReader(packed[:len(packed)-2]),
		"a.txt.gz", extract.Options{}))
	extracttest.Equal(t, []int{len(links), len(errs)}, []int{1, 1})
}

func TestLimitsApplyToWhatIsDecompressed(t *testing.T) {
	for name, c := range map[string]struct{ packed, want string }{
		"a.md.zst":  {strings.Repeat(extracttest.Zstd(strings.Repeat("a", 1<<20)), 65), "over the limit of 64 MiB"},
		"a.txt.zst": {"\x28\xb5\x2f\xfd\x00\xa8\x09\x00\x00a", "needs a window over the limit"},
	} {
		_, errs := extracttest.Collect(extract.Read(strings.NewReader(c.packed), name, extract.Options{}))
		if err := errors.Join(errs...); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestBzip2IsReadAndOtherArchivesSayWhatToDo(t *testing.T) {
	// The standard library cannot write bzip2. This is {"body":"https://a.org/x"}.
	packed, _ := base64.StdEncoding.DecodeString(
		"QlpoOTFBWSZTWcManKoAAAzZgAAQEAGAEDTA3GogADFMmJkGRhR6gPUGjaidXRB2XmOuGZVQWEj8XckU4UJDDGpyqA==")
	extracttest.InTree(t, map[string]string{"a.jsonl.bz2": string(packed), "b.jsonl.xz": "\xfd7zXZ\x00\x00\x04\x02\x00"})
	extracttest.Equal(t, extracttest.FilesWithLinks(t, extract.Options{}, "."), []string{"a.jsonl.bz2"})
	_, errs := extracttest.Collect(extract.Files(t.Context(), []string{"b.jsonl.xz"}, extract.Options{}))
	if len(errs) != 1 || !strings.Contains(errs[0].Error(), "unpack it") {
		t.Errorf("errors are %v", errs)
	}
}
