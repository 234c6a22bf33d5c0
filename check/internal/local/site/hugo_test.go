package site_test

import "testing"

func TestHugo(t *testing.T) {
	c := openCheckout(t, "hugo")
	c.expect("content/_index.md", links{
		"/use/hot-air/#maxtemp": ok, "/Use/Hot Air/": suspect, "/use/": ok, "/old/": ok,
		"/use/fan/": ok, "/tags/big-day/": ok, "/tags/none/": suspect,
		"/2025/hello-world/": ok, "/2025/hello-world/Pic.png": ok, "/posts/a/": suspect,
		"/chosen.html": ok, "/draft/": suspect, "/a.pdf": ok,
		"/books/any/": needsBuild, "/list/#top-rack": needsBuild,
		"/terms/#term-grill": needsBuild, "/terms/#term-spit": suspect,
		`{{< ref "b.md" >}}`: ok, `{{% relref "/posts/a" %}}`: ok,
		`{{< ref "hot air.md#none" >}}`: suspect, `{{< ref "none.md" >}}`: broken,
		"b.md": suspect, "none.md": plain, "g": suspect,
	})
}

func TestHugoRenderHooks(t *testing.T) {
	newCheckout(t, files{
		"hugo.toml": "", "layouts/_markup/render-link.html": "", "content/use/a.md": "",
		"content/b.md": "# B", "assets/x.png": "",
	}).
		expect("content/use/a.md", links{
			"../b.md#b": ok, "/b.md#none": suspect, "x.png": ok, "g": needsBuild, "/none/": suspect,
		})
	newCheckout(t, files{"hugo.yaml": "theme: absent", "content/a.md": "", "content/b.md": ""}).
		expect("content/a.md", links{"b.md": needsBuild, "b.md#none": suspect, "/css/main.css": needsBuild})
}

func TestPagesOutsideTheirDatesAreNotPublished(t *testing.T) {
	hugo := files{
		"hugo.toml": "", "content/a.md": page("date: 2020-01-01", "expiryDate: 2999-01-01"),
		"content/future.md": page("date: 2999-01-01T10:00:00Z"), "content/expired.md": page("expiryDate: 2020-01-01"),
		"content/event.md": page("date: 2999-01-01", "publishDate: 2020-01-01"),
	}
	newCheckout(t, hugo).expect("content/a.md", links{"/a/": ok, "/event/": ok, "/future/": suspect, "/expired/": suspect})
	hugo["hugo.toml"] = "buildFuture = true\nbuildExpired = true"
	newCheckout(t, hugo).expect("content/a.md", links{"/future/": ok, "/expired/": ok})

	newCheckout(t, files{"_config.yml": "permalink: none", "a.md": page(), "_posts/2999-01-01-later.md": page()}).
		expect("a.md", links{"/later.html": suspect})
}

func TestHugoLanguages(t *testing.T) {
	c := openCheckout(t, "hugo-languages")
	c.expect("content/en/a.md", links{"/a/#one": ok, "/fr/a/#un": ok, "/de/a/#eins": ok, "/de/a/#one": suspect})
	c.expect("content/en/a.fr.md", links{`{{< ref "a#un" >}}`: ok})
}

func TestHugoMountsAndThemes(t *testing.T) {
	c := openCheckout(t, "hugo-mounts-and-themes")
	c.expect("manual/a.md", links{
		"/docs/a.html": ok, "/docs/b.html": suspect, "/cooks/ann/": ok, "/tags/": suspect, "/a.pdf": ok, "/logo.png": ok,
		"/recipes/bread/": needsBuild, `{{< ref "/recipes/bread.md" >}}`: needsBuild,
		`{{< ref "/docs" >}}`: ok, `{{< ref "#none" >}}`: suspect,
	})
	c.expect("themes/plain/layouts/list.html", links{"/a.pdf": ok, `{{< ref "b.md" >}}`: needsBuild})
}
