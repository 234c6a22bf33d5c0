package scan

import (
	"path"
	"slices"
	"strings"
)

var documentExtensions = strings.Fields(`
	.adoc .asciidoc .csv .htm .html .ipynb .jsonl .markdown .md .mdown .mdx .mkd
	.ndjson .qmd .rmd .rst .text .tsv .txt .xhtml`)

// HasDocumentExtension reports whether a name in a text reads as a document's,
// and so not as a repository's or a variable's.
func HasDocumentExtension(name string) bool {
	return slices.Contains(documentExtensions, strings.ToLower(path.Ext(name)))
}
