package cache_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gofrs/flock"

	"github.com/linkvet/linkvet/check/internal/remote/cache"
	"github.com/linkvet/linkvet/check/verdict"
)

const day = 24 * time.Hour

var ok = verdict.Verdict{Status: verdict.OK}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func open(tb testing.TB, path string) *cache.Cache {
	tb.Helper()
	c, err := cache.Open(path, cache.Options{TTL: day, Warn: func(string) {}})
	must(tb, err)
	return c
}

func address(n int) string { return fmt.Sprintf("https://a.org/posts/%d", n) }

func fill(tb testing.TB, path string, count int, v verdict.Verdict) {
	tb.Helper()
	c := open(tb, path)
	for n := range count {
		c.Put(address(n), v)
	}
	must(tb, c.Close())
}

// fresh counts the addresses that a new run would find.
func fresh(t *testing.T, path string, count int) (found int) {
	t.Helper()
	c := open(t, path)
	defer c.Close()
	for n := range count {
		if _, ok := c.Get(address(n)); ok {
			found++
		}
	}
	return found
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return string(content)
}

func TestEntriesAreWrittenBeforeTheRunEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "cache")
		running := open(t, path)
		defer running.Close()
		for n := range 3 {
			running.Put(address(n), ok)
			time.Sleep(2 * time.Second)
			if fresh(t, path, 3) != n+1 {
				t.Errorf("entry %d is not in the file", n)
			}
		}
	})
}

func TestEntriesDoNotExpireTogether(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path, start := filepath.Join(t.TempDir(), "cache"), time.Now()
		fill(t, path, 1000, ok)
		for _, c := range []struct{ hours, least, most int }{{17, 1000, 1000}, {21, 400, 600}, {24, 0, 0}} {
			time.Sleep(time.Until(start.Add(time.Duration(c.hours) * time.Hour)))
			if found := fresh(t, path, 1000); found < c.least || found > c.most {
				t.Errorf("%d entries hold after %d hours", found, c.hours)
			}
		}
		if content := read(t, path); strings.Contains(content, "a.org") {
			t.Errorf("%d bytes of expired entries are left", len(content))
		}
	})
}

func TestLatestEntryCounts(t *testing.T) {
	path := filepath.Join(t.TempDir(), "cache")
	fill(t, path, 10, ok)
	fill(t, path, 10, verdict.For(verdict.Renamed, "renamed"))
	c := open(t, path)
	defer c.Close()
	if v, _ := c.Get(address(3)); v.Status != verdict.Moved || strings.Count(read(t, path), "\n") != 11 {
		t.Errorf("got %+v from:\n%s", v, read(t, path))
	}
}

func TestFileAsItMayBeFound(t *testing.T) {
	for name, c := range map[string]struct {
		change func(string) string
		want   int
	}{
		"CRLF":          {strings.NewReplacer("\n", "\r\n").Replace, 5},
		"spaced out":    {strings.NewReplacer(`":`, `": `).Replace, 5},
		"no last break": {strings.TrimSpace, 5},
		"cut by a kill": {func(s string) string { return s[:len(s)-9] }, 4},
		"a BOM":         {func(s string) string { return "\ufeff" + s }, 5},
		"half a header": {func(s string) string { return s[:20] }, 1},
		"a vast line":   {func(s string) string { return s + strings.Repeat("x", 3<<20) }, 5},
	} {
		path := filepath.Join(t.TempDir(), "cache")
		fill(t, path, 4, ok)
		must(t, os.WriteFile(path, []byte(c.change(read(t, path))), 0o600))
		next := open(t, path)
		next.Put(address(4), ok)
		must(t, next.Close())
		if found := fresh(t, path, 5); found != c.want {
			t.Errorf("%s: %d entries, want %d", name, found, c.want)
		}
	}
}

func TestSecretsAreNotKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "cache")
	c := open(t, path)
	c.Put("https://a.org/?token=hunter2", ok)
	c.Put("https://hunter2@a.org/", ok)
	c.Put(address(0), verdict.Verdict{Status: verdict.OK, ResolvedURL: "https://b.org/f?X-Amz-Signature=hunter2"})
	c.Put(address(1), verdict.For(verdict.PermanentRedirect,
		"it redirects permanently to https://b.org/?access_token=hunter2"))
	must(t, c.Close())
	if content := read(t, path); strings.Contains(content, "hunter2") {
		t.Error(content)
	}
}

func TestSecretsThatTheFirstReleaseKeptAreRemoved(t *testing.T) {
	path := filepath.Join(t.TempDir(), "cache")
	fill(t, path, 20, ok)
	must(t, os.WriteFile(path, []byte(strings.Replace(read(t, path), address(7), address(7)+"?token=hunter2", 1)), 0o600))
	if found := fresh(t, path, 20); found != 19 || strings.Contains(read(t, path), "hunter2") {
		t.Errorf("%d entries hold in:\n%s", found, read(t, path))
	}
}

func TestLookUpDoesNotWaitForAnotherRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "cache")
		fill(t, path, 1, ok)
		otherRun, c := flock.New(path+".lock"), open(t, path)
		must(t, otherRun.Lock())
		c.Put(address(1), ok)
		time.Sleep(5 * time.Second)
		if _, found := c.Get(address(0)); !found {
			t.Error("the entry is lost")
		}
		must(t, otherRun.Close())
		time.Sleep(time.Second)
		must(t, c.Close())
		if found := fresh(t, path, 2); found != 2 {
			t.Errorf("%d entries, want 2", found)
		}
	})
}

func TestSymbolicLinksAreRefused(t *testing.T) {
	for _, link := range []string{"cache", "cache.lock"} {
		dir := t.TempDir()
		if err := os.Symlink("elsewhere", filepath.Join(dir, link)); err != nil {
			t.Skip(err)
		}
		if _, err := cache.Open(filepath.Join(dir, "cache"), cache.Options{TTL: day}); err == nil ||
			!strings.Contains(err.Error(), "symbolic link") {
			t.Errorf("%s: the error is %v", link, err)
		}
	}
}

func BenchmarkOpen(b *testing.B) {
	path := filepath.Join(b.TempDir(), "cache")
	fill(b, path, 1_000_000, verdict.Verdict{
		Status: verdict.OK, HTTPStatus: 200, ResolvedURL: address(123456), Title: "The title of a post",
	})
	for b.Loop() {
		must(b, open(b, path).Close())
	}
}
