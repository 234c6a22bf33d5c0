package siteconfig_test

import (
	"testing"

	"github.com/linkvet/linkvet/check/internal/local/siteconfig"
	"github.com/linkvet/linkvet/check/internal/local/tree/treetest"
)

func TestOnlyTheSourceOfARedirectIsAMention(t *testing.T) {
	for _, c := range []struct{ file, text string }{
		{"_redirects", "/docs/old /docs/new 301"},
		{"nginx.conf", "rewrite ^/docs/old$ /docs/new permanent;"},
		{".htaccess", "Redirect 301 /docs/old https://kiln.org/docs/new"},
		{"redirects.json", `{"/docs/old": "/docs/new"}`},
		{"redirects.js", `[{ from: ['/older', '/docs/old'], to: '/docs/new' }]`},
		{"redirects.yml", "- source: /docs/old\n  destination: /docs/new\n"},
		{"next.config.js", `[{ source: '/docs/old', destination: '/docs/new' }, { source: '/docs/:page*.md' }]`},
	} {
		files := treetest.Open(t, treetest.Write(t, treetest.Files{c.file: c.text}))
		for address, want := range map[string]string{"/docs/old": c.file, "/docs/new": ""} {
			if got := new(siteconfig.RedirectMentions).Find(files, "index.md", address, ""); got != want {
				t.Errorf("with %s, %s is mentioned in %q, want %q", c.text, address, got, want)
			}
		}
	}
}
