package report

import (
	"slices"

	"github.com/linkvet/linkvet/check"
)

// A shortlist keeps the most urgent findings, up to a limit.
type shortlist struct {
	report *Report
	limit  int
	// byRank has the findings of each rank in the order in which they came. The lowest rank is the most urgent.
	byRank        [3 * len(byUrgency)][]*check.Finding
	kept, dropped int
}

func (s *shortlist) add(f *check.Finding) {
	rank := s.report.rankOf(f)
	if s.kept == s.limit {
		s.dropped++
		last := len(s.byRank) - 1
		for len(s.byRank[last]) == 0 {
			last--
		}
		if rank >= last {
			return
		}
		s.byRank[last] = slices.Delete(s.byRank[last], len(s.byRank[last])-1, len(s.byRank[last]))
		s.kept--
	}
	s.byRank[rank] = append(s.byRank[rank], new(*f))
	s.kept++
}

func (s *shortlist) sorted() []*check.Finding { return slices.Concat(s.byRank[:]...) }

// rankOf puts what fails the run first, then what the baseline does not list, and then goes by status.
func (r *Report) rankOf(f *check.Finding) int {
	class := 1
	if r.Fails(f) {
		class = 0
	} else if f.Known {
		class = 2
	}
	return class*len(byUrgency) + urgency(f.Status)
}
