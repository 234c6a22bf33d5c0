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
	"github.com/linkvet/linkvet/check/internal/checktest"
	"github.com/linkvet/linkvet/check/internal/github/githubtest"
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
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return check.Options{CacheFile: name, Token: githubtest.Token}
}

func siteWithAMove() *checktest.Network {
	return githubtest.GitHub{}.Network(checktest.Routes{
		"a.org/old": checktest.Redirect(http.StatusMovedPermanently, "/new"),
		"a.org/new": checktest.Page("New", strings.Repeat("Some words. ", 50)), "slow.org/": checktest.Hang,
	})
}

// presentCache is what this release writes for sampleLinks.
const presentCache = "testdata/cache.jsonl"

var sampleLinks = []string{"https://a.org/old", gh + "acme/attic/issues/3"}

func TestCacheOfVersion1OpensWhole(t *testing.T) {
	n := siteWithAMove()
	cached := checktest.Run(t, n, withCache(t, readFile(t, "testdata/cache-v1.jsonl")), sampleLinks...)
	checktest.AssertEqual(t, len(n.Requests("")), 0)
	fresh := checktest.Run(t, n, withToken, sampleLinks...).Findings
	checktest.AssertEqual(t, checktest.Run(t, n, withCache(t, readFile(t, presentCache)), sampleLinks...).Findings, fresh)
	fresh[1].PushedAt = "" // The first releases did not keep it.
	checktest.AssertEqual(t, cached.Findings, fresh)
}

func TestCacheKeepsNoFailureAndNoSecret(t *testing.T) {
	opts := withCache(t, "")
	opts.Hosts = map[string]check.Host{"lenient.org": {Accept: []int{404}}}
	checktest.Run(t, siteWithAMove(), opts, append(sampleLinks, "https://lenient.org/", "https://a.org/none",
		"https://me:secret@a.org/new", gh+"acme/secret", "https://slow.org/")...)
	checktest.AssertEqual(t, readFile(t, opts.CacheFile), readFile(t, presentCache))
}

func TestCachedResultsExpire(t *testing.T) {
	n := siteWithAMove()
	checktest.Run(t, n, withCache(t,
		strings.ReplaceAll(readFile(t, "testdata/cache-v1.jsonl"), "2000-01-01", "1999-12-30")), sampleLinks[0])
	checktest.AssertEqual(t, len(n.Requests("a.org/old")), 1)
}

func TestInterruptedRunKeepsItsProgress(t *testing.T) {
	opts := withCache(t, "")
	checktest.RunFor(t, time.Second, siteWithAMove(), opts, append(sampleLinks, "https://slow.org/")...)
	checktest.AssertEqual(t, readFile(t, opts.CacheFile), readFile(t, presentCache))
}

func TestDamagedCacheCostsAWarning(t *testing.T) {
	sample := readFile(t, presentCache)
	opts, n := withCache(t, sample[:len(sample)-20]), siteWithAMove()
	checktest.Run(t, n, opts, sampleLinks...).AssertOneWarning(t, "is damaged")
	checktest.AssertEqual(t, len(n.Requests("a.org")), 0)
	checktest.AssertEqual(t, readFile(t, opts.CacheFile), sample)
}

func checkText(t *testing.T, text string, opts check.Options) error {
	t.Helper()
	opts.Transport = checktest.Routes{"/": fine}.Network()
	_, err := check.Links(t.Context(), extract.Read(strings.NewReader(text), "a.txt", extract.Options{}), opts)
	return err
}

func TestNewerCacheOrAnotherFileIsRefusedAndLeftAlone(t *testing.T) {
	for content, want := range map[string]string{
		`{"format":"linkvet-cache","version":2}` + "\n": "upgrade linkvet", "my notes": "is not a cache",
	} {
		opts := withCache(t, content)
		if err := checkText(t, "https://a.org/", opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v", err)
		}
		checktest.AssertEqual(t, readFile(t, opts.CacheFile), content)
	}
}

func TestCacheBrokenSparesDeadLinksForAWhile(t *testing.T) {
	opts, links := withCache(t, ""), []string{"https://a.org/none", gh + "acme/secret/issues/99"}
	opts.CacheBroken = time.Hour
	first := checktest.Run(t, siteWithAMove(), opts, links...)
	checktest.AssertEqual(t, strings.Contains(readFile(t, opts.CacheFile), "secret"), false)
	n := siteWithAMove()
	checktest.AssertEqual(t, checktest.Run(t, n, opts, links...).Findings, first.Findings)
	checktest.AssertEqual(t, len(n.Requests("a.org")), 0)
	opts.CacheBroken = 0
	checktest.Run(t, n, opts, links...)
	checktest.AssertEqual(t, len(n.Requests("a.org")) > 0, true)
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
	checktest.AssertEqual(t, strings.Count(readFile(t, opts.CacheFile), `"status":"ok"`), runs)
}
