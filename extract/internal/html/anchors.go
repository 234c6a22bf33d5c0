package html

import "github.com/linkvet/linkvet/extract/internal/scan"

// Anchors calls add with each id in a page, and each name of an <a> element. If
// the page is a stub that sends its reader on, it returns the address.
func Anchors(page []byte, add func(name string)) (redirect string) {
	for z := (tokenizer{text: page}); z.next(); {
		if z.kind != startTagToken {
			continue
		}
		for _, attr := range z.tag.attributes {
			if string(attr.name) == "id" || string(attr.name) == "name" && z.tag.is("a") {
				add(scan.DecodeEntities(string(z.text.Slice(attr.value))))
			}
		}
		if redirect == "" && z.tag.is("meta") {
			if target, isPrompt, ok := z.tag.refresh(); ok && isPrompt {
				redirect = addressAt(page, target)
			}
		}
	}
	return redirect
}
