package report

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
)

// maxSARIFResults is as many as code scanning accepts in one run.
const maxSARIFResults = 25_000

// driftRule is the one rule that is not a reason.
const driftRule = "drift"

type sarifLog struct {
	Schema  string `json:"$schema"`
	Version string `json:"version"`
	Runs    [1]struct {
		Tool struct {
			Driver struct {
				Name  string      `json:"name"`
				Rules []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		Invocations [1]struct {
			ExecutionSuccessful bool                `json:"executionSuccessful"`
			Notifications       []sarifNotification `json:"toolExecutionNotifications,omitempty"`
		} `json:"invocations"`
		ColumnKind string        `json:"columnKind"`
		Results    []sarifResult `json:"results"`
	} `json:"runs"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifRule struct {
	ID               string    `json:"id"`
	ShortDescription sarifText `json:"shortDescription"`
	FullDescription  sarifText `json:"fullDescription"`
	Help             sarifText `json:"help"`
}

type sarifNotification struct {
	Message sarifText `json:"message"`
}

type sarifResult struct {
	RuleID        string    `json:"ruleId"`
	Level         string    `json:"level"`
	BaselineState string    `json:"baselineState,omitempty"`
	Message       sarifText `json:"message"`
	Locations     [1]struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region sarifRegion `json:"region"`
		} `json:"physicalLocation"`
	} `json:"locations"`
	// upload-sarif adds a primaryLocationLineHash, and warns of each one that it did not compute itself.
	Fingerprints struct {
		Link string `json:"linkvetLink/v1"`
	} `json:"partialFingerprints"`
}

type sarifRegion struct {
	StartLine   int `json:"startLine"`
	StartColumn int `json:"startColumn"`
	EndLine     int `json:"endLine"`
	EndColumn   int `json:"endColumn"`
}

// In a SARIF message, brackets make links and braces make placeholders.
var escapeSARIF = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

// newSARIFEncoder holds the findings that need attention, so that it can put the failing ones first.
func newSARIFEncoder(w *Writer) encoder {
	notable := shortlist{report: w.report, limit: maxSARIFResults}
	add := func(f *check.Finding) {
		isNotable := w.report.Fails(f) || needsAttention(&f.Verdict)
		hasRule := f.Reason != "" || f.Drift != ""
		if isNotable && hasRule {
			notable.add(f)
		}
	}
	return encoder{add, func() error { return w.writeSARIF(&notable) }}
}

func (w *Writer) writeSARIF(notable *shortlist) error {
	r := w.report
	log := sarifLog{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0"}
	run := &log.Runs[0]
	run.Tool.Driver.Name = "linkvet"
	run.Tool.Driver.Rules = sarifRules()
	run.ColumnKind = "unicodeCodePoints"

	notes := append(r.problems(), w.citations.Notes()...)
	if notable.dropped > 0 {
		notes = append(notes, plural(notable.dropped, "finding")+" did not fit")
	}
	invocation := &run.Invocations[0]
	invocation.ExecutionSuccessful = len(r.Problems) == 0
	for _, note := range notes {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{sarifText{escapeSARIF.Replace(note)}})
	}

	run.Results = []sarifResult{}
	repeats := map[string]int{}
	for _, f := range notable.sorted() {
		// With no line in it, the fingerprint follows an alert through edits.
		row := w.rowOf(f)
		link := r.fromRoot(row.File) + "\n" + row.address()
		repeats[link]++
		result := r.sarifResultOf(f, row)
		result.Fingerprints.Link = fmt.Sprintf("%.8x:%d", sha256.Sum256([]byte(link)), repeats[link])
		run.Results = append(run.Results, result)
	}

	encoder := json.NewEncoder(w.out)
	encoder.SetIndent("", " ")
	return encoder.Encode(log)
}

func sarifRules() (rules []sarifRule) {
	add := func(id, meaning, advice string) {
		meaning = capitalized(meaning)
		rules = append(rules, sarifRule{id, sarifText{meaning}, sarifText{meaning + "."}, sarifText{meaning + ". " + advice + "."}})
	}
	for _, reason := range verdict.Reasons() {
		add(string(reason), reason.Meaning(), reason.Advice())
	}
	add(driftRule, "the cited lines have moved or changed on the default branch",
		"Check that the text around the link still holds")
	return rules
}

func (r *Report) sarifResultOf(f *check.Finding, row *row) sarifResult {
	result := sarifResult{
		RuleID: cmp.Or(string(row.Reason), driftRule), Level: "note", Message: sarifText{escapeSARIF.Replace(row.message())},
	}
	switch {
	case f.Known:
		result.BaselineState = "unchanged"
	case r.Fails(f):
		result.Level = "error"
	case f.Status != verdict.Unverified && f.Status != verdict.Moved && f.Status != verdict.OK:
		result.Level = "warning"
	}

	region := sarifRegion{row.Line, row.Column, row.Line + strings.Count(row.Text, "\n"), row.Column}
	lastLine := row.Text[strings.LastIndexByte(row.Text, '\n')+1:]
	if lastLine != row.Text {
		region.EndColumn = 1
	}
	region.EndColumn += utf8.RuneCountInString(lastLine)
	at := &result.Locations[0].Physical
	at.Artifact.URI = fileURI(r.fromRoot(row.File))
	at.Region = region
	return result
}

// fileURI names a page as host/path, since code scanning refuses a whole upload for one location with a scheme.
func fileURI(file string) string {
	if page, err := url.Parse(file); err == nil && page.Host != "" {
		return strings.ReplaceAll(page.Host+page.RequestURI(), ":", "%3A")
	}
	return (&url.URL{Path: file}).String()
}
