package convention_test

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/check/internal/local/convention"
	"github.com/linkvet/linkvet/check/internal/local/site"
	"github.com/linkvet/linkvet/check/internal/local/tree/treetest"
)

type files = treetest.Files

// What a link comes to, if not the name of a file.
const (
	gitHubs = "left to GitHub's rules"
	missing = "missing"
	outside = "outside the site"
)

const (
	titled = "---\ntitle: A\n---\n"
	config = "eleventy.config.js"
)

func resolve(ctx context.Context, tb testing.TB, root, file, written string, excluded ...string) string {
	tb.Helper()
	l := convention.Learner{Known: new(site.Finder), ExcludePaths: excluded}
	page := l.DocumentAt(ctx, treetest.Open(tb, root), file)
	if page == nil {
		return gitHubs
	}
	switch result, ok := page.Check(written, ""); {
	case !ok:
		return gitHubs
	case strings.Contains(result.Detail, "served beside"):
		return outside
	default:
		return cmp.Or(result.Target, missing)
	}
}

// expect resolves paths from a file, which need not have them as links.
func expect(t *testing.T, content files, file string, want map[string]string) {
	t.Helper()
	root := treetest.Write(t, content)
	for written, wanted := range want {
		if got := resolve(t.Context(), t, root, file, written); got != wanted {
			t.Errorf("%s in %s is %s, want %s", written, file, got, wanted)
		}
	}
}

func with(base, more files) files {
	all := maps.Clone(base)
	maps.Copy(all, more)
	return all
}

func TestLinksAloneNeverMakeASite(t *testing.T) {
	const links = "[a](/a/) [b](/b/) [c](/c/)"
	plain := files{"docs/a.md": links, "docs/b.md": links, "docs/c.md": links}
	for _, noSign := range []files{
		{}, {"package.json": `{"publishConfig": {"tag": "next"}}`}, {"other/" + config: ""}, {"docs/d.md": titled},
	} {
		expect(t, with(plain, noSign), "docs/a.md", map[string]string{"/b/": gitHubs, "/gone/": gitHubs})
	}
	for _, sign := range []files{
		{config: ""}, {"docs/CNAME": ""}, {"package.json": `{"dependencies": {"next": "15"}}`}, {"Makefile": "\tzola build"},
		{"docs/d.md": titled, "docs/e.md": titled}, {"docs/d.md": "---\nlayout: page\n---\n"}, {"docs/d.mdx": ""},
	} {
		expect(t, with(plain, sign), "docs/a.md", map[string]string{"/b/": "docs/b.md", "/gone/": missing, "gone.md": gitHubs})
	}
}

func TestASignDoesNotCoverTheDocumentsBesideASite(t *testing.T) {
	content := files{
		config: "", "README.md": "[a](/a/)", "src/a.md": "[a](/a/)", "LICENSE.md": "",
		"docs/moved/guide.md": "", "docs/a.md": "[guide](/moved/guide.md) [licence](../LICENSE) [gone](/gone)",
	}
	expect(t, content, "src/a.md", map[string]string{"/a/": "src/a.md"})
	expect(t, content, "README.md", map[string]string{"/a/": gitHubs})
	expect(t, content, "docs/a.md", map[string]string{"/moved/guide.md": gitHubs, "../LICENSE": gitHubs, "/gone": gitHubs})
}

func TestTheRootIsTheFolderThatExplainsMostLinks(t *testing.T) {
	expect(t, files{
		config: "", "src/a.md": "[a](/a) [b](/b) [c](/docs/c)", "src/b.md": "", "src/docs/c.md": "[stray](/d)", "src/docs/d.md": "",
		"public/logo.png": "", "src/pages/about.astro": "",
	}, "src/docs/c.md", map[string]string{
		"/b": "src/b.md", "/d": missing, "/logo.png": "public/logo.png", "/about": "src/pages/about.astro",
	})
}

func TestASiteMayHaveABase(t *testing.T) {
	expect(t, files{config: "", "docs/a.md": "[a](/kiln/v2/a) [b](/kiln/v2/b)", "docs/b.md": "", "public/a.png": ""},
		"docs/a.md", map[string]string{
			"/kiln/v2/b": "docs/b.md", "/kiln/v2/a.png": "public/a.png", "/kiln/v2/c": missing, "/blog": outside,
		})
}

func TestARenamedFolderIsNoBase(t *testing.T) {
	expect(t, files{config: "", "src/manual/a.md": titled + "[a](/guide/a) [b](/guide/b)", "src/manual/b.md": ""},
		"src/manual/a.md", map[string]string{"/guide/b": missing})
}

