package report

import (
	"fmt"
	"slices"
	"strings"
)

func textIf(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func capitalized(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

func joinNonEmpty(separator string, texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), separator)
}

// lines puts each text that is not empty on a line of its own, after the prefix.
func lines(prefix string, texts ...string) (joined string) {
	for _, text := range texts {
		if text != "" {
			joined += prefix + text + "\n"
		}
	}
	return joined
}
