package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// corpora are the user's folders. One that is empty is generated.
type corpora struct{ text, markdown, site string }

// A workload is the same job for both programs, which run in its folder.
type workload struct {
	name, title             string
	folder                  string
	generate                func() files
	linkvetArgs, lycheeArgs []string
	// latency is how long the proxy takes over each reply.
	latency          time.Duration
	mayHaveDeadLinks bool
}

func workloads(given corpora) []workload {
	listing := func(name, title, folder, input string, generate func() files) workload {
		return workload{
			name: name, title: title, folder: folder, generate: generate,
			linkvetArgs: []string{"extract", "--format", "csv", input},
			lycheeArgs:  []string{"--dump", "--include-verbatim", input},
		}
	}
	checking := func(name, title string, latency time.Duration, links int, address func(n int) string) workload {
		return workload{
			name: name, title: fmt.Sprintf("%s, at %s a reply", title, latency), latency: latency,
			generate:    func() files { return listOf(links, address) },
			linkvetArgs: []string{"--format", "csv", "--fail-on", "broken,suspect,unverified,skipped", "links.txt"},
			// These give lychee linkvet's limits, which makes it faster than its defaults do.
			lycheeArgs: strings.Fields(
				"--no-progress --max-concurrency 256 --host-concurrency 8 --host-request-interval 0ms links.txt"),
		}
	}
	onSites := func(sites int) func(int) string {
		return func(n int) string { return fmt.Sprintf("https://site%d.%s/posts/%d", n%sites, fakeDomain, n) }
	}
	onGitHub := func(n int) string {
		views := []string{"", "/issues/1", "/blob/main/src/core.go#L7"}
		return fmt.Sprintf("https://github.com/many/repo-%d%s", n, views[n%len(views)])
	}
	return []workload{
		listing("text", "Extract from small text files", given.text, ".", threads),
		listing("markdown", "Extract from Markdown", given.markdown, "**/*.md", documents),
		{
			name: "site", title: "Check a built site", folder: given.site, generate: builtSite, mayHaveDeadLinks: given.site != "",
			linkvetArgs: strings.Fields("--offline --site --root . --format csv **/*.html"),
			lycheeArgs:  strings.Fields("--offline --no-progress --include-fragments --root-dir . **/*.html"),
		},
		checking("github", "Check 1,000 GitHub links", 100*time.Millisecond, 1000, onGitHub),
		checking("web", "Check 2,000 links on 100 hosts", 200*time.Millisecond, 2000, onSites(100)),
		checking("hosts", "Check 7,500 links on 1,500 hosts", 50*time.Millisecond, 7500, onSites(1500)),
	}
}

// files maps names to their content.
type files map[string]string

func (all files) writeTo(folder string) error {
	for name, content := range all {
		name = filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
			return err
		}
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// An author writes the same text on every run.
type author struct{ *rand.Rand }

func newAuthor() author { return author{rand.New(rand.NewPCG(1, 2))} } //nolint:gosec // It is seeded on purpose.

var vocabulary = strings.Fields(`the a of to it is when after compiler build fails crash value type version 1.2
	thread memory should would returns error, again. here: because (sometimes) function test 64-bit works`)

func (a author) sentence() string {
	words := make([]string, 8+a.IntN(30))
	for i := range words {
		words[i] = vocabulary[a.IntN(len(vocabulary))]
	}
	return strings.Join(words, " ")
}

// paragraphs puts a link or code into some. link formats an address.
func (a author) paragraphs(count int, link string) string {
	var text strings.Builder
	for range count {
		text.WriteString(a.sentence())
		switch n := a.IntN(100_000); n % 10 {
		case 0:
			fmt.Fprintf(&text, link, fmt.Sprintf("https://github.com/acme/tool/issues/%d", n))
		case 1:
			fmt.Fprintf(&text, link, fmt.Sprintf("https://site%d.%s/posts/%d", n%500, fakeDomain, n))
		case 2:
			fmt.Fprintf(&text, " See #%d.", n)
		case 3:
			fmt.Fprintf(&text, "\n\n```\nfn main() {\n    let x = f(%d);\n}\n```", n)
		}
		text.WriteString("\n\n")
	}
	return text.String()
}

func threads() files {
	a, all := newAuthor(), files{}
	for n := range 4000 {
		all[fmt.Sprintf("%d/%d.txt", n/1000, n)] = a.paragraphs(1+a.IntN(30), " %s")
	}
	return all
}

func documents() files {
	a, all := newAuthor(), files{}
	for n := range 650 {
		all[fmt.Sprintf("text/%d.md", n)] = "# A proposal\n\n" + a.paragraphs(10+a.IntN(170), " [this](%s)")
	}
	return all
}

func builtSite() files {
	const pages, sections = 500, 300
	a, all := newAuthor(), files{}
	for n := range pages {
		var page strings.Builder
		for section := range sections {
			fmt.Fprintf(&page, `<h2 id="s%d">A section</h2><p>%s <a href="%d.html#s%d">more</a></p>`+"\n",
				section, a.sentence(), a.IntN(pages), a.IntN(sections))
		}
		all[fmt.Sprintf("%d.html", n)] = page.String()
	}
	return all
}

// listOf scatters the addresses through one file, as a corpus does.
func listOf(count int, address func(n int) string) files {
	var list strings.Builder
	for _, n := range newAuthor().Perm(count) {
		fmt.Fprintln(&list, address(n))
	}
	return files{"links.txt": list.String()}
}
