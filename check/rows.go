package check

import (
	"context"
	"iter"

	"github.com/linkvet/linkvet/check/internal/local"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

// A row is an occurrence whose verdict may not be in yet. Occurrences of one
// target share it.
type row struct {
	link    extract.Link
	verdict *verdict.Verdict
}

// rows come in chunks: growing one slice to a million would hold it twice over.
type rows struct {
	chunks [][]row
	count  int
}

func (all *rows) add(r row) {
	const chunkRows = 1024
	if all.count%chunkRows == 0 {
		all.chunks = append(all.chunks, make([]row, 0, chunkRows))
	}
	last := &all.chunks[len(all.chunks)-1]
	*last = append(*last, r)
	all.count++
}

// collect routes each link to the checker for its kind.
func collect(ctx context.Context, links iter.Seq2[extract.Link, error], opts *Options, r *remote) (all rows, errs []error) {
	files := local.Checker{Site: opts.Site}
	for link, err := range links {
		if err != nil {
			errs = append(errs, err)
			continue
		}
		v := opts.ruleFor(link)
		switch {
		case v != nil:
		case link.Kind == extract.KindLocal:
			v = new(files.Check(link))
		default:
			v = r.enqueue(ctx, link.URL)
		}
		all.add(row{link, v})
	}
	return all, errs
}

// findings fans the verdicts back out to their occurrences.
func (all *rows) findings() []Finding {
	findings := make([]Finding, 0, all.count)
	for i, chunk := range all.chunks {
		for _, r := range chunk {
			findings = append(findings, Finding{Link: r.link, Verdict: forOccurrence(r.link, *r.verdict)})
		}
		all.chunks[i] = nil
	}
	return findings
}

// forOccurrence softens a miss where the occurrence may not have meant that target.
func forOccurrence(link extract.Link, v verdict.Verdict) verdict.Verdict {
	switch {
	case v.Status != verdict.Broken && v.Status != verdict.Suspect || v.Reason == verdict.PrivateRepository:
	case link.IsBareReference():
		if v.Reason != verdict.Gone && v.Reason != verdict.TakenDown {
			v.Status, v.Reason, v.Suggestion = verdict.Suspect, verdict.UnmatchedReference, ""
		}
	case link.Truncated:
		v.Status, v.Reason, v.Suggestion = verdict.Unverified, verdict.Truncated, ""
		v.Detail = "the address may be cut off: " + v.Detail
	}
	return v
}
