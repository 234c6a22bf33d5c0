// Package words holds the lists of words that tell what a text or an address is about.
package words

import "strings"

// A Set holds words in lower case.
type Set map[string]bool

// Of returns the set of the words in a list that white space parts.
func Of(list string) Set {
	set := Set{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}
