package data

import (
	"bytes"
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
			names, _ := namesOf(hit)
			for _, name := range names {
				for _, key := range []occurrence{p.inPost(name), {target: name}} {
					if other := nearest[key]; other == nil || p.form() < other.form() {
						nearest[key] = p
					}
				}
			}
		}
	}
	for _, p := range r.pending {
		p.leaveOut(&r.repeats, func(hit scan.Hit) bool {
			_, names := namesOf(hit)
			return slices.ContainsFunc(names, func(name string) bool {
				// An index of links is nested in objects of its own, so it is compared with the whole record.
				if p.markup == loneAddress {
					return p.isMadeFrom(nearest[occurrence{target: name}])
				}
				return p.isMadeFrom(nearest[p.inPost(name)])
			})
		})
	}
}

func (p *pending) isMadeFrom(source *pending) bool {
	if source == nil || source.Field == p.Field {
		return false
	}
	return source.form() < p.form() || bytes.Equal(source.Text, p.Text)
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

// namesOf returns the names under which a link may be repeated, and those of the links that it may repeat.
// A renderer makes an address of #12, and shows a thread or one of its comments as #12 or as o/r#12.
func namesOf(hit scan.Hit) (repeatedAs, repeats []string) {
	const anyRepo = "*"
	repo, reference := hit.Repo, hit.Target
	_, location, hasScheme := strings.Cut(hit.Target, "://")
	location = strings.TrimSuffix(location, "/")
	parsed, _ := ghlink.Parse(hit.Target)
	if hasScheme {
		if !parsed.IsThread() || len(parsed.Path) != 1 {
			return []string{location}, []string{location}
		}
		repo, reference = parsed.Repo, parsed.Path[0]
	}
	bare := "#" + reference[:min(len(reference), ghlink.MinSHADigits)]
	qualified := strings.ToLower(repo) + bare
	switch {
	case repo == "":
		return []string{bare, anyRepo + bare}, []string{bare}
	case parsed.Fragment != "":
		return []string{location, qualified, bare}, []string{location}
	}
	return []string{qualified, bare}, []string{qualified, anyRepo + bare}
}
