package html

import "github.com/linkvet/linkvet/extract/internal/scan"

// Anchors calls add with each id in a page, and each name of an <a> element. If
// the page is a stub that sends its reader on, it returns the address.
func Anchors(page []byte, add func(name string)) (redirect string) {
	openTemplates := 0 // What a <template> holds is no part of the document.
	for z := (tokenizer{text: page}); z.next(); {
		isInert := openTemplates > 0
		if z.kind == startTagToken && z.tag.is("template") {
			openTemplates++
		} else if z.kind == endTagToken && z.tag.is("template") && isInert {
			openTemplates--
		}
		if z.kind != startTagToken || isInert {
			continue
		}
		for _, attr := range z.tag.attributes {
			isNameOfAnchor := string(attr.name) == "name" && z.tag.is("a")
			if string(attr.name) == "id" || isNameOfAnchor {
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
