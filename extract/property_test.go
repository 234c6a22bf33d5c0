package extract_test

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/extract/internal/extracttest"
)

func TestMain(m *testing.M) { extracttest.Main(m) }

func TestEveryRangeSlicesBackToItsText(t *testing.T) {
	for name := range samples {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			source := extracttest.Scraps.Draw(t, "source")
			if quoted, err := json.Marshal(source); err == nil && name == "a.ipynb" {
				source = `{"cells": [{"cell_type": "markdown", "source": ` + string(quoted) + `}]}`
			} else if err == nil && strings.HasPrefix(name, "a.json") {
				source = string(quoted)
			}
			source = rapid.SampledFrom([]string{"", "\ufeff"}).Draw(t, "BOM") + source
			links, _ := extracttest.Collect(extract.Read(strings.NewReader(source), name, extracttest.WithRepo))
			if problem := extracttest.CheckRanges(source, links); problem != "" {
				t.Fatal(problem)
			}
		}))
	}
}
