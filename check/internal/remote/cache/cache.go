// Package cache keeps results from one run for the next.
//
// The file is JSON Lines: a header with the format's version, then an entry for
// each check, of which the latest for an address counts. Entries are appended
// under a lock as a run goes, so a run that is killed loses only its last
// moments, and parallel runs share the file. Only an index is held in memory.
// A file with much that is dead in it is rewritten when the cache is closed.
package cache

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/sanitize"
)

const (
	// flushDelay is how long an entry waits for others to be written with.
	flushDelay = time.Second
	// factPrefix starts the key of a fact, in the place of an address.
	factPrefix = "fact:"
	// factTTL only keeps the file from growing for ever. A fact is about commits, so it cannot change.
	factTTL = 180 * 24 * time.Hour
)

// Options configure a Cache. All must be set but BrokenTTL.
type Options struct {
	// TTL is the longest that an ok, moved or archived result holds, and BrokenTTL a broken one.
	TTL, BrokenTTL time.Duration
	Warn           func(string)
}

type entry struct {
	URL     string    `json:"url"`
	Checked time.Time `json:"checked"`
	verdict.Verdict
	// Fact is set in the entries that are no verdicts.
	Fact json.RawMessage `json:"fact,omitempty"`
}

// A Cache is safe for concurrent use. A nil Cache holds nothing.
type Cache struct {
	path string
	opts Options

	// writeMu is held by the one writer, also while it waits for another run's lock.
	writeMu sync.Mutex

	mu               sync.Mutex
	index            index
	pending          []entry
	isFlushScheduled bool
}

// Open reads the cache at path, if there is one. Damage costs only a warning;
// a cache from a newer linkvet, or any other file, is an error, so that it is not overwritten.
func Open(path string, opts Options) (*Cache, error) {
	c := &Cache{path: path, opts: opts, index: index{maxAge: max(opts.TTL, opts.BrokenTTL)}}
	if err := errors.Join(requireRegular(path+".lock"), c.index.update(path)); err != nil {
		c.index.reset()
		return nil, fmt.Errorf("reading the cache: %w", err)
	}
	if c.index.damaged {
		opts.Warn(fmt.Sprintf("the cache %s is damaged; what it lost is checked again", path))
	}
	return c, nil
}

// Get returns the verdict on an address, if it is fresh.
func (c *Cache) Get(address string) (verdict.Verdict, bool) {
	e, ok := c.find(address)
	return e.Verdict, ok && time.Since(e.Checked) < c.lifetime(e)
}

// Fact returns what was stored under a key.
func (c *Cache) Fact(key string) (json.RawMessage, bool) {
	e, ok := c.find(factPrefix + key)
	return e.Fact, ok
}

func (c *Cache) find(address string) (entry, bool) {
	if c == nil {
		return entry{}, false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.index.find(address)
}

// lifetime is between three quarters of the TTL and all of it, going by the
// address, so that entries which were written together do not expire together.
func (c *Cache) lifetime(e entry) time.Duration {
	ttl := time.Duration(0)
	switch {
	case e.Status.Works():
		ttl = c.opts.TTL
	case e.Status == verdict.Broken:
		ttl = c.opts.BrokenTTL
	}
	share := float64(crc32.ChecksumIEEE([]byte(e.URL))) / math.MaxUint32
	return ttl - time.Duration(share*float64(ttl/4))
}

// Put keeps a verdict, unless it is of a kind that is not kept or could give a secret away.
func (c *Cache) Put(address string, v verdict.Verdict) {
	if e := (entry{URL: address, Verdict: v}); c != nil && c.lifetime(e) > 0 {
		c.add(e)
	}
}

// PutFact stores a fact under a key. Like every entry it has a status.
func (c *Cache) PutFact(key string, fact json.RawMessage) {
	c.add(entry{URL: factPrefix + key, Verdict: verdict.Verdict{Status: verdict.OK}, Fact: fact})
}

func (c *Cache) add(e entry) {
	if c == nil || !isSafeToKeep(e) {
		return
	}
	e.Checked = time.Now().UTC().Truncate(time.Second)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pending = append(c.pending, e)
	if !c.isFlushScheduled {
		c.isFlushScheduled = true
		time.AfterFunc(flushDelay, func() {
			_ = c.Flush() // What it fails to write stays pending, and the last Flush says why.
		})
	}
}

func isSafeToKeep(e entry) bool {
	// Such a status is ok only by this run's settings.
	accepted := e.Status != verdict.Broken && e.HTTPStatus >= http.StatusBadRequest
	return !accepted && e.Drift == "" && !slices.ContainsFunc([]string{e.URL, e.ResolvedURL, e.Suggestion}, hasUser) &&
		!slices.ContainsFunc([]string{e.URL, e.ResolvedURL, e.Suggestion, e.Title, e.Detail}, showsSecret)
}

func showsSecret(text string) bool { return sanitize.Mask(text) != text }

func hasUser(address string) bool {
	if !strings.Contains(address, "@") {
		return false
	}
	u, err := url.Parse(address)
	return err != nil || u.User != nil
}

// Flush writes the entries that have been put since the last time.
func (c *Cache) Flush() error {
	if c == nil {
		return nil
	}
	c.writeMu.Lock()
	defer c.writeMu.Unlock()
	c.mu.Lock()
	c.isFlushScheduled = false
	isEmpty := len(c.pending) == 0
	c.mu.Unlock()
	if isEmpty {
		return nil
	}
	return c.whileLocked(c.appendPending)
}

// Close writes what is pending, and leaves a file that is mostly live entries. No Get may be under way.
func (c *Cache) Close() error {
	if c == nil {
		return nil
	}
	err := c.Flush()
	c.writeMu.Lock()
	defer c.writeMu.Unlock()
	defer c.index.reset()
	c.pending = nil // A flush that is still scheduled must not open the file again.
	if err == nil && c.index.needsRewrite() {
		err = c.whileLocked(c.rewrite)
	}
	return err
}
