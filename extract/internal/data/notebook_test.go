package data_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/extract/internal/data"
	"github.com/linkvet/linkvet/extract/internal/extracttest"
	"github.com/linkvet/linkvet/extract/internal/scan"
)

func codeCell(source string) *scan.Scanner {
	return &scan.Scanner{Text: scan.Text(`{"cells": [{"cell_type": "code", "source": ` + source + `}]}`)}
}

func TestLinksAtTheEdgesOfACellsStrings(t *testing.T) {
	s := codeCell(`["\u00e9\n", "", "https:\/\/a.org/x", " https://a.", "org/\u00e9"]`)
	extracttest.Equal(t, data.ScanNotebook(s), nil)
	var got []string
	for _, hit := range s.Hits {
		got = append(got, string(s.Slice(hit.Span)))
	}
	extracttest.Equal(t, got, []string{`https:\/\/a.org/x`, `https://a.", "org/\u00e9`})
}

func TestANotebooksEscapesTakeLittleMemory(t *testing.T) {
	s := codeCell(`"` + strings.Repeat(`\n`, 1<<19) + `https://a.org/x"`)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	extracttest.Equal(t, data.ScanNotebook(s), nil)
	runtime.ReadMemStats(&after)
	extracttest.Equal(t, len(s.Hits), 1)
	if times := (after.TotalAlloc - before.TotalAlloc) / uint64(len(s.Text)); times > 40 {
		t.Errorf("it allocated %d times the notebook's size", times)
	}
}
