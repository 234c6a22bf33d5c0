package stored

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
)

// A TableReader passes the rows of a CSV to use, until that returns an error.
type TableReader func(r io.Reader, use func(line int, cells []string) error) error

var (
	allColumns = strings.Fields(`file line column text kind url record record_repo field host label context
		status reason http_status resolved_url repo archived_at pushed_at title state drift drift_url suggestion known detail
		links change old_status places ` + strings.ReplaceAll(statuses, "|", " "))
	// distinctiveColumns are names that other tables seldom have. A user's list of
	// "url,title" or "url,status" must still be read, so it takes two of them.
	distinctiveColumns = strings.Fields(
		"status kind column reason resolved_url archived_at drift drift_url suspect unverified old_status")
	// allowedValues are all that a column can hold.
	allowedValues = map[string][]string{"status": strings.Split(statuses+"|", "|"), "kind": strings.Split(kinds, "|")}
)

var errForeignTable = errors.New("linkvet did not write this table")

// isOwnTable recognises a CSV with any choice of columns, also after a spreadsheet has saved it again.
func isOwnTable(head []byte, readTable TableReader) bool {
	if !startsWithColumn(head) {
		return false
	}
	var header []string
	err := readTable(bytes.NewReader(head), func(_ int, cells []string) error {
		if header == nil {
			header = ownColumns(cells)
			if !isHeader(header) {
				return errForeignTable
			}
		} else if len(cells) >= len(header) && !isRow(header, cells) { // The head may end within a row.
			return errForeignTable
		}
		return nil
	})
	return header != nil && !errors.Is(err, errForeignTable)
}

// startsWithColumn is a quick test that nearly every other file fails.
func startsWithColumn(head []byte) bool {
	const maxNameBytes = 20
	end := bytes.IndexAny(head[:min(len(head), maxNameBytes)], ",;\t")
	return end > 0 && slices.Contains(allColumns, strings.ToLower(strings.Trim(string(head[:end]), `" `)))
}

// ownColumns returns a header's names in lower case, without the kept fields that follow the default columns.
func ownColumns(cells []string) (names []string) {
	for _, cell := range cells {
		names = append(names, strings.ToLower(strings.TrimSpace(cell)))
	}
	if last := slices.Index(names, "field"); last > 1 && names[0] == "file" && names[1] == "line" {
		return names[:last+1]
	}
	return names
}

func isHeader(names []string) bool {
	distinctive := 0
	for _, name := range names {
		if !slices.Contains(allColumns, name) {
			return false
		}
		if slices.Contains(distinctiveColumns, name) {
			distinctive++
		}
	}
	return distinctive >= 2
}

func isRow(header, cells []string) bool {
	for i, name := range header {
		if allowed, ok := allowedValues[name]; ok && !slices.Contains(allowed, cells[i]) {
			return false
		}
	}
	return true
}
