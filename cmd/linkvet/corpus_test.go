package main

import (
	"testing"

	"github.com/linkvet/linkvet/cmd/linkvet/internal/clitest"
)

func TestCSVOfRecordsHasTheirIDsAndKeptFields(t *testing.T) {
	clitest.InProject(t, clitest.Files{
		"a.jsonl": `{"id": 7, "url": "https://github.com/o/r/issues/1", "title": ` +
			`"=A", "by": "someone", "body": "https://a.org/x"}`,
	})
	r := linkvet(t, exitClean, "--keep-field by --keep-field title --format csv --output r.json --output r.csv")
	clitest.Equal(t, r.columns(t, "url", "record", "by", "record.title"), []string{"https://a.org/x 7 someone '=A"})
	clitest.Contains(t, r.stderr, "exporter made: 1 (in url)")
	clitest.Equal(t, linkvet(t, exitClean, "merge --format csv r.json").stdout, r.stdout)
	clitest.Equal(t, linkvet(t, exitClean, "extract --format csv").columns(t, "field"), []string{"body"})
}

func TestRemedyForReferencesFitsTheInput(t *testing.T) {
	clitest.InProject(t, clitest.Files{"a.txt": "See #1", "a.csv": "text\nSee #1", "linkvet.toml": ""})
	clitest.Contains(t, linkvet(t, exitClean, "a.txt").stderr, "--repo-map, or have GitHub find it with --search")
	clitest.Contains(t, linkvet(t, exitClean, "a.csv").stderr, "--repo-field")
	clitest.Files{"linkvet.toml": "search = true"}.Write(t)
	clitest.Contains(t, linkvet(t, exitUntrusted, "a.txt").stderr, "cannot set search")
}
