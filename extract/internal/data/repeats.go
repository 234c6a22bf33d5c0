package data

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/ghlink"
)

// An export often has one text in several forms: its source, its HTML, an excerpt, and an index of its
// links. Repeats are dropped link by link, as a field that only seems to be a copy may have links of its own.

// A form is how far a value is from what its author typed.
type form uint8

const (
	formSource form = iota
	formInlineHTML
	formHTML
	// formAddress is an address that is a whole value.
	formAddress
)

// An occurrence is a target in one post.
type occurrence struct {
	post   post
	target string
}

// A post is an object with an id, or else an element of an array.
type post struct {
	id      string
	element int
}

// dropRepeats removes each link that another field of its post has in a form nearer to the source,
// or in the very same text.
func (r *recorder) dropRepeats(passages []passage) {
	if !mayRepeat(passages) {
		return
	}
	nearest := map[occurrence]*passage{}
	for i := range passages {
		p := &passages[i]
		for _, hit := range p.hits {
			// An index of links is nested in objects of its own, so it is compared with the whole record.
			for _, key := range []occurrence{{p.post(), targetOf(hit)}, {target: targetOf(hit)}} {
				if other := nearest[key]; other == nil || p.form < other.form {
					nearest[key] = p
				}
			}
		}
	}
	for i := range passages {
		p := &passages[i]
		before := len(p.hits)
		p.hits = slices.DeleteFunc(p.hits, func(hit scan.Hit) bool {
			key := occurrence{target: targetOf(hit)}
			if p.form != formAddress {
				key.post = p.post()
			}
			source := nearest[key]
			if source.field.name == p.field.name {
				return false
			}
			return source.form < p.form || bytes.Equal(source.value.text, p.value.text)
		})
		r.seen.repeats.add(p.field.name, before-len(p.hits))
	}
}

// mayRepeat is false of most records, which have links in only one field.
func mayRepeat(passages []passage) bool {
	var first *field
	for i := range passages {
		if p := &passages[i]; len(p.hits) > 0 {
			if first = cmp.Or(first, p.field); first != p.field {
				return true
			}
		}
	}
	return false
}

// markRepeatedAddresses is for a caller that wants the repeats.
func markRepeatedAddresses(passages []passage) {
	written := map[string]bool{}
	for i := range passages {
		for _, hit := range passages[i].hits {
			written[hit.Target] = true
		}
	}
	for i := range passages {
		passages[i].isRepeat = written[passages[i].address]
	}
}

func (p *passage) post() post {
	if p.Record != "" {
		return post{id: p.Record}
	}
	return post{element: p.element}
}

// targetOf is the same for a link and for what a renderer makes of it, such as an address for #12.
func targetOf(hit scan.Hit) string {
	target := hit.Target
	if parsed, _ := ghlink.Parse(target); parsed.IsThread() && len(parsed.Path) == 1 && parsed.Fragment == "" {
		target = parsed.Path[0]
	} else if _, location, hasScheme := strings.Cut(target, "://"); hasScheme {
		return strings.TrimSuffix(location, "/")
	}
	return target[:min(len(target), ghlink.MinSHADigits)]
}
