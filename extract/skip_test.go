package extract_test

import (
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/extract/internal/extracttest"
	"github.com/linkvet/linkvet/internal/stored"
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
	extracttest.Equal(t, read, []string{"a.json.gz", "b.txt.zst", "c.json", "lint.txt"})
	extracttest.Equal(t, skipped, map[string]extract.SkipReason{
		"main.go": extract.SkipCode, "d.tar.gz": extract.SkipData,
		"e.txt": extract.SkipBinary, "f.parquet": extract.SkipBinary,
		"links.txt": extract.SkipOwnOutput, "dead.md": extract.SkipSymlink, "up": extract.SkipSymlink,
	})
}

func TestFileWithoutTheNamedFieldIsTold(t *testing.T) {
	extracttest.InTree(t, map[string]string{
		"1.json": `{"body": "https://a.org/x"}`, "2.json": `{"homepage": "https://a.org/y"}`,
	})
	read, skipped := readAndSkipped(t, extract.Options{TextFields: []string{"body"}})
	extracttest.Equal(t, read, []string{"1.json"})
	extracttest.Equal(t, skipped, map[string]extract.SkipReason{"2.json": extract.SkipNoText})
}

func TestSignatureKnowsEveryKind(t *testing.T) {
	for _, kind := range extract.Kinds() {
		extracttest.Equal(t, stored.RoleOf([]byte("a.md:1:1: ["+kind+"] https://a.org/x\n"), extract.ReadTable), stored.ReportRole)
	}
}

func TestDataFileIsToldOnceAndNotIfItIsRead(t *testing.T) {
	extracttest.InTree(t, map[string]string{"d/a.xml": "1", "d/b.xml": "2"})
	var skipped []string
	opts := extract.Options{OnSkip: func(name string, _ extract.SkipReason) { skipped = append(skipped, name) }}
	extracttest.FilesWithLinks(t, opts, ".", "d", "./d/a.xml")
	extracttest.Equal(t, skipped, []string{"d/b.xml"})
}

func TestCompressedCopyIsReadOnlyIfNamed(t *testing.T) {
	extracttest.InTree(t, map[string]string{
		"a.html": oneLink, "a.html.gz": extracttest.Gzip(oneLink), "b.html.gz": extracttest.Gzip(oneLink),
	})
	read, skipped := readAndSkipped(t, extract.Options{})
	extracttest.Equal(t, read, []string{"a.html", "b.html.gz"})
	extracttest.Equal(t, skipped, map[string]extract.SkipReason{"a.html.gz": extract.SkipCopy})
	extracttest.Equal(t, extracttest.FilesWithLinks(t, extract.Options{}, ".", "a.html.gz"),
		[]string{"a.html", "a.html.gz", "b.html.gz"})
}

func TestInstalledPackagesAreReadOnlyIfNamed(t *testing.T) {
	extracttest.InTree(t, map[string]string{
		"node_modules/kiln/a.md": oneLink, "go/vendor/modules.txt": "", "go/vendor/kiln/a.md": oneLink,
		"vendor/prices.md": oneLink,
	})
	read, skipped := readAndSkipped(t, extract.Options{})
	extracttest.Equal(t, read, []string{"vendor/prices.md"})
	extracttest.Equal(t, skipped,
		map[string]extract.SkipReason{"node_modules/": extract.SkipCopy, "go/vendor/": extract.SkipCopy})
	extracttest.Equal(t, extracttest.FilesWithLinks(t, extract.Options{}, "node_modules"), []string{"node_modules/kiln/a.md"})
}

