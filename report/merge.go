package report

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/linkvet/linkvet/check"
)

// Merge joins the reports of all the shards of a run into the report that one run
// would have given, and its findings. A single unsharded report is returned as it is.
// After the findings, check each part's [Saved.Err].
func Merge(parts []*Saved) (Report, iter.Seq[check.Finding], error) {
	if len(parts) == 0 {
		return Report{}, nil, errors.New("there are no reports to merge")
	}
	parts = slices.Clone(parts)
	slices.SortStableFunc(parts, func(a, b *Saved) int { return a.Shard.Index - b.Shard.Index })
	if err := checkShards(parts); err != nil {
		return Report{}, nil, err
	}
	merged := Report{FailOn: parts[0].FailOn, Dir: parts[0].Dir, Columns: parts[0].Columns}
	var findings []iter.Seq[check.Finding]
	for _, part := range parts {
		findings = append(findings, part.All)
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
	return merged, mergeSorted(findings, check.Compare), nil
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
