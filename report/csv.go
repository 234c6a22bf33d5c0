package report

import (
	"bufio"
	"encoding/csv"
	"slices"
	"strconv"
	"strings"
)

var (
	linkColumns    = []string{"file", "line", "column", "text", "kind", "url"}
	verdictColumns = []string{
		"status", "reason", "http_status", "resolved_url", "repo", "archived_at",
		"title", "state", "drift", "suggestion", "known", "detail",
	}
)

func (r *linkRow) cells() []string {
	return []string{r.File, strconv.Itoa(r.Line), strconv.Itoa(r.Column), r.Text, string(r.Kind), r.URL}
}

func (r *row) cells() []string {
	var httpStatus, known string
	if r.HTTPStatus != 0 {
		httpStatus = strconv.Itoa(r.HTTPStatus)
	}
	if r.Known {
		known = "true"
	}
	return append(r.linkRow.cells(),
		string(r.Status), string(r.Reason), httpStatus, r.ResolvedURL, r.Repo, r.ArchivedAt,
		r.Title, string(r.State), string(r.Drift), r.Suggestion, known, r.Detail)
}

func writeCSV(out *bufio.Writer, r *Report) error {
	table := csv.NewWriter(out)
	err := table.Write(slices.Concat(linkColumns, verdictColumns))
	for i := 0; i < len(r.Findings) && err == nil; i++ {
		row := rowOf(&r.Findings[i])
		err = table.Write(withoutFormulas(row.cells()))
	}
	table.Flush()
	return table.Error()
}

// withoutFormulas guards the cells that a spreadsheet would run.
func withoutFormulas(cells []string) []string {
	for i, cell := range cells {
		if cell != "" && strings.IndexByte("=+-@\t\r", cell[0]) >= 0 {
			cells[i] = "'" + cell
		}
	}
	return cells
}
