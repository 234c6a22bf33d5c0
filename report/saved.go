package report

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/stored"
)

// Saved is a report that was written as [JSON]. Its findings stay in the file until they are asked for.
type Saved struct {
	// Report has no Findings.
	Report
	// Inputs are the files that have findings.
	Inputs []string
	// OmitsDescriptions makes the findings come without labels and context, which are slow to search for secrets.
	OmitsDescriptions bool

	source io.ReadSeeker
	err    error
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
	s := &Saved{source: source}
	count := 0
	saved, err := stored.Read[members](source, stored.Report, findingsMember, func(f *essentials) error {
		count++
		if f.Status == "" {
			return fmt.Errorf("a damaged report: finding %d has no status", count)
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

var errStopped = errors.New("no more findings are wanted")

// All yields the findings, whose links have no byte ranges. Afterwards, check [Saved.Err].
func (s *Saved) All(yield func(check.Finding) bool) {
	if _, s.err = s.source.Seek(0, io.SeekStart); s.err != nil {
		return
	}
	_, err := stored.Read[stored.Header](s.source, stored.Report, findingsMember, func(r *row) error {
		if s.OmitsDescriptions {
			r.Label = ""
			r.Context = ""
		}
		if !yield(r.finding()) {
			return errStopped
		}
		return nil
	})
	if !errors.Is(err, errStopped) {
		s.err = err
	}
}

// Err returns the error that ended [Saved.All] early, if one did.
func (s *Saved) Err() error { return s.err }
