package check_test

import (
	"encoding"
	"net/http"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/checktest"
	"github.com/linkvet/linkvet/check/internal/local/tree/treetest"
	"github.com/linkvet/linkvet/extract"
)

const noPath, noAnchor, notAsked = "broken missing-path", "broken missing-anchor", "skipped offline"

// expectOffline checks the links of one file.
func expectOffline(t *testing.T, opts check.Options, file string, want map[string]string) {
	t.Helper()
	var links []extract.Link
	for url := range want {
		link := extract.NewLink(url)
		link.File = file
		links = append(links, link)
	}
	opts.Offline = true
	got := map[string]string{}
	for _, f := range checktest.RunLinks(t, new(checktest.Network), opts, links...).Findings {
		got[f.URL] = checktest.VerdictOf(f)
	}
	checktest.AssertEqual(t, got, want)
}

func TestGeneratorSyntaxIsAPlaceholder(t *testing.T) {
	t.Chdir(treetest.Write(t, treetest.Files{"a.md": ""}))
	const placeholder = "skipped placeholder"
	expectOffline(t, check.Options{}, "a.md", map[string]string{
		"@ref": placeholder, "{{ site.url }}/a": placeholder, "%PUBLIC_URL%/a": placeholder,
		"crate::Item": placeholder, "*.md": placeholder,
		"a.md?a::b": "ok", "%61.md": "ok",
	})
}

func TestACompressedFilesLinesAreNotCounted(t *testing.T) {
	t.Chdir(treetest.Write(t, treetest.Files{"a.md": "", "log.gz": "\x1f\x8b\x08\x00\n\n"}))
	expectOffline(t, check.Options{}, "a.md",
		map[string]string{"log.gz": "ok", "log.gz#L1": "unverified unreadable", "log.gz#L9": "unverified unreadable"})
}

func TestASiteTakesNoSourceLinkThatIsALevelTooHigh(t *testing.T) {
	t.Chdir(treetest.Write(t, treetest.Files{"docs/top.md": "", "docs/a/page.md": ""}))
	expectOffline(t, check.Options{Site: true}, "docs/a/page.md", map[string]string{
		"../top.md": "ok", "../../top/": "ok", "../../top.md": noPath, "../../top.md/": noPath,
	})
}

func TestRemapToAFolder(t *testing.T) {
	t.Chdir(treetest.Write(t, treetest.Files{
		"README.md": "", "public/index.html": "", "public/notes.md": "", "public/care/index.html": `<p id="rinse">`,
		"public/my parts/lid.html": "", "reference/index.html": "",
	}))
	const site = "https://acme.org/kettle"
	opts := check.Options{Remaps: []check.Remap{
		{Prefix: site + "/", Target: "public"}, {Prefix: site + "/api", Target: "reference"},
		{Prefix: "https://old.org", Target: site},
	}}
	expectOffline(t, opts, "README.md", map[string]string{
		site: "ok", site + "/care?a=1#rinse": "ok", "HTTPS://ACME.org/kettle/my%20parts/lid": "ok",
		site + "/api/": "ok", "https://old.org/care/": "ok",
		site + "/care/#scrub": noAnchor, site + "/my%20parts/": noPath,
		site + "/Care/#rinse": noPath + " " + site + "/care/#rinse",
		site + "s/":           notAsked, site + "/../README.md": notAsked, site + "/%2e%2e/README.md": "skipped outside-root",
		site + "/{id}": "skipped placeholder", "/kettle/": noPath,
	})
	expectOffline(t, opts, "public/my parts/lid.html", map[string]string{
		"lid.html": "ok", "../care/#rinse": "ok", "/kettle/care/": "ok",
		"../api/": "ok", "../../../kettle/": "ok", "#top": "ok",
		"/kettle/cure/": noPath, "../CARE/": noPath + " ../care/", "/care/": notAsked, "../../README.md": notAsked,
	})
	expectOffline(t, opts, "public/notes.md",
		map[string]string{"../README.md": "ok", "/README.md": "ok", "/kettle/care/": "ok"})
}

func TestRemapOfAPath(t *testing.T) {
	t.Chdir(treetest.Write(t, treetest.Files{"public/index.html": "", "public/a.html": ""}))
	opts := check.Options{
		Remaps: []check.Remap{{Prefix: "/kettle/", Target: "public"}, {Prefix: "/api", Target: "https://acme.org"}},
	}
	expectOffline(t, opts, "public/index.html", map[string]string{
		"/kettle/a.html": "ok", "/kettle/b.html": noPath, "/a.html": "skipped outside-root",
		"/api/x": notAsked, "https://acme.org/kettle/a.html": notAsked,
	})
}

