package report

import (
	"cmp"
	"encoding/json"
	"html/template"
	"strings"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/sanitize"
)

// An htmlTarget is the links that share a row. html/script/data.js describes it for the page's script.
type htmlTarget struct {
	htmlRowKey
	Host string `json:"host,omitempty"`
	Repo string `json:"repo,omitempty"`
	// FormerRepo is the name in the address, if the repository has been renamed.
	FormerRepo string         `json:"former_repo,omitempty"`
	Advice     string         `json:"advice,omitempty"`
	Evidence   []htmlEvidence `json:"evidence"`
	Places     []htmlPlace    `json:"places"`
}

// An htmlRowKey splits a target only if its links have different verdicts, as when one of them is in code.
type htmlRowKey struct {
	Address string         `json:"address"`
	Tile    verdict.Status `json:"tile"`
	Status  verdict.Status `json:"status"`
	Reason  verdict.Reason `json:"reason,omitempty"`
}

func htmlRowKeyOf(r *row) htmlRowKey {
	return htmlRowKey{r.target(), tileOf(&r.Verdict), r.Status, r.Reason}
}

// htmlEvidence is what can differ among the links of a row, with their anchors, folders and dates.
type htmlEvidence struct {
	Kind        extract.Kind    `json:"kind"`
	Detail      string          `json:"detail,omitempty"`
	Title       string          `json:"title,omitempty"`
	State       verdict.State   `json:"state,omitempty"`
	PushedAt    string          `json:"pushed_at,omitempty"`
	ResolvedURL string          `json:"resolved_url,omitempty"`
	Suggestion  string          `json:"suggestion,omitempty"`
	Drift       verdict.Drift   `json:"drift,omitempty"`
	DriftURL    string          `json:"drift_url,omitempty"`
	Excerpt     verdict.Excerpt `json:"excerpt,omitzero"`
	// Uncompared is why the cited lines were not compared.
	Uncompared string `json:"uncompared,omitempty"`
}

// An htmlPlace is where one link is written.
type htmlPlace struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
	// Evidence is an index into that of the target.
	Evidence int `json:"evidence_index,omitempty"`
	// Written is the link as it stands there, if that is not the target's address.
	Written    string            `json:"written,omitempty"`
	Record     string            `json:"record,omitempty"`
	RecordRepo string            `json:"record_repo,omitempty"`
	Field      string            `json:"field,omitempty"`
	Kept       map[string]string `json:"kept,omitempty"`
	Label      string            `json:"label,omitempty"`
	Context    string            `json:"context,omitempty"`
	Baseline   baselineState     `json:"baseline,omitempty"`
}

// A baselineState is empty for a finding that a baseline neither lists nor would record.
type baselineState string

const (
	stateNew   baselineState = "new"
	stateKnown baselineState = "known"
)

func htmlTargetOf(r *row) htmlTarget {
	isDoubtful := r.Status == verdict.Suspect || r.Status == verdict.Unverified
	return htmlTarget{
		htmlRowKey: htmlRowKeyOf(r), Host: r.host(), Repo: r.repo(), Advice: textIf(isDoubtful, r.Reason.Advice()),
		FormerRepo: textIf(!strings.EqualFold(r.writtenRepo(), r.repo()), r.writtenRepo()),
	}
}

func htmlEvidenceOf(r *row) htmlEvidence {
	e := htmlEvidence{
		Kind: r.Kind, Detail: r.Detail, Title: r.Title, State: r.State, PushedAt: r.PushedAt,
		Suggestion: r.Suggestion, Drift: r.Drift, DriftURL: r.DriftURL,
		Uncompared: textIf(r.Lack != verdict.LacksNothing, causeOfLack(r.Lack)),
	}
	isNoNews := r.ResolvedURL == r.URL || r.ResolvedURL == r.target() || r.ResolvedURL == r.Suggestion
	if !isNoNews && r.Status != verdict.Broken {
		e.ResolvedURL = r.ResolvedURL
	}
	if r.Excerpt != nil {
		e.Excerpt = *r.Excerpt
	}
	return e
}

func htmlPlaceOf(r *row) htmlPlace {
	return htmlPlace{
		File: r.File, Line: r.Line, Column: r.Column,
		Record: r.Record, RecordRepo: r.RecordRepo, Field: r.Field, Kept: r.Kept,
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

// TargetJSON builds one row at a time, to save memory. It is safe inside a script element, since encoding/json escapes "<".
func (p *htmlPage) TargetJSON(links []*check.Finding) (template.JS, error) {
	target := p.targetOf(links)
	repo := strings.ToLower(target.Repo)
	target.Repo = cmp.Or(p.repoSpellings[repo], target.Repo)
	p.repoSpellings[repo] = target.Repo
	encoded, err := json.Marshal(target)
	return template.JS(sanitize.WithoutCommandsInJSON(encoded)), err //nolint:gosec // See above.
}

// Rows has the links of each row of the table.
func (p *htmlPage) Rows() (rows [][]*check.Finding) {
	numbers := map[htmlRowKey]int{}
	for _, f := range p.listed() {
		key := htmlRowKeyOf(p.rowOf(f))
		if _, seen := numbers[key]; !seen {
			numbers[key] = len(rows)
			rows = append(rows, nil)
		}
		rows[numbers[key]] = append(rows[numbers[key]], f)
	}
	return rows
}

func (p *htmlPage) targetOf(links []*check.Finding) (target htmlTarget) {
	indexes := map[htmlEvidence]int{}
	for i, f := range links {
		r := p.rowOf(f)
		if i == 0 {
			target = htmlTargetOf(r)
		}
		evidence := htmlEvidenceOf(r)
		if _, seen := indexes[evidence]; !seen {
			indexes[evidence] = len(target.Evidence)
			target.Evidence = append(target.Evidence, evidence)
		}
		place := htmlPlaceOf(r)
		place.Evidence = indexes[evidence]
		if f.Known {
			place.Baseline = stateKnown
		} else if p.counts.known > 0 && p.report.isNew(f) {
			place.Baseline = stateNew
		}
		target.Places = append(target.Places, place)
	}
	return target
}
