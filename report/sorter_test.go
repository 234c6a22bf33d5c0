package report

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func withSmallRuns(t *testing.T, tempDir string) {
	t.Helper()
	t.Setenv("TMPDIR", tempDir)
	t.Setenv("TMP", tempDir)
	usual := maxPendingBytes
	maxPendingBytes = 500
	t.Cleanup(func() { maxPendingBytes = usual })
}

func TestSorterSortsMoreThanItHolds(t *testing.T) {
	dir := t.TempDir()
	withSmallRuns(t, dir)
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // The test must be repeatable.
	var s sorter
	var want [][]string
	for range 1000 {
		record := []string{strings.Repeat("a", random.IntN(4)), descending(random.IntN(200)), "line\nbreak", ""}
		want = append(want, record)
		s.add(record...)
	}
	slices.SortFunc(want, slices.Compare)
	for range 2 {
		var got [][]string
		for fields := range s.all {
			got = append(got, slices.Clone(fields))
		}
		if s.err != nil || len(s.runs) < 10 || !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("%d records from %d runs are out of order, or %v", len(got), len(s.runs), s.err)
		}
	}
	if err := s.close(); err != nil {
		t.Error(err)
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("%s is left behind", left[0].Name())
	}
}

func TestSorterTellsOfAFileThatItCannotWrite(t *testing.T) {
	withSmallRuns(t, filepath.Join(t.TempDir(), "missing"))
	var s sorter
	s.add(strings.Repeat("a", 1000))
	if err := s.close(); err == nil || !strings.Contains(err.Error(), "TMPDIR") {
		t.Errorf("the error is %v", err)
	}
}
