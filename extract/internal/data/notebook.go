package data

import (
	"errors"

	"github.com/linkvet/linkvet/extract/internal/markdown"
	"github.com/linkvet/linkvet/extract/internal/prose"
	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/textio"
)

// A notebookCell has the content of each string in its source, which is one string or a list of them.
type notebookCell struct {
	source     []scan.Span
	isMarkdown bool
}

// ScanNotebook reads the cells of a Jupyter notebook. Their outputs and the metadata are written by
// programs, and are left out. In anything but a notebook, it still finds the full URLs.
func ScanNotebook(s *scan.Scanner) error {
	cells, err := cellsOf(s.Text)
	if err != nil {
		s.ScanDecoded([]scan.Span{s.All()}, jsonEscapes, prose.ScanSource)
		return err
	}
	for _, cell := range cells {
		s.ScanDecoded(cell.source, jsonEscapes, func(sub *scan.Scanner) {
			if cell.isMarkdown {
				_ = markdown.Scan(sub) // Any text is Markdown.
			} else if len(sub.Text) > 0 {
				sub.ScanCode(sub.All())
			}
		})
	}
	return nil
}

func cellsOf(notebook []byte) (cells []notebookCell, err error) {
	var cell notebookCell
	hasCells := false
	p := jsonParser{in: new(textio.ReaderOf(notebook, textio.Position{Line: 1}))}
	p.handle = func(token jsonToken, text []byte) error {
		isCells := string(p.path) == "cells"
		hasCells = hasCells || isCells
		switch {
		case token == jsonString && string(p.path) == "cells.source":
			start := len(notebook) - len(p.in.Rest()) + len(`"`)
			cell.source = append(cell.source, scan.Between(start, start+len(text)))
		case token == jsonString && string(p.path) == "cells.cell_type":
			cell.isMarkdown = string(text) == "markdown"
		case token == objectEnd && isCells:
			cells = append(cells, cell)
			cell = notebookCell{}
		}
		return nil
	}
	if err := p.lastValue("file"); err != nil {
		return nil, p.malformed(err)
	}
	if !hasCells {
		return nil, errors.New(`not a notebook of format 4: it has no "cells"`)
	}
	return cells, nil
}
