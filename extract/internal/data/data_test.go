package data_test

import (
	"strings"
	"testing"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/extract/internal/extracttest"
)

func TestNotebook(t *testing.T) {
	extracttest.Run(t, "a.ipynb", extract.Options{}, extracttest.Cases{{
		"cells",
		`{"cells": [{"source": ["[a]\n", "\n", "[a]: b\u00e9.md"], "cell_type": "markdown"},
		{"cell_type": "code", "source": "get('https://a.org/x')", "outputs": ["https://a.org/out", NaN]}]}`,
		`b\u00e9.md -> bé.md | https://a.org/x (code)`,
	}})
}

func TestJSONLines(t *testing.T) {
	extracttest.Run(t, "a.jsonl", extracttest.WithRepo, extracttest.Cases{
		{"escapes", `{"a": "x\nhttps:\/\/a.org\/\ud83d\ude00\nnext"}`, `https:\/\/a.org\/\ud83d\ude00 -> https://a.org/😀`},
		{"prose", `{"body": "Fixes #12\n[a](a.md)"}`, "#12 -> https://github.com/o/r/issues/12"},
		{
			"whole value", `["https://a.org/Inc.", "https://a.org/x...", "https://a.org/y.\nz"]`,
			"https://a.org/Inc. | https://a.org/x (truncated) | https://a.org/y",
		},
		{"an id is no commit", `{"id": "1a2b3c4d"}`, ""},
		{"malformed record", "{\"a\": \"https://a.org/x\n{\"b\": \"https://a.org/y\"}", "https://a.org/x | https://a.org/y"},
		{
			"malformed, with escapes", `{"a": "https:\/\/a.org\/x\nsee #1",}`,
			`https:\/\/a.org\/x -> https://a.org/x | #1 -> https://github.com/o/r/issues/1`,
		},
		{"cut off", `{"a": "https://a.org/x https://a.org/lon`, "https://a.org/x | https://a.org/lon (truncated)"},
		{"address as a key", `{"https://a.org/x": NaN}`, "https://a.org/x"},
		{"ignore comments are content", `{"a": "https://a.org/x <!-- linkvet-ignore -->"}`, "https://a.org/x"},
	})
}

func TestTables(t *testing.T) {
	extracttest.Run(t, "a.csv", extract.Options{}, extracttest.Cases{
		{"cells", "1,https://a.org/x,2", "https://a.org/x"},
		{
			"whole cell", `https://a.org/Inc.,"https://a.org/Wham!",https://a.org/?f=A|B`,
			"https://a.org/Inc. | https://a.org/Wham! | https://a.org/?f=A|B",
		},
		{"comma in quotes", `1,"https://a.org/a,b",2`, "https://a.org/a,b"},
		{
			"doubled quotes and lines", "1,\"say \"\"https://a.org/x\"\"\nhttps://a.org/y\",z",
			"https://a.org/x | https://a.org/y",
		},
		{"semicolons", "a;b\nhttps://a.org/a,b;2", "https://a.org/a,b"},
	})
	extracttest.Run(t, "a.tsv", extract.Options{}, extracttest.Cases{
		{"unpaired quote", "\"1\thttps://a.org/a,b\t2", "https://a.org/a,b"},
		{"escapes", `https://a.org/x\no/r#1`, "https://a.org/x | o/r#1 -> https://github.com/o/r/issues/1"},
	})
}

func TestMalformedFileKeepsItsLinks(t *testing.T) {
	for name, c := range map[string]struct{ source, message string }{
		"a.json":  {"{\n\"a\": \"https://a.org/x\",}", "a.json: malformed JSON on line 2"},
		"a.ipynb": {`{"a": "https://a.org/x"}`, `has no "cells"`},
		"b.json":  {"[{\"a\": 1,,\n\"b\": \"https://a.org/x\"}]", `line 1: unexpected ",", expected a key`},
		"c.json":  {strings.Repeat("[", 20_000) + `"https://a.org/x"`, "nests deeper"},
		"a.csv":   {"a\n\"https://a.org/x", "the quote opened on line 2 is never closed"},
	} {
		links, errs := extracttest.Collect(extract.Read(strings.NewReader(c.source), name, extract.Options{}))
		extracttest.Equal(t, extracttest.Describe(links), []string{"https://a.org/x"})
		if len(errs) != 1 || !strings.Contains(errs[0].Error(), c.message) {
			t.Errorf("%s: errors are %v, want one with %q", name, errs, c.message)
		}
	}
}
