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

// An occurrence is a target in one post, which is known by its id or else by its object.
// With neither, it is the target anywhere in the record.
type occurrence struct {
	target string
	id     string
	post   *object
}

func (p *pending) inPost(target string) occurrence {
	post := p.object
	for !post.isElement && !post.hasPostText {
		post = post.parent
	}
	if slices.ContainsFunc(post.facts, func(known fact) bool { return known.role == roleID }) {
		return occurrence{target: target, id: p.Record}
	}
	return occurrence{target: target, post: post}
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
			own, shownAs := p.namesOf(hit)
			for _, name := range append(shownAs, own) {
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
			name, _ := p.namesOf(hit)
			// An index of links is nested in objects of its own, so it is compared with the whole record.
			key := occurrence{target: name}
			if p.markup != loneAddress {
				key = p.inPost(name)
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

// namesOf returns what a link leads to, and the other names that a renderer may give it.
// That makes an address of #12, and shows a thread or one of its comments as #12 or as o/r#12.
func (p *pending) namesOf(hit scan.Hit) (name string, shownAs []string) {
	_, location, hasScheme := strings.Cut(hit.Target, "://")
	location = strings.TrimSuffix(location, "/")
	parsed, _ := ghlink.Parse(hit.Target)
	switch {
	case !hasScheme:
		return referenceName(cmp.Or(hit.Repo, p.Repo, p.OwnRepo), hit.Target), []string{referenceName("", hit.Target)}
	case !parsed.IsThread() || len(parsed.Path) != 1:
		return location, nil
	}
	thread, bare := referenceName(parsed.Repo, parsed.Path[0]), referenceName("", parsed.Path[0])
	if parsed.Fragment != "" {
		return location, []string{thread, bare}
	}
	return thread, []string{bare}
}

// referenceName is the same for a SHA of any length.
func referenceName(repo, numberOrSHA string) string {
	return strings.ToLower(repo) + "#" + numberOrSHA[:min(len(numberOrSHA), ghlink.MinSHADigits)]
}
