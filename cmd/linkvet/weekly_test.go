package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/cmd/linkvet/internal/clitest"
	"github.com/linkvet/linkvet/cmd/linkvet/internal/output"
)

func TestDiffOfTwoRuns(t *testing.T) {
	clitest.InProject(t, clitest.Files{"a.md": "[a](b.md)", "b.md": ""})
	linkvet(t, exitClean, "--offline --output 1.csv")
	clitest.Must(t, os.Remove("b.md"))
	linkvet(t, exitFindings, "--offline --output 2.json")
	// The check's own output must not be replaced by the diff.
	clitest.Files{"linkvet.toml": `output = ["1.csv"]`}.Write(t)
	clitest.Equal(t, linkvet(t, exitFindings, "diff 1.csv 2.json --output changes.txt --output changes.csv").stdout,
		"Targets: 1 died, 0 revived, 0 changed, 0 added, 0 removed\ndied b.md\n"+
			"    was ok, now broken [missing-path]; 1 link\n")
	linkvet(t, exitClean, "diff 2.json 1.csv")
	linkvet(t, exitUntrusted, "diff 1.csv 2.json --output 1.csv")
	clitest.Equal(t, []bool{output.IsOwn("changes.txt"), output.IsOwn("changes.csv")}, []bool{true, true})
}

func TestFixWritesARepairedCopyOfALargeCompressedDump(t *testing.T) {
	dump := strings.Repeat(`{"body": "See https://a.org/old. `+strings.Repeat("More. ", 1000)+`"}`+"\n", 400)
	var compressed bytes.Buffer
	w := gzip.NewWriter(&compressed)
	_, err := io.WriteString(w, dump)
	clitest.Must(t, errors.Join(err, w.Close()))
	clitest.InProject(t, clitest.Files{"data/dump.jsonl.gz": compressed.String(), "notes.txt": "Nothing to repair."})
	for range 2 { // The first copy is no input to the second run.
		clitest.Contains(t, linkvet(t, exitClean, "fix --to out").stderr, "replaced: 400; files copied to out: 2")
	}
	r, err := gzip.NewReader(strings.NewReader(clitest.ReadFile(t, "out/data/dump.jsonl.gz")))
	clitest.Must(t, err)
	repaired, err := io.ReadAll(r)
	clitest.Must(t, err)
	clitest.Equal(t, string(repaired) == strings.ReplaceAll(dump, "/old", "/new"), true)
	clitest.Equal(t, clitest.ReadFile(t, "data/dump.jsonl.gz") == compressed.String(), true)
	clitest.Equal(t, clitest.ReadFile(t, "out/notes.txt"), "Nothing to repair.")
}
