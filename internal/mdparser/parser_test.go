package mdparser_test

import (
	"strings"
	"testing"

	"github.com/yuin/goldmark/v2/ast"

	"github.com/linkvet/linkvet/internal/mdparser"
)

func count(node ast.Node, kind ast.NodeKind) (total int) {
	if node.Kind() == kind {
		total++
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		total += count(child, kind)
	}
	return total
}

func TestDialectsTellProseFromCode(t *testing.T) {
	for _, test := range []struct {
		name   string
		syntax mdparser.Syntax
		source string
		links  int
	}{
		{"indented code", mdparser.Markdown, "Text\n\n    [a](b)\n", 0},
		{"admonition", mdparser.Markdown, "!!! note \"[a](b)\"\n\n    [a](b)\n", 2},
		{"code in an admonition", mdparser.Markdown, "!!! note\n\n        [a](b)\n", 0},
		{"tab", mdparser.Markdown, "=== \"Linux\"\n\n    [a](b)\n", 1},
		{"directive", mdparser.Markdown, "```{note}\n[a](b)\n```\n\n    [a](b)\n", 1},
		{"language in braces", mdparser.Markdown, "```{r}\n[a](b)\n```\n", 0},
		{"HTML", mdparser.Markdown, "<div>\n[a](b)\n</div>\n", 0},
		{"HTML that holds Markdown", mdparser.Markdown, "<div markdown>\n[a](b)\n</div>\n", 1},
		{"component", mdparser.MDX, "<Tabs>\n\n      [a](b)\n\n</Tabs>\n", 1},
		{"fence in a component", mdparser.MDX, "<Tabs>\n\n    ```\n    [a](b)\n    ```\n\n</Tabs>\n", 0},
	} {
		if got := count(mdparser.New(test.syntax).Parse([]byte(test.source)), ast.KindLink); got != test.links {
			t.Errorf("%s has %d links, want %d", test.name, got, test.links)
		}
	}
}

func TestNestingIsLimited(t *testing.T) {
	document := mdparser.New(mdparser.Markdown).Parse([]byte(strings.Repeat("> ", 1000) + "[a](b)\n"))
	if quotes, links := count(document, ast.KindBlockquote), count(document, ast.KindLink); quotes > 64 || links != 1 {
		t.Errorf("got %d quotes and %d links, want at most 64 and 1", quotes, links)
	}
}
