package data

import (
	"bytes"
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
	// formCopy is a field such as body_text, beside the one that it was made from.
	formCopy
	// formAddress is an address that is a whole value.
	formAddress
)

func (p *pending) form() form {
	switch {
	case p.markup == loneAddress:
		return formAddress
	case p.isCopy:
		return formCopy
	case p.markup == wholeHTML || p.field.isRendering:
		return formHTML
	case p.markup == inlineHTML:
		return formInlineHTML
	}
	return formSource
}

// An occurrence is a target in one post, which is an object with an id or else an element of an array.
// With neither, it is the target anywhere in the record.
type occurrence struct {
	target  string
	id      string
	element *object
}

func (p *pending) inPost(target string) occurrence {
	if p.Record != "" {
		return occurrence{target: target, id: p.Record}
	}
	element := p.object
	for !element.isElement {
		element = element.parent
	}
	return occurrence{target: target, element: element}
}

// dropRepeats removes each link that another field of its post has in a form nearer to the source,
// or in the very same text.
func (r *recorder) dropRepeats() {
	fields := map[string]bool{}
	for _, p := range r.pending {
		fields[p.Field] = true
	}
	if len(fields) < 2 {
		return // So it is with most records.
	}
	nearest := map[occurrence]*pending{}
	for _, p := range r.pending {
		p.isCopy = p.field.original != p.Field && fields[p.field.original]
		for _, hit := range p.Hits {
			target, shown := targetOf(hit)
			for _, key := range []occurrence{p.inPost(target), p.inPost(shown), {target: target}} {
				if other := nearest[key]; other == nil || p.form() < other.form() {
					nearest[key] = p
				}
			}
		}
	}
	for _, p := range r.pending {
		p.leaveOut(&r.repeats, func(hit scan.Hit) bool {
			target, _ := targetOf(hit)
			// An index of links is nested in objects of its own, so it is compared with the whole record.
			key := occurrence{target: target}
			if p.markup != loneAddress {
				key = p.inPost(target)
			}
			source := nearest[key]
			return source.Field != p.Field && (source.form() < p.form() || bytes.Equal(source.Text, p.Text))
		})
	}
}

func targetsIn(values []*pending) map[string]bool {
	targets := map[string]bool{}
	for _, p := range values {
		for _, hit := range p.Hits {
			targets[hit.Target] = true
		}
	}
	return targets
}

// targetOf is the same for a link and for what a renderer makes of it, such as an address for #12.
// shown differs for a comment, whose address a renderer shows as the number of its thread.
func targetOf(hit scan.Hit) (target, shown string) {
	short := func(reference string) string { return reference[:min(len(reference), ghlink.MinSHADigits)] }
	_, location, hasScheme := strings.Cut(hit.Target, "://")
	location = strings.TrimSuffix(location, "/")
	switch parsed, _ := ghlink.Parse(hit.Target); {
	case !hasScheme:
		return short(hit.Target), short(hit.Target)
	case !parsed.IsThread() || len(parsed.Path) != 1:
		return location, location
	case parsed.Fragment != "":
		return location, short(parsed.Path[0])
	default:
		return short(parsed.Path[0]), short(parsed.Path[0])
	}
}