func TestFolderYieldsProseAndRecordsWhateverTheyAreCalled(t *testing.T) {
	const record = `{"post": "See https:\/\/a.org\/x"}` + "\n"
	const thread = "I have tried this on two machines, see https://a.org/x\nf() {\n g();\n h();\n}\n"
	wanted := map[string]string{
		"dump/a.json": record, "dump/items.jl": record, "dump/part-00000": record, "dump/b.jsonl.1": record,
		"dump/1234": thread, "dump/.E2.9C.json": record, "dump/table": "n,url,m\n1,https://a.org/x,2\n",
		"post.mdwn": oneLink, "post.dj": oneLink, "post.org": oneLink, "post.tex": oneLink,
		"post.unheard-of": oneLink, "thread.json": `{"id": 1, "said": "https://a.org/x"}`,
	}
	unwanted := map[string]extract.SkipReason{}
	files := maps.Clone(wanted)
	for name, file := range map[string]struct {
		content string
		reason  extract.SkipReason
	}{
		"main.jl":           {"# https://a.org/x\nf(x) = x\n", extract.SkipCode},
		"run":               {"#!/bin/sh\ncurl https://a.org/x\n", extract.SkipCode},
		"a.newlang":         {"// https://a.org/x\nf() {\n g();\n}\n", extract.SkipCode},
		"main.go":           {oneLink, extract.SkipCode},
		"LICENSE":           {oneLink, extract.SkipSettings},
		"package-lock.json": {record, extract.SkipSettings},
		"tool.json":         {`{"server": "https://a.org/x"}`, extract.SkipSettings},
		"dump/api.json":     {`{"openapi": "3", "url": "https://a.org/x"}`, extract.SkipSettings},
		".editor/a.json":    {record, extract.SkipSettings},
		".gitignore":        {"*.csv\nbuild\n", extract.SkipSettings},
		"blob":              {"\x00\x01\x02\x03", extract.SkipBinary},
		"a.png":             {"", extract.SkipMedia},
		"a.csv":             {oneLink, extract.SkipIgnored},
	} {
		files[name] = file.content
		unwanted[name] = file.reason
	}
	files["build/a.md"] = oneLink
	unwanted["build/"] = extract.SkipIgnored
	extracttest.InTree(t, files)

	read, skipped := readAndSkipped(t, extract.Options{})
	extracttest.Equal(t, read, slices.Sorted(maps.Keys(wanted)))
	extracttest.Equal(t, skipped, unwanted)
}

func TestFolderNameAloneMakesNoFixture(t *testing.T) {
	files := map[string]string{
		".git/HEAD": "", "lib/a.go": "", "lib/a_test.go": "", "site/app.js": "", "data/fetch.py": "",
		"src/test/java/a/T.java": "",
	}
	want := map[string]bool{
		"testdata/a.md": true, "lib/tests/in/a.md": true, "lib/snapshots/a.md": true, "src/test/resources/a.md": true,
		"site/index.html": false, "site/tests/index.html": false, "site/test-drive/a.html": false,
		"docs/test-cases/a.md": false, "packages/test-utils/docs/a.md": false, "data/snapshots/a.jsonl": false,
		"notes/tests/week-1/a.md": false,
	}
	for name := range want {
		files[name] = `"https://a.org/x"`
	}
	extracttest.InTree(t, files)
	links, _ := extracttest.Collect(extract.Files(t.Context(), []string{"."}, extract.Options{}))
	got := map[string]bool{}
	for _, link := range links {
		got[link.File] = link.InFixture
	}
	extracttest.Equal(t, got, want)
}

func messagesAbout(t *testing.T, document string) (links []extract.Link, messages []string) {
	t.Helper()
	extracttest.InTree(t, map[string]string{"a.md": document})
	say := func(message string) { messages = append(messages, message) }
	links, _ = extracttest.Collect(extract.Files(t.Context(), []string{"a.md"}, extract.Options{Note: say, Warn: say}))
	return links, messages
}

func TestWarningsFollowTheOrderOfTheFiles(t *testing.T) {
	const openFence = "```\n[a](a.md)\n"
	extracttest.InTree(t, map[string]string{"a.md": strings.Repeat("[a](a.md)\n\n", 2000) + openFence, "b.md": openFence})
	var files []string
	warn := func(message string) { files = append(files, message[:len("a.md")]) }
	_, _ = extracttest.Collect(extract.Files(t.Context(), []string{"."}, extract.Options{Warn: warn}))
	extracttest.Equal(t, files, []string{"a.md", "b.md"})
}

func TestDocumentsReferencesHaveRowsOrAreCounted(t *testing.T) {
	const thread = "\n\nFixed by #3 in commit 1a2b3c4.\n"
	links, messages := messagesAbout(t, "# [Issue 12](https://github.com/a/b/issues/12): A crash"+thread)
	extracttest.Equal(t, len(messages), 0)
	extracttest.Equal(t, links[2].URL, "https://github.com/a/b/commit/1a2b3c4")

	links, messages = messagesAbout(t, "# [A crash](https://github.com/a/b/issues/12)"+thread)
	extracttest.Equal(t, len(links), 1)
	extracttest.Equal(t, messages, []string{
		"2 references such as #12 in documents have no rows, as their repository is unknown: name that with --repo",
	})
}

func TestOpenFenceThatHidesALinkIsNamed(t *testing.T) {
	for document, isOpen := range map[string]bool{
		"# A\n```sh\nmake\n\n[a](b.md)\n":                    true,
		"# A\n```sh\nmake\n\n[a](b.md)\n\n```go\nf()\n```\n": true,
		"# A\n```md\n[a](b.md)\n```\n```\nmake\n":            false,
		"# A\n````md\n[a](b.md)\n```go\nf()\n```\n````\n":    false,
	} {
		_, messages := messagesAbout(t, document)
		extracttest.Equal(t, len(messages) == 1 && strings.HasPrefix(messages[0], "a.md:2: this code fence"), isOpen)
	}
}
