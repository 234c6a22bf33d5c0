package report_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"

	"github.com/linkvet/linkvet/report"
)

// bodyInBrowser returns the text of a page once its scripts have run.
func bodyInBrowser(t *testing.T, address string) string {
	t.Helper()
	browser, err := exec.LookPath("chromium")
	if err != nil {
		if browser, err = exec.LookPath("google-chrome"); err != nil {
			t.Skip("neither chromium nor google-chrome is on the PATH")
		}
	}
	// Chromium's helpers may still be writing when it exits, which t.TempDir would call a failure.
	profile, err := os.MkdirTemp("", "linkvet-browser") //nolint:usetesting // See above.
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(profile)
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--user-data-dir=" + profile, "--dump-dom", address,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // It will not start as root otherwise.
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	var log strings.Builder
	command := exec.CommandContext(ctx, browser, args...) //nolint:gosec // The test chooses the arguments.
	command.Stderr, command.WaitDelay = &log, 5*time.Second
	dom, err := command.Output()
	if len(dom) == 0 {
		t.Fatalf("%s: %v\n%s", browser, err, &log)
	}
	page, err := goquery.NewDocumentFromReader(strings.NewReader(string(dom)))
	if err != nil {
		t.Fatal(err)
	}
	return page.Find("body").Text()
}

func TestHTMLInABrowser(t *testing.T) {
	pages := map[string]string{"/": `<!doctype html><meta charset="utf-8"><script>` + readFile(t, "testdata/drive.js") + "</script>"}
	for name, r := range map[string]report.Report{"sample": sample(), "large": many(50_000), "hostile": hostile()} {
		pages["/"+name] = render(t, report.HTML, r)
		pages["/"] += fmt.Sprintf(`<iframe name=%q src=%[1]q></iframe>`, name)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, pages[r.URL.Path]) }))
	defer server.Close()

	var seen map[string]string
	if body := bodyInBrowser(t, server.URL); json.Unmarshal([]byte(body), &seen) != nil {
		t.Fatalf("the script did not finish: %q", body)
	}
	const pull, drifted = "https://github.com/o/r/pull/1", "https://github.com/o/s/blob/1a2b3c4/a.go#L2"
	assertEqual(t, seen, map[string]string{
		"opening":     "https://a.org/dead https://b.org/#none " + pull + " #12 https://b.org/old#x " + drifted,
		"search":      "https://a.org/dead",
		"occurrences": "a.md:2:3 docs/b.md:4:3 (known)",
		"status":      "https://b.org/old#x",
		"suggestion":  "https://b.org/new#x",
		"drift":       drifted,
		"kind":        pull,
		"host":        "https://b.org/#none https://b.org/old#x",
		"sorted":      "https://b.org/old#x https://b.org/#none",
		"everything":  "8 of 8 targets",
		"headline":    "50,000 links need attention",
		"large":       "50,000 of 50,000 targets, the first 200 shown",
		"largeSearch": "https://a.org/49999",
		"hostile":     "2 of 2 targets",
		"injected":    "0",
		"requests":    "0",
	})
}
