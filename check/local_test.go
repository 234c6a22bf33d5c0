package check_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/extract"
)

func writeFile(t *testing.T, name, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

// expectLocal checks links written in root/docs/page.md.
func expectLocal(t *testing.T, opts check.Options, want map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{
		"outside.md": "# Secret", "root/README.md": "# Read me", "root/main.go": "a\nb\nc", "root/my file.md": "", "root/100%.md": "",
		"root/docs/Guide.md": "# Set up\n\n## Own {#custom}\n", "root/docs/a.html": `<p id="Here">`, "root/docs/api/index.md": "# Calls",
	} {
		writeFile(t, name, content)
	}
	for link, target := range map[string]string{"root/out.md": "../outside.md", "root/in.md": "README.md", "root/dead.md": "none.md"} {
		if err := os.Symlink(target, link); err != nil {
			t.Skip(err)
		}
	}
	source := "# This page\n\n"
	for link := range want {
		source += "[a](<" + link + ">)\n"
	}
	writeFile(t, "root/docs/page.md", source)

	findings, err := check.Links(t.Context(), extract.Files(t.Context(), []string{"root"}, extract.Options{Root: "root"}), opts)
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for _, f := range findings {
		got[f.Text] = verdictOf(f)
	}
	assertEqual(t, got, want)
}

func TestLocalLinks(t *testing.T) {
	const noPath, noAnchor, outside = "broken missing-path", "broken missing-anchor", "skipped outside-root"
	expectLocal(t, check.Options{Offline: true}, map[string]string{
		"Guide.md": "ok", "./Guide.md?raw=1": "ok", "/main.go": "ok", "../docs/": "ok", "../my%20file.md": "ok", "../100%.md": "ok",
		"guide.md": noPath, "Guide": noPath, "/main.go/x": noPath,
		"#this-page": "ok", "#": "ok", "#none": noAnchor, "Guide.md#Set-Up": "ok", "Guide.md#custom": "ok", "Guide.md#none": noAnchor,
		"a.html#Here": "ok", "a.html#here": noAnchor, "/#read-me": "ok", "/#none": noAnchor,
		"/main.go#L2-L3": "ok", "/main.go#L4": "broken line-out-of-range", "/main.go#anything": "ok",
		"../in.md#read-me": "ok", "../dead.md": noPath, "../out.md#none": outside, "../../outside.md": outside, "../../none.md": outside,
		"@ref": "skipped placeholder", "{{ site.url }}/a": "skipped placeholder", "%PUBLIC_URL%/a": "skipped placeholder",
	})
}

func TestSiteLinks(t *testing.T) {
	expectLocal(t, check.Options{Offline: true, Site: true}, map[string]string{
		"Guide": "ok", "Guide.html#set-up": "ok", "../Guide/": "ok", "api/#calls": "ok", "/docs/api/index.html": "ok",
		"api/#none": "broken missing-anchor", "none": "broken missing-path",
	})
}
