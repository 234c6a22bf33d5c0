package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/cmd/linkvet/internal/output"
	"github.com/linkvet/linkvet/internal/testkit"
)

func TestDiffOfTwoRuns(t *testing.T) {
	testkit.InProject(t, testkit.Files{"a.md": "[a](b.md)", "b.md": ""})
	linkvet(t, exitClean, "--offline --output 1.csv")
	testkit.Must(t, os.Remove("b.md"))
	linkvet(t, exitFindings, "--offline --output 2.json")
	// The check's own output must not be replaced by the diff.
	testkit.Files{"linkvet.toml": `output = ["1.csv"]`}.Write(t)
	testkit.Equal(t, linkvet(t, exitFindings, "diff 1.csv 2.json --output changes.txt --output changes.csv").stdout,
		"Targets: 1 died, 0 revived, 0 changed, 0 added, 0 removed\ndied b.md\n"+
			"    was ok, now broken [missing-path]; 1 link\n    at a.md:1\n")
	linkvet(t, exitClean, "diff 2.json 1.csv")
	linkvet(t, exitClean, "diff 1.csv 2.json 2.json")
	testkit.Contains(t, linkvet(t, exitUntrusted, "diff 1.csv").stderr, "at least two reports")
	linkvet(t, exitUntrusted, "diff 1.csv 2.json --output 1.csv")
	testkit.Equal(t, []bool{output.IsOwn("changes.txt"), output.IsOwn("changes.csv")}, []bool{true, true})
}

func TestFixWritesARepairedCopyOfALargeCompressedDump(t *testing.T) {
	dump := strings.Repeat(`{"body": "See https://a.org/old. `+strings.Repeat("More. ", 1000)+`"}`+"\n", 400)
	var compressed bytes.Buffer
	w := gzip.NewWriter(&compressed)
	_, err := io.WriteString(w, dump)
	testkit.Must(t, errors.Join(err, w.Close()))
	testkit.InProject(t, testkit.Files{"data/dump.jsonl.gz": compressed.String(), "notes.txt": "Nothing to repair."})
	for range 2 { // The first copy is no input to the second run.
		testkit.Contains(t, linkvet(t, exitClean, "fix --to out").stderr, "replaced: 400; files copied to out: 2")
	}
	r, err := gzip.NewReader(strings.NewReader(testkit.ReadFile(t, "out/data/dump.jsonl.gz")))
	testkit.Must(t, err)
	repaired, err := io.ReadAll(r)
	testkit.Must(t, err)
	testkit.Equal(t, string(repaired) == strings.ReplaceAll(dump, "/old", "/new"), true)
	testkit.Equal(t, testkit.ReadFile(t, "data/dump.jsonl.gz") == compressed.String(), true)
	testkit.Equal(t, testkit.ReadFile(t, "out/notes.txt"), "Nothing to repair.")
}
