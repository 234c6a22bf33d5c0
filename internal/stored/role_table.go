package stored

import (
	"bytes"
	"encoding/csv"
	"slices"
	"strings"
)

var (
	linkColumns    = strings.Fields("file line column text kind url record field host label context")
	verdictColumns = strings.Fields(
		"status reason http_status resolved_url repo archived_at title state drift suggestion known detail")
	groupColumns = strings.Fields("links change old_status " + strings.ReplaceAll(statuses, "|", " "))

	// tellingColumns are names that other tables seldom have. A user's list of
	// "url,title" or "url,status" must still be read, so it takes two of them.
	tellingColumns = strings.Fields(
		"status kind column reason resolved_url archived_at drift suspect unverified old_status")
	// vocabularies are all that a column can hold.
	vocabularies = map[string][]string{"status": strings.Split(statuses+"|", "|"), "kind": strings.Split(kinds, "|")}
)

// ofTable knows a CSV with any choice of columns, also after a spreadsheet has saved it again.
func ofTable(head []byte) Role {
	end := bytes.IndexAny(head, ",;\t\n")
	if end < 0 || head[end] == '\n' || !isColumn(string(bytes.Trim(head[:end], `"`))) {
		return NoRole
	}
	table := csv.NewReader(bytes.NewReader(head))
	table.Comma = rune(head[end])
	header, err := table.Read()
	// The fields that were kept come after these.
	if kept := slices.Index(header, "field") + 1; kept > 0 && slices.Equal(header[:min(len(header), 2)], linkColumns[:2]) {
		header = header[:kept]
	}
	if err != nil || !isHeader(header) {
		return NoRole
	}
	// An error ends the rows, as the head may end within one.
	for row, err := table.Read(); err == nil; row, err = table.Read() {
		for i, cell := range row[:len(header)] {
			if words, ok := vocabularies[header[i]]; ok && !slices.Contains(words, cell) {
				return NoRole
			}
		}
	}
	if slices.ContainsFunc(header, func(name string) bool { return !slices.Contains(linkColumns, name) }) {
		return ReportRole
	}
	return LinksRole
}

func isColumn(name string) bool {
	return slices.Contains(linkColumns, name) || slices.Contains(verdictColumns, name) ||
		slices.Contains(groupColumns, name)
}

func isHeader(names []string) bool {
	telling := 0
	for _, name := range names {
		if !isColumn(name) {
			return false
		}
		if slices.Contains(tellingColumns, name) {
			telling++
		}
	}
	return telling >= 2
}
