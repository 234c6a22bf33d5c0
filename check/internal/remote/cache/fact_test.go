package cache_test

import (
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/linkvet/linkvet/check/internal/remote/cache"
	"github.com/linkvet/linkvet/internal/testkit"
)

func TestFactsOutliveVerdicts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "cache")
		reopen := func() *cache.Cache {
			c, err := cache.Open(path, cache.Options{TTL: time.Hour, Warn: func(message string) { t.Error(message) }})
			testkit.Must(t, err)
			return c
		}
		c := reopen()
		c.PutFact("question", []byte(`{"answer":42}`))
		testkit.Must(t, c.Close())

		for _, want := range []string{`{"answer":42}`, ""} {
			time.Sleep(100 * 24 * time.Hour)
			c = reopen()
			fact, _ := c.Fact("question")
			testkit.Equal(t, string(fact), want)
			testkit.Must(t, c.Close())
		}
	})
}
