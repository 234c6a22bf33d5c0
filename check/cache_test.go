package check_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/extract"
)

func readFile(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// withCache returns options with a cache file that has this content. Virtual time starts in 2000.
func withCache(t *testing.T, content string) check.Options {
	t.Helper()
	name := filepath.Join(t.TempDir(), "cache.jsonl")
	if content != "" {
		writeFile(t, name, content)
	}
	return check.Options{CacheFile: name, Token: goodToken}
}

func siteWithAMove() *network {
	return fakeGitHub{}.network(routes{"a.org/old": redirect(http.StatusMovedPermanently, "/new"), "a.org/new": page("New", ""), "slow.org/": hang})
}

var sampleLinks = []string{"https://a.org/old", gh + "acme/attic/issues/3"}

func TestCacheOfVersion1OpensWhole(t *testing.T) {
	n := siteWithAMove()
	cached := run(t, n, withCache(t, readFile(t, "testdata/cache-v1.jsonl")), sampleLinks...)
	assertEqual(t, len(n.requests("")), 0)
	assertEqual(t, cached.findings, run(t, n, withToken, sampleLinks...).findings)
}

func TestCacheKeepsNoFailureAndNoSecret(t *testing.T) {
	opts := withCache(t, "")
	opts.Hosts = map[string]check.Host{"lenient.org": {Accept: []int{404}}}
	run(t, siteWithAMove(), opts, append(sampleLinks, "https://lenient.org/", "https://a.org/none", "https://me:secret@a.org/new", gh+"acme/secret", "https://slow.org/")...)
	assertEqual(t, readFile(t, opts.CacheFile), readFile(t, "testdata/cache-v1.jsonl"))
}

func TestCachedResultsExpire(t *testing.T) {
	n := siteWithAMove()
	run(t, n, withCache(t, strings.ReplaceAll(readFile(t, "testdata/cache-v1.jsonl"), "2000-01-01", "1999-12-30")), sampleLinks[0])
	assertEqual(t, len(n.requests("a.org/old")), 1)
}

func TestInterruptedRunKeepsItsProgress(t *testing.T) {
	opts := withCache(t, "")
	runFor(t, time.Second, siteWithAMove(), opts, append(sampleLinks, "https://slow.org/")...)
	assertEqual(t, readFile(t, opts.CacheFile), readFile(t, "testdata/cache-v1.jsonl"))
}

func TestDamagedCacheCostsAWarning(t *testing.T) {
	sample := readFile(t, "testdata/cache-v1.jsonl")
	opts, n := withCache(t, sample[:len(sample)-20]), siteWithAMove()
	run(t, n, opts, sampleLinks...).assertOneWarning(t, "is damaged")
	assertEqual(t, len(n.requests("a.org")), 0)
	assertEqual(t, readFile(t, opts.CacheFile), sample)
}

func TestFileThatIsNoCacheIsKept(t *testing.T) {
	opts := withCache(t, "my notes")
	run(t, siteWithAMove(), opts, sampleLinks...)
	assertEqual(t, readFile(t, opts.CacheFile+".damaged"), "my notes")
}

func checkText(t *testing.T, text string, opts check.Options) error {
	t.Helper()
	opts.Transport = routes{"/": fine}.network()
	_, err := check.Links(t.Context(), extract.Read(strings.NewReader(text), "a.txt", extract.Options{}), opts)
	return err
}

func TestNewerCacheIsRefusedAndLeftAlone(t *testing.T) {
	const newer = `{"format":"linkvet-cache","version":2}` + "\n"
	opts := withCache(t, newer)
	if err := checkText(t, "https://a.org/", opts); err == nil || !strings.Contains(err.Error(), "upgrade linkvet") {
		t.Errorf("the error is %v", err)
	}
	assertEqual(t, readFile(t, opts.CacheFile), newer)
}

func TestParallelRunsMergeTheirResults(t *testing.T) {
	const runs = 8
	opts := withCache(t, "")
	var group sync.WaitGroup
	for i := range runs {
		group.Go(func() {
			if err := checkText(t, fmt.Sprintf("https://a.org/%d", i), opts); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	assertEqual(t, strings.Count(readFile(t, opts.CacheFile), `"status":"ok"`), runs)
}
