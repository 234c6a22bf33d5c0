package prose_test

import (
	"testing"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/extract/internal/extracttest"
)

func TestAsciiDoc(t *testing.T) {
	extracttest.Run(t, "a.adoc", extract.Options{}, extracttest.Cases{
		{
			"macros", "https://a.org/x[label] link:b.html[b] link:++https://a.org/[y]++[c]",
			"https://a.org/x | b.html | https://a.org/[y]",
		},
		{"passthroughs", "link:pass:[https://a.org/x][a] link:$$https://a.org/y$$[b]", "https://a.org/x | https://a.org/y"},
		{"table", "|https://a.org/x|https://a.org/y[b]", "https://a.org/x | https://a.org/y"},
		{"badge", "image:https://a.org/x.svg[Build,link=https://a.org/y]", "https://a.org/x.svg | https://a.org/y"},
		{"underlined title", "Title\n-----\nlink:a.adoc[a]", "a.adoc"},
		{"listing", "----\nhttps://a.org/x\n----\nhttps://a.org/y", "https://a.org/x (code) | https://a.org/y"},
		{
			"comments", "// https://a.org/x\n////\nhttps://a.org/y\n////",
			"https://a.org/x (comment) | https://a.org/y (comment)",
		},
	})
}
