package document

import (
	"encoding/json"
	"fmt"
	"strings"
)

// NotebookText returns the Markdown cells of a Jupyter notebook as one document.
func NotebookText(notebook []byte) ([]byte, error) {
	var parsed struct {
		Cells []struct {
			Type   string     `json:"cell_type"`
			Source cellSource `json:"source"`
		} `json:"cells"`
	}
	if err := json.Unmarshal(notebook, &parsed); err != nil {
		return nil, fmt.Errorf("not a notebook: %w", err)
	}
	var text []byte
	for _, cell := range parsed.Cells {
		if cell.Type == "markdown" {
			text = append(text, strings.Join(cell.Source, "")+"\n\n"...)
		}
	}
	return text, nil
}

// A cellSource is stored as a list of lines, or as one string.
type cellSource []string

func (c *cellSource) UnmarshalJSON(value []byte) error {
	if value[0] == '"' {
		*c = make(cellSource, 1)
		return json.Unmarshal(value, &(*c)[0])
	}
	return json.Unmarshal(value, (*[]string)(c))
}
