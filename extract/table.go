package extract

import (
	"io"

	"github.com/linkvet/linkvet/extract/internal/data"
	"github.com/linkvet/linkvet/extract/internal/input"
)

// MaxTitleRows is how many rows, such as a title, may stand above the header of a table.
const MaxTitleRows = data.MaxTitleRows

// ReadTable reads a CSV in any form that an input may have: with commas, semicolons or tabs, with any
// line ends, in UTF-8 or UTF-16, and compressed or not. It passes the cells of each row that is not
// blank to use, which must not keep the slice. An error from use ends the reading, and is returned.
func ReadTable(r io.Reader, use func(line int, cells []string) error) error {
	var text input.Reader
	if err := text.Reset(r); err != nil {
		return err
	}
	return data.ReadCells(&text, use)
}
