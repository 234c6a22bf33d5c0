package extract_test

import (
	"strings"
	"testing"

	"github.com/linkvet/linkvet/extract"
)

func TestBlogsAreToldByTheirAddress(t *testing.T) {
	for want, addresses := range map[bool]string{
		true: `blog.a.org a.org/blog/ jo.wordpress.com medium.com/@jo/x a.org/2012/11/29/tiles/ a.org/2012-11-29-tiles
			a.org/posts/tiles a.org/why-it-was-slow.html a.org/?p=12 jo.github.io/why-it-was-slow.html`,
		false: `a.org a.org/about a.org/blog/tiles.png wordpress.com/pricing docs.a.org/how-to-write-it.html
			a.org/questions/1/why-is-it-slow a.org/ml/2012/11/msg00012.html jo.github.io/my-little-tool/ a.edu/how-to-apply
			a.org/code-of-conduct a.org/builds/2012`,
	} {
		for address := range strings.FieldsSeq(addresses) {
			if (extract.NewLink("https://"+address).Kind == extract.KindBlog) != want {
				t.Errorf("%s is a blog: %t", address, !want)
			}
		}
	}
}
