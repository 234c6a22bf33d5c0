package siteconfig_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/check/internal/local/siteconfig"
)

func TestEveryFormatGivesTheSameValues(t *testing.T) {
	for name, source := range map[string]string{
		"a.yml": "key: !ENV KEY\nshared: &tags [a, b]\nsite:\n  baseURL: /x\n  baseURL: " +
			"/x\n  tags: *tags\n  draft: true\n  date: 2025-01-02",
		"b.yml": "base: &base {baseURL: !!str /x, draft: false}\nsite:\n  draft: " +
			"true\n  <<: [*base, {tags: [a, b]}]\n  date: 2025-01-02",
		"a.toml": "[site]\nbaseURL = '/x'\ntags = ['a', 'b']\ndraft = true\ndate = 2025-01-02",
		"a.json": `{"site": {"baseURL": "/x", "tags": ["a", "b"], "draft": true, "date": "2025-01-02"}}`,
	} {
		settings, err := siteconfig.Parse(name, []byte(source))
		site := settings.Get("site")
		if err != nil || site.Get("baseurl").Text() != "/x" || !slices.Equal(site.Get("tags").Texts(), []string{"a", "b"}) ||
			!site.Get("draft").IsTrue() || site.Get("date").Text() != "2025-01-02" ||
			settings.Get("key", "deeper").Or("none") != "none" {
			t.Errorf("%s gives %+v, %v", name, site, err)
		}
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	for _, source := range []string{"a: " + strings.Repeat("[", 1e5), strings.Repeat("- ", 1e5)} {
		if _, err := siteconfig.Parse("a.yml", []byte(source)); err == nil {
			t.Errorf("%.10s gave no error", source)
		}
	}
}

func TestFrontMatter(t *testing.T) {
	for page, want := range map[string]string{
		"---\nslug: a\n---\nslug: b": "a", "+++\r\nslug = 'a'\r\n+++": "a",
		"{\n\"slug\": \"a\"\n}\ntext": "a", `{"slug": "a"}`: "a",
		"---\n---\n": "empty", "---\nslug: [\n---\n": "empty", "---\nslug: a\n": "none", "slug: a": "none", "{% a %}": "none",
	} {
		got := "none"
		if settings := siteconfig.FrontMatter([]byte(page)); settings != nil {
			got = settings.Get("slug").Or("empty")
		}
		if got != want {
			t.Errorf("%q gives %s, want %s", page, got, want)
		}
	}
}

func TestScript(t *testing.T) {
	script := siteconfig.ParseScript([]byte(`
		// dir: 'comment'
		const folder = "manual", locales = { 'pt-br': {} };
		export default define({
			pattern: /\(/, theme: { base: '/inner/' }, base: '/outer/', dir: folder, locales,
			sum: 'a' + b, choice: folder ? 'a' : 'b', filled: ` + "`${a}/b`" + `, options: /* c */ ({ on: true }),
		})`))
	for key, want := range map[string]string{
		"base": "/outer/", "dir": "manual", "sum": "", "choice": "", "filled": "", "absent": "",
	} {
		if got := script.Find(key).Text(); got != want {
			t.Errorf("%s is %q, want %q", key, got, want)
		}
	}
	if !script.Find("options").Get("on").IsTrue() || script.Find("locales").Get("pt-br") == nil {
		t.Error("a table was lost")
	}
}

func FuzzAnyTextIsRead(f *testing.F) {
	for _, seed := range []string{"a: &b [*b, {c: !!d e}]\n? f\n: |\n g", "a = [{b = 1}]", "}{a: ([", "'", "a:"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, source []byte) {
		for _, name := range []string{"a.yml", "a.toml", "a.json"} {
			if settings, _ := siteconfig.Parse(name, source); settings == nil {
				t.Errorf("%s gave no table", name)
			}
		}
		if len(siteconfig.ParseScript(source).Groups) == 0 {
			t.Error("the script has no top level")
		}
	})
}
