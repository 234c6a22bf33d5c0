package report

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/stored"
)

// Saved is a report that was written as [JSON], or several that were merged. Its findings stay in the files until they are asked for.
type Saved struct {
	// Report has no Findings.
	Report
	// Inputs are the files that have findings.
	Inputs []string
	// OmitsDescriptions makes the findings come without labels and context, which are slow to search for secrets.
	OmitsDescriptions bool

	sources []io.ReadSeeker
	err     error
}

// Open reads a saved report through once, to see that it is whole.
func Open(source io.ReadSeeker) (*Saved, error) {
	type members struct {
		jsonHead
		jsonTail
	}
	type essentials struct {
		File   string         `json:"file"`
		Status verdict.Status `json:"status"`
	}
	s := &Saved{sources: []io.ReadSeeker{source}}
	count := 0
	saved, err := stored.Read[members](source, stored.Report, findingsMember, func(f *essentials) error {
		count++
		if f.Status == "" {
			return fmt.Errorf("finding %d has no status", count)
		}
		if len(s.Inputs) == 0 || f.File != s.Inputs[len(s.Inputs)-1] {
			s.Inputs = append(s.Inputs, f.File)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	s.Report = Report{
		Shard: saved.Shard, Fingerprint: saved.Fingerprint, Columns: saved.Columns,
		Dir: saved.Dir, Files: saved.Files, PassedOver: PassedOver{saved.PassedOver, saved.PassedOverCauses},
		FailOn: slices.Concat(saved.FailOn, saved.FailOnDrift), Problems: saved.Problems,
	}
	return s, nil
}

// Merge joins the reports of all the shards of a run into the report that one run
// would have given. A single unsharded report is returned as it is.
func Merge(parts []*Saved) (*Saved, error) {
	if len(parts) == 0 {
		return nil, errors.New("there are no reports to merge")
	}
	parts = slices.SortedStableFunc(slices.Values(parts), func(a, b *Saved) int { return a.Shard.Index - b.Shard.Index })
	if err := checkShards(parts); err != nil {
		return nil, err
	}
	merged := &Saved{Report: Report{FailOn: parts[0].FailOn, Dir: parts[0].Dir, Columns: parts[0].Columns}}
	for _, part := range parts {
		merged.sources = append(merged.sources, part.sources...)
		merged.Inputs = append(merged.Inputs, part.Inputs...)
		merged.Files = max(merged.Files, part.Files)
		if part.PassedOver.Files > merged.PassedOver.Files {
			merged.PassedOver = part.PassedOver
		}
		for _, problem := range part.Problems {
			if !slices.Contains(merged.Problems, problem) {
				merged.Problems = append(merged.Problems, problem)
			}
		}
	}
	return merged, nil
}

// checkShards expects parts in the order of their shards.
func checkShards(parts []*Saved) error {
	count := parts[0].Shard.Count
	if count == 0 && len(parts) > 1 {
		return errors.New("a report that is not a shard cannot be merged with another")
	}
	// A shard that was interrupted, or stored without one, has no fingerprint.
	marked := slices.MaxFunc(parts, func(a, b *Saved) int { return len(a.Fingerprint) - len(b.Fingerprint) })
	for i, part := range parts[1:] {
		switch {
		case part.Fingerprint != "" && part.Fingerprint != marked.Fingerprint:
			return fmt.Errorf("shards %s and %s are not of the same run: their inputs or flags differ", marked.Shard, part.Shard)
		case part.Shard.Count != count || !slices.Equal(part.FailOn, parts[0].FailOn):
			return fmt.Errorf("shards %s and %s are not of the same run", parts[0].Shard, part.Shard)
		case part.Shard == parts[i].Shard:
			return fmt.Errorf("shard %s is given twice", part.Shard)
		}
	}
	for i := range count {
		if i == len(parts) || parts[i].Shard.Index != i+1 {
			return fmt.Errorf("shard %d/%d is missing", i+1, count)
		}
	}
	return nil
}

// All yields the findings, whose links have no byte ranges. Afterwards, check [Saved.Err].
func (s *Saved) All(yield func(check.Finding) bool) {
	var parts []iter.Seq[check.Finding]
	for _, source := range s.sources {
		parts = append(parts, s.findingsIn(source))
	}
	mergeSorted(parts, check.Compare)(yield)
}

// Err returns the error that made [Saved.All] leave findings out, if one did.
func (s *Saved) Err() error { return s.err }

var errStopped = errors.New("no more findings are wanted")

func (s *Saved) findingsIn(source io.ReadSeeker) iter.Seq[check.Finding] {
	return func(yield func(check.Finding) bool) {
		_, seekErr := source.Seek(0, io.SeekStart)
		_, err := stored.Read[stored.Header](source, stored.Report, findingsMember, func(r *row) error {
			if s.OmitsDescriptions {
				r.Label = ""
				r.Context = ""
			}
			if s.err != nil || !yield(r.finding()) {
				return errStopped
			}
			return nil
		})
		if !errors.Is(err, errStopped) {
			s.err = cmp.Or(s.err, seekErr, err)
		}
	}
}
