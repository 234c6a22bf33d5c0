package prose_test

import (
	"testing"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/extract/internal/extracttest"
)

func TestReStructuredText(t *testing.T) {
	extracttest.Run(t, "a.rst", extract.Options{}, extracttest.Cases{
		{"embedded", "`a <https://a.org/x>`_ and `b <b.rst>`__", "https://a.org/x | b.rst"},
		{"target", ".. _a: https://a.org/x", "https://a.org/x"},
		{"wrapped target", ".. _a: https://a.org/\n   long", "https://a.org/\n   long -> https://a.org/long"},
		{"email", "`me <me@a.org>`_\n\n.. _mail: me@a.org\n\n.. image:: a@2x.png", "a@2x.png"},
		{"wrapped image", ".. image:: a/\n   b.png\n   :alt: c", "a/\n   b.png -> a/b.png"},
		{"wrapped in a cell", "| `a <https://a.org/x | 1 |\n| y>`_ | 2 |", "https://a.org/x (truncated)"},
		{"raw HTML", ".. raw:: html\n\n   <a href=\"?a&amp;b\">", "?a&amp;b -> ?a&b"},
		{"indirect target", ".. _a: other_", ""},
		{"image", ".. image:: a.png\n   :target: https://a.org/x", "a.png | https://a.org/x"},
		{
			"literals", "``https://a.org/x``::\n\n   https://a.org/y\n\nhttps://a.org/z",
			"https://a.org/x (code) | https://a.org/y (code) | https://a.org/z",
		},
		{"comment", ".. was https://a.org/x", "https://a.org/x (comment)"},
	})
}