func TestSelf(t *testing.T) {
	t.Chdir(treetest.Write(t, treetest.Files{
		".git/HEAD": "", ".github/README.md": "# Front", "README.md": "# Plain", "docs/my care.md": "# Rinse\n",
	}))
	t.Chdir("docs")
	const repo, raw = "https://github.com/Acme/kettle", "https://raw.githubusercontent.com/acme/kettle"
	expectOffline(t, check.Options{Self: []check.Self{{Repo: "acme/kettle"}}, Site: true}, "my care.md", map[string]string{
		repo + "/blob/main/docs/my%20care.md#rinse": "ok", repo + "/tree/master/docs/": "ok", repo + "/tree/HEAD": "ok",
		repo + "/blob/main/docs/my%20care.md?plain=1#L1": "ok", repo + "/blame/main/README.md#L2": "broken line-out-of-range",
		repo + "/blob/main/README":              noPath,
		repo + "/blob/main/readme.md#plain":     noPath + " " + repo + "/blob/main/README.md#plain",
		raw + "/refs/heads/main/README.md#none": "ok", raw + "/main/docs": noPath,
		repo + "#front": "ok", repo + "?tab=readme-ov-file#plain": noAnchor,
		repo: notAsked, repo + "#MIT-1-ov-file": notAsked, repo + "/issues/1": notAsked,
		repo + "/blob/v1.0/none.md":     notAsked,
		repo + "/blob/mainline/none.md": notAsked, repo + "s/blob/main/none.md": notAsked,
	})
	expectOffline(t, check.Options{Self: []check.Self{{Repo: "acme/kettle", Branch: "release/2"}}},
		"my care.md", map[string]string{
			repo + "/blob/release/2/README.md": "ok", repo + "/blob/main/README.md": notAsked, repo + "#front": notAsked,
		})
}

func TestRemapAndSelfAsText(t *testing.T) {
	var remap check.Remap
	var self check.Self
	for value, texts := range map[encoding.TextUnmarshaler][]string{
		&remap: {
			"https://a.org/b/=out=1", "", "https://a.org", "a.org=out", "//a.org=out",
			"https://=out", "https://a.org/#a=out", "/a=", "/a=file:///out",
		},
		&self: {"acme/kettle@release/2", "", "acme", "acme/kettle@", "acme/kettle/docs", "https://github.com/acme/kettle"},
	} {
		for i, text := range texts {
			if err := value.UnmarshalText([]byte(text)); (err == nil) != (i == 0) {
				t.Errorf("%q gives %v", text, err)
			}
		}
	}
	checktest.AssertEqual(t, remap, check.Remap{Prefix: "https://a.org/b/", Target: "out=1"})
	checktest.AssertEqual(t, self, check.Self{Repo: "acme/kettle", Branch: "release/2"})
}

func TestRemapNeedsItsFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	_, err := check.New(check.Options{Remaps: []check.Remap{{Prefix: "https://a.org", Target: "public"}}})
	if err == nil || !strings.Contains(err.Error(), "no folder public") {
		t.Errorf("got %v", err)
	}
}

func TestRemapToAnotherPrefix(t *testing.T) {
	network := &checktest.Network{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.Host + r.URL.Path {
		case "preview.org/7/old":
			http.Redirect(w, r, "/7/new", http.StatusMovedPermanently)
		case "preview.org/7/new":
		default:
			http.NotFound(w, r)
		}
	})}
	checktest.Expect(t, network, check.Options{
		Remaps: []check.Remap{{Prefix: "https://a.org/docs/", Target: "https://preview.org/7"}},
	}, map[string]string{
		"https://a.org/docs/new": "ok", "https://a.org/docs/none": "broken not-found",
		"https://a.org/docs/old": "moved permanent-redirect",
	})
}

func TestRemapToASitesSource(t *testing.T) {
	t.Chdir(treetest.Write(t, treetest.Files{
		"mkdocs.yml": "site_name: A", "README.md": "", "docs/index.md": "", "docs/care.md": "# Lids & spouts",
	}))
	expectOffline(t, check.Options{Remaps: []check.Remap{{Prefix: "https://a.org/v1", Target: "docs"}}},
		"README.md", map[string]string{
			"https://a.org/v1": "ok", "https://a.org/v1/care/#lids-spouts": "ok",
			"https://a.org/v1/cure/": "suspect not-in-source",
		})
}
