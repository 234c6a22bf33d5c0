package extract_test

import (
	"os"
	"sync"
	"testing"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/extract/internal/extracttest"
	"github.com/linkvet/linkvet/internal/signature"
)

func readAndSkipped(t *testing.T, opts extract.Options) (read []string, skipped map[string]extract.SkipReason) {
	t.Helper()
	var mu sync.Mutex
	skipped = map[string]extract.SkipReason{}
	opts.OnSkip = func(name string, reason extract.SkipReason) {
		mu.Lock()
		defer mu.Unlock()
		skipped[name] = reason
	}
	return extracttest.FilesWithLinks(t, opts, "."), skipped
}

func TestEveryFileNotReadIsTold(t *testing.T) {
	extracttest.InTree(t, map[string]string{
		"a.json.gz": extracttest.Gzip(`"https://a.org/x"`), "b.txt.zst": extracttest.Zstd(oneLink),
		"lint.txt": "a.yml:3:1: [warning] see https://a.org/x\n", "main.go": oneLink,
		"c.json": `"https://a.org/x"`, "d.tar.gz": "", "e.txt": "\x00\x01\x02\x03",
		"f.parquet": "version https://git-lfs.github.com/spec/v1",
		"links.txt": "a.md:3:1: [web] https://a.org/x\n",
	})
	for link, target := range map[string]string{"dead.md": "none", "up": ".."} {
		if err := os.Symlink(target, link); err != nil {
			t.Skip(err)
		}
	}
	read, skipped := readAndSkipped(t, extract.Options{})
	extracttest.Equal(t, read, []string{"a.json.gz", "b.txt.zst", "lint.txt"})
	extracttest.Equal(t, skipped, map[string]extract.SkipReason{
		"c.json": extract.SkipData, "d.tar.gz": extract.SkipData,
		"e.txt": extract.SkipBinary, "f.parquet": extract.SkipBinary,
		"links.txt": extract.SkipOwnOutput, "dead.md": extract.SkipSymlink, "up": extract.SkipSymlink,
	})
}

func TestNamingAFieldReadsAFoldersJSON(t *testing.T) {
	extracttest.InTree(t, map[string]string{
		"1.json": `{"body": "https://a.org/x"}`, "package.json": `{"homepage": "https://a.org/y"}`,
	})
	read, skipped := readAndSkipped(t, extract.Options{TextFields: []string{"body"}})
	extracttest.Equal(t, read, []string{"1.json"})
	extracttest.Equal(t, skipped, map[string]extract.SkipReason{"package.json": extract.SkipNoText})
}

func TestSignatureKnowsEveryKind(t *testing.T) {
	for _, kind := range extract.Kinds() {
		extracttest.Equal(t, signature.Of([]byte("a.md:1:1: ["+kind+"] https://a.org/x\n")), signature.Links)
	}
}

func TestDataFileIsToldOnceAndNotIfItIsRead(t *testing.T) {
	extracttest.InTree(t, map[string]string{"d/a.json": "1", "d/b.json": "2"})
	var skipped []string
	opts := extract.Options{OnSkip: func(name string, _ extract.SkipReason) { skipped = append(skipped, name) }}
	extracttest.FilesWithLinks(t, opts, ".", "d", "./d/a.json")
	extracttest.Equal(t, skipped, []string{"d/b.json"})
}

func TestCompressedCopyIsReadOnlyIfNamed(t *testing.T) {
	extracttest.InTree(t, map[string]string{
		"a.html": oneLink, "a.html.gz": extracttest.Gzip(oneLink), "b.html.gz": extracttest.Gzip(oneLink),
	})
	read, skipped := readAndSkipped(t, extract.Options{})
	extracttest.Equal(t, read, []string{"a.html", "b.html.gz"})
	extracttest.Equal(t, skipped, map[string]extract.SkipReason{"a.html.gz": extract.SkipData})
	extracttest.Equal(t, extracttest.FilesWithLinks(t, extract.Options{}, ".", "a.html.gz"),
		[]string{"a.html", "a.html.gz", "b.html.gz"})
}
