package report

import (
	"cmp"
	"encoding/json"
	"hash/maphash"
	"html/template"
	"iter"
	"strings"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/printable"
)

// An htmlTarget is the links that share an address and a verdict.
// html/script/data.js describes it for the page's script.
type htmlTarget struct {
	Address string       `json:"address"`
	Kind    extract.Kind `json:"kind"`
	Host    string       `json:"host,omitempty"`
	Tile    tile         `json:"tile"`
	verdict.Verdict
	Places []htmlPlace `json:"places"`
}

// An htmlPlace is where one link is written.
type htmlPlace struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Record  string `json:"record,omitempty"`
	Field   string `json:"field,omitempty"`
	Label   string `json:"label,omitempty"`
	Context string `json:"context,omitempty"`
	Known   bool   `json:"known,omitempty"`
}

// JSON is safe inside a script element, since encoding/json escapes "<".
func (t htmlTarget) JSON() (template.JS, error) {
	encoded, err := json.Marshal(t)
	return template.JS(printable.WithoutCommandsInJSON(encoded)), err //nolint:gosec // See above.
}

func htmlTargetOf(r *row) htmlTarget {
	t := htmlTarget{
		Address: r.address(), Kind: r.Kind, Host: groupNames[ByHost](r), Tile: tileOf(&r.Verdict), Verdict: r.Verdict,
	}
	t.Repo = groupNames[ByRepo](r)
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
		Label: textIf(r.Label != r.address(), r.Label), Context: contextOf(r),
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
func (r *Report) targets() iter.Seq2[int, htmlTarget] {
	return func(yield func(int, htmlTarget) bool) {
		// GitHub ignores letter case, so a repository's first spelling stands for all.
		spellings := map[string]string{}
		for n, indexes := range r.findingsByTarget() {
			var target htmlTarget
			for _, i := range indexes {
				row := rowOf(&r.Findings[i])
				if target.Places == nil {
					target = htmlTargetOf(&row)
				}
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
	written, resolved string // "setup.md" is another target in each folder
	kind              extract.Kind
	verdict           verdict.Verdict
	excerpt           verdict.Excerpt
}

func targetKeyOf(r *row) targetKey {
	key := targetKey{written: r.address(), resolved: targetOf(r), kind: r.Kind, verdict: r.Verdict}
	if r.Excerpt != nil {
		key.excerpt, key.verdict.Excerpt = *r.Excerpt, nil // Compare the lines, not the pointer.
	}
	return key
}

// findingsByTarget returns the indexes of each target's findings.
func (r *Report) findingsByTarget() [][]int {
	var targets [][]int
	// Two hashes stand in for a key, which is many times their size.
	first, second := maphash.MakeSeed(), maphash.MakeSeed()
	numbers := map[[2]uint64]int{}
	for i := range r.Findings {
		row := rowOf(&r.Findings[i])
		key := targetKeyOf(&row)
		hash := [2]uint64{maphash.Comparable(first, key), maphash.Comparable(second, key)}
		n, seen := numbers[hash]
		if !seen {
			n, numbers[hash], targets = len(targets), len(targets), append(targets, nil)
		}
		targets[n] = append(targets[n], i)
	}
	return targets
}
