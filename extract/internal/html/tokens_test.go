package html

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/net/html"
	"pgregory.net/rapid"
)

// ownTags lists the tags that the tokenizer sees, each with its end and its id.
func ownTags(page string) (tags []string) {
	for z := (tokenizer{text: []byte(page)}); z.next(); {
		if z.kind != startTagToken && z.kind != endTagToken {
			continue
		}
		tags = append(tags, fmt.Sprintf("%s to %d", z.tag.name, z.at.End))
		if id := z.tag.raw("id"); z.kind == startTagToken && len(id) > 0 {
			tags = append(tags, string(id))
		}
	}
	return tags
}

func libraryTags(page string) (tags []string) {
	z, end := html.NewTokenizer(strings.NewReader(page)), 0
	for kind := z.Next(); kind != html.ErrorToken; kind = z.Next() {
		end += len(z.Raw())
		if kind != html.StartTagToken && kind != html.SelfClosingTagToken && kind != html.EndTagToken {
			continue
		}
		token := z.Token()
		tags = append(tags, fmt.Sprintf("%s to %d", token.Data, end))
		for _, attr := range token.Attr {
			if id := strings.TrimSpace(attr.Val); attr.Key == "id" && id != "" {
				tags = append(tags, id)
			}
		}
		if !isRawText(token.Data) || kind == html.SelfClosingTagToken {
			z.NextIsNotRawText()
		}
	}
	return tags
}

// strayInScriptComment matches where the library leaves a script's <!-- early, and the standard does not.
var strayInScriptComment = regexp.MustCompile(`(?is)<script.*<!--.*<[^/a-z]`)

func TestTokenizerAgreesWithTheLibrary(t *testing.T) {
	scraps := rapid.SampledFrom([]string{
		"<", ">", ">", "</", "/", "/>", "<a", "<P ", "</a>", " ", "\n", "x",
		"=", `"`, "'", "<b id=", `<i ID="`, " c=", "-", "!",
		"<!--", "-->", "--!>", "<!", "<?", "<!DOCTYPE", "<script>", "<SCRIPT ", "</script>",
		"</script", "<style>", "</style >", "<textarea>", "</textarea>",
	})
	rapid.Check(t, func(t *rapid.T) {
		page := strings.Join(rapid.SliceOfN(scraps, 1, 25).Draw(t, "scraps"), "")
		// The library takes the slash that ends a repeated attribute's bare value for that of <a/>.
		page = strings.ReplaceAll(page, "/>", " x />")
		if strayInScriptComment.MatchString(page) {
			t.Skip()
		}
		if diff := cmp.Diff(libraryTags(page), ownTags(page)); diff != "" {
			t.Fatalf("%q (-library +own):\n%s", page, diff)
		}
	})
}
