package check

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/address"
)

// A Shard is one of Count parts of a run, counted from 1. The zero Shard is the whole.
type Shard struct{ Index, Count int }

// Contains reports whether the link belongs to this shard. All links to a host
// share one, so limits hold across machines; GitHub is split by repository.
func (s Shard) Contains(link extract.Link) bool {
	if s.Count <= 1 {
		return true
	}
	key := link.File
	if link.GitHub != nil {
		key = strings.ToLower(cmp.Or(link.GitHub.Repo, "github.com"))
	} else if link.Kind != extract.KindLocal && link.URL != "" {
		key = address.Hostname(link.URL)
	}
	sum := sha256.Sum256([]byte(key))
	return int(binary.BigEndian.Uint32(sum[:])>>1)%s.Count == s.Index-1
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// MarshalText returns "I/N".
func (s Shard) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText parses "I/N".
func (s *Shard) UnmarshalText(text []byte) error {
	first, second, _ := strings.Cut(string(text), "/")
	index, indexErr := strconv.Atoi(first)
	count, countErr := strconv.Atoi(second)
	if indexErr != nil || countErr != nil || index < 1 || index > count {
		return fmt.Errorf("%q is not a shard: use I/N, with I from 1 to N", text)
	}
	*s = Shard{index, count}
	return nil
}
