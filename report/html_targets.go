package report

import (
	"hash/maphash"
	"iter"
	"net/url"
	"strings"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

// An htmlTarget is the occurrences that share an address and a verdict.
type htmlTarget struct {
	htmlKey
	Places []htmlPlace `json:"places"`
}

type htmlKey struct {
	Address string       `json:"address"`
	Kind    extract.Kind `json:"kind"`
	Host    string       `json:"host,omitempty"`
	verdict.Verdict
}

type htmlPlace struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
	Known  bool   `json:"known,omitempty"`
}

func htmlKeyOf(row *row) htmlKey {
	key := htmlKey{row.address(), row.Kind, hostOf(row.URL), row.Verdict}
	if key.ResolvedURL == key.Address || key.ResolvedURL == key.Suggestion {
		key.ResolvedURL = ""
	}
	return key
}

func hostOf(address string) string {
	if u, err := url.Parse(address); err == nil {
		return strings.ToLower(u.Hostname())
	}
	return ""
}

// targets builds one target at a time: a million at once would take more memory than the findings do.
func (r *Report) targets() iter.Seq2[int, htmlTarget] {
	return func(yield func(int, htmlTarget) bool) {
		for n, group := range r.groups() {
			var target htmlTarget
			for _, i := range group {
				row := rowOf(&r.Findings[i])
				if target.Places == nil {
					target.htmlKey = htmlKeyOf(&row)
				}
				target.Places = append(target.Places, htmlPlace{row.File, row.Line, row.Column, row.Known})
			}
			if !yield(n, target) {
				return
			}
		}
	}
}

// groups returns the indexes of each target's findings.
func (r *Report) groups() (groups [][]int) {
	// Two hashes stand in for a key, which is many times their size.
	first, second := maphash.MakeSeed(), maphash.MakeSeed()
	numbers := map[[2]uint64]int{}
	for i := range r.Findings {
		row := rowOf(&r.Findings[i])
		key := htmlKeyOf(&row)
		hash := [2]uint64{maphash.Comparable(first, key), maphash.Comparable(second, key)}
		n, seen := numbers[hash]
		if !seen {
			n, numbers[hash], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[n] = append(groups[n], i)
	}
	return groups
}
