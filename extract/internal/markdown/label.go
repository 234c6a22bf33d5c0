package markdown

import (
	"bytes"
	"unicode/utf8"

	"github.com/linkvet/linkvet/internal/ascii"
)

// A labelKey is equal for labels that Markdown takes to be the same, and seldom for others.
type labelKey uint32

// unknownLabel is the key of a label that is not ASCII, whose case only the parser can fold.
const unknownLabel labelKey = 0

// definedLabels are the keys of whatever looks like "[label]:" in a document.
type definedLabels map[labelKey]bool

func labelsDefinedIn(source []byte) definedLabels {
	labels := definedLabels{}
	for {
		before, after, ok := bytes.Cut(source, []byte("]:"))
		if !ok {
			return labels
		}
		labels[keyOfLabel(before)] = true
		source = after
	}
}

// mayBeUsedIn tells "[label]" from the brackets of "#[derive]" and "a[i]".
func (labels definedLabels) mayBeUsedIn(text []byte) bool {
	for len(labels) > 0 {
		before, after, ok := bytes.Cut(text, []byte("]"))
		if !ok {
			break
		}
		if key := keyOfLabel(before); key == unknownLabel || labels[key] || labels[unknownLabel] {
			return true
		}
		text = after
	}
	return false
}

// keyOfLabel hashes the letters and digits between the last bracket and the end of text.
func keyOfLabel(text []byte) labelKey {
	key := labelKey(1)
	for i := len(text) - 1; i >= 0 && text[i] != '[' && text[i] != ']'; i-- {
		if c := text[i]; c >= utf8.RuneSelf {
			return unknownLabel
		} else if ascii.IsAlphanumeric(c) {
			key = key*31 + labelKey(c|0x20)
		}
	}
	return key
}
