package report

import (
	"cmp"
	"encoding/json"
	"hash/maphash"
	"html/template"
	"iter"
	"strings"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/sanitize"
)

// An htmlTarget is the links that share an address and a verdict.
// html/script/data.js describes it for the page's script.
type htmlTarget struct {
	Address string       `json:"address"`
	Kind    extract.Kind `json:"kind"`
	Host    string       `json:"host,omitempty"`
	Tile    tile         `json:"tile"`
	verdict.Verdict
	Advice string      `json:"advice,omitempty"`
	Places []htmlPlace `json:"places"`
}

// An htmlPlace is where one link is written.
type htmlPlace struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
	// Written is the link as it stands there, if that is not the target's address.
	Written string `json:"written,omitempty"`
	Record  string `json:"record,omitempty"`
	Field   string `json:"field,omitempty"`
	Label   string `json:"label,omitempty"`
	Context string `json:"context,omitempty"`
	Known   bool   `json:"known,omitempty"`
}

// JSON is safe inside a script element, since encoding/json escapes "<".
func (t htmlTarget) JSON() (template.JS, error) {
	encoded, err := json.Marshal(t)
	return template.JS(sanitize.WithoutCommandsInJSON(encoded)), err //nolint:gosec // See above.
}

func htmlTargetOf(r *row) htmlTarget {
	t := htmlTarget{
		Address: r.target(), Kind: r.Kind, Host: r.host(), Tile: tileOf(&r.Verdict), Verdict: r.Verdict,
	}
	t.Repo = r.repo()
	if r.Status == verdict.Suspect || r.Status == verdict.Unverified {
		t.Advice = r.Reason.Advice()
	}
	if t.ResolvedURL == t.Address || t.ResolvedURL == t.Suggestion || t.Status == verdict.Broken {
		t.ResolvedURL = ""
	}
	if t.DriftURL != "" {
		t.Detail = strings.ReplaceAll(t.Detail, t.DriftURL, "the new address below")
	}
	return t
}

func htmlPlaceOf(r *row) htmlPlace {
	return htmlPlace{
		File: r.File, Line: r.Line, Column: r.Column, Record: r.Record, Field: r.Field, Known: r.Known,
		Written: textIf(r.address() != r.target(), r.address()),
		Label:   textIf(r.Label != r.address(), r.Label), Context: contextOf(r),
	}
}

// contextOf leaves out the address where markup encloses it. The row shows it
// already, and it would crowd out the words.
func contextOf(r *row) string {
	if r.Context == "" || r.Context == r.address() {
		return ""
	}
	context := strings.ReplaceAll(r.Context, "("+r.Text+")", "(…)")
	return strings.ReplaceAll(context, `"`+r.Text+`"`, `"…"`)
}

// targets builds one target at a time: a million at once would take more memory than the findings do.
func (e *htmlEncoder) targets() iter.Seq2[int, htmlTarget] {
	return func(yield func(int, htmlTarget) bool) {
		// GitHub ignores letter case, so a repository's first spelling stands for all.
		spellings := map[string]string{}
		for n, findings := range e.findingsByTarget() {
			var target htmlTarget
			for _, f := range findings {
				row := e.report.rowOf(f)
				if target.Places == nil {
					target = htmlTargetOf(&row)
				}
				// A relative repair holds in one folder only. The detail names the file.
				target.Suggestion = textIf(row.Suggestion == target.Suggestion, row.Suggestion)
				target.Places = append(target.Places, htmlPlaceOf(&row))
			}
			repo := strings.ToLower(target.Repo)
			target.Repo = cmp.Or(spellings[repo], target.Repo)
			spellings[repo] = target.Repo
			if !yield(n, target) {
				return
			}
		}
	}
}

// A targetKey is equal for links that share a row.
type targetKey struct {
	target  string
	kind    extract.Kind
	verdict verdict.Verdict
	excerpt verdict.Excerpt
}

func targetKeyOf(r *row) targetKey {
	key := targetKey{target: r.target(), kind: r.Kind, verdict: r.Verdict}
	if r.Kind == extract.KindLocal {
		key.verdict.Suggestion, key.verdict.Detail = "", "" // They depend on the spelling.
	}
	if r.Excerpt != nil {
		key.excerpt, key.verdict.Excerpt = *r.Excerpt, nil // Compare the lines, not the pointer.
	}
	return key
}

func (e *htmlEncoder) findingsByTarget() (targets [][]*check.Finding) {
	// Two hashes stand in for a key, which is many times their size.
	first, second := maphash.MakeSeed(), maphash.MakeSeed()
	numbers := map[[2]uint64]int{}
	for _, f := range e.findings {
		row := e.report.rowOf(f)
		key := targetKeyOf(&row)
		hash := [2]uint64{maphash.Comparable(first, key), maphash.Comparable(second, key)}
		n, seen := numbers[hash]
		if !seen {
			n, numbers[hash], targets = len(targets), len(targets), append(targets, nil)
		}
		targets[n] = append(targets[n], f)
	}
	return targets
}