func TestTheAddressesOfAFile(t *testing.T) {
	expect(t, files{
		config: "", "src/a.md": "[a](/a)", "src/02-clay/2024-01-31-slip.md": "", "src/(shop)/cart/page.tsx": "",
		"src/both/README.md": "", "src/both/index.webc": "", "src/list/item.md": "",
		"src/1.markdown.md": "", "src/2024-02-01-3pots.md": "", "src/copy.md.orig": "",
		"src/b.md": "---\nslug: bowl\naliases: [/old/pot/]\n---\n",
	}, "src/a.md", map[string]string{
		"/a/": "src/a.md", "/a.html": "src/a.md", "/a.html/": missing, "/list/": missing,
		"/clay/slip": "src/02-clay/2024-01-31-slip.md", "/cart": "src/(shop)/cart/page.tsx",
		"/both/index.html": "src/both/README.md", "/bowl": "src/b.md", "/old/pot": "src/b.md",
		"/markdown": "src/1.markdown.md", "/3pots/": "src/2024-02-01-3pots.md", "/copy.md": gitHubs,
	})
}

func TestARelativeLinkStartsAtTheFileUnlessMoreStartAtItsAddress(t *testing.T) {
	site := files{config: "", "src/b.md": "", "src/c.md": ""}
	expect(t, with(site, files{"src/a.md": "[b](b) [c](c.md) [stray](../b/)"}), "src/a.md",
		map[string]string{"b": "src/b.md", "../b/": missing})
	expect(t, with(site, files{"src/a.md": "[b](../b/) [c](../c/) [stray](b)"}), "src/a.md",
		map[string]string{"b": missing, "../b/": "src/b.md"})
}

func TestAnIndexPageMayBeServedWithoutASlash(t *testing.T) {
	expect(t, files{config: "", "app/a/page.mdx": "[b](./b)", "app/b/page.mdx": ""}, "app/a/page.mdx",
		map[string]string{"./b": "app/b/page.mdx", "./c": missing})
}

func TestAnUnusualReadingNeedsTwoFiles(t *testing.T) {
	site := files{config: "", "src/theme/b.md": "", "src/theme/c.md": ""}
	expect(t, with(site, files{"src/theme/a.md": titled + "[b](/b)"}), "src/theme/a.md", map[string]string{"/b": missing})
	expect(t, with(site, files{"src/theme/a.md": titled + "[b](/b) [c](/c)"}), "src/theme/a.md",
		map[string]string{"/b": "src/theme/b.md"})
}

func TestAPageMayLinkToASourceFileFromTheSitesRoot(t *testing.T) {
	expect(t, files{config: "", "content/a.md": titled + "[b](/b.md)", "content/b.md": ""}, "content/a.md",
		map[string]string{"/b.md": "content/b.md", "/c.md": gitHubs})
}

func TestSomeSignsSayHowLinksAreRead(t *testing.T) {
	notes := files{"day/a.md": "", "day/Twin.md": "", "Twin.md": "", "glaze/Ash Glaze.md": "", "Kiln/parts.md": ""}
	expect(t, with(notes, files{".obsidian/app.json": ""}), "day/a.md", map[string]string{
		"Ash Glaze": "glaze/Ash Glaze.md", "glaze/Ash Glaze.md": "glaze/Ash Glaze.md", "clay/Ash Glaze": missing,
		"ash glaze": missing, "Twin": "day/Twin.md", "Kiln": missing,
	})
	expect(t, with(notes, files{"Home.md": "", "day/_Sidebar.md": ""}), "day/a.md", map[string]string{
		"ash-glaze": "glaze/Ash Glaze.md", "/acme/kiln/wiki": "Home.md", "/acme/kiln/wiki/Gone": missing, "/acme": outside,
	})
	expect(t, with(notes, files{"index.html": "<script>window.$docsify = {}</script>"}), "day/a.md", map[string]string{
		"Kiln/parts": "Kiln/parts.md", "/Kiln/parts.md": "Kiln/parts.md", "parts": missing,
	})
}

func TestLinksThatAreNotReadDoNotVote(t *testing.T) {
	root := treetest.Write(t, files{config: "", "src/a.md": "", "src/archive/b.md": "[a](/a)"})
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for _, c := range []struct{ got, want string }{
		{resolve(t.Context(), t, root, "src/a.md", "/a"), "src/a.md"},
		{resolve(t.Context(), t, root, "src/a.md", "/a", "archive"), gitHubs},
		{resolve(ended, t, root, "src/a.md", "/a"), gitHubs},
	} {
		if c.got != c.want {
			t.Errorf("got %s, want %s", c.got, c.want)
		}
	}
}

func BenchmarkLearning(b *testing.B) {
	for _, pages := range []int{500, 2000} {
		site := files{config: ""}
		for i := range pages {
			site[fmt.Sprintf("site/part%d/page%d/index.md", i%20, i)] = fmt.Sprintf("[a](/part%d/page%d/)", i%20, i)
		}
		root := treetest.Write(b, site)
		b.Run(fmt.Sprint(pages, " pages"), func(b *testing.B) {
			for b.Loop() {
				got := resolve(b.Context(), b, root, "site/part0/page0/index.md", "/part1/page1/")
				if got != "site/part1/page1/index.md" {
					b.Fatal(got)
				}
			}
		})
	}
}
