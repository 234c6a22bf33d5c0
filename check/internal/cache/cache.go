// Package cache keeps good results from one run for the next.
//
// The file is JSON Lines: a header with the format's version, then one entry
// per address, sorted. It is replaced atomically, under a lock.
package cache

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"github.com/linkvet/linkvet/check/verdict"
)

const (
	formatName = "linkvet-cache"
	version    = 1

	lockPoll    = 20 * time.Millisecond
	lockTimeout = 10 * time.Second
)

type header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

type entry struct {
	URL     string    `json:"url"`
	Checked time.Time `json:"checked"`
	verdict.Verdict
}

// A Cache is safe for concurrent use. A nil Cache holds nothing.
type Cache struct {
	path string
	ttl  time.Duration
	warn func(string)

	mu      sync.Mutex
	entries map[string]entry
}

// Open reads the cache at path, if there is one. Damage costs only a warning;
// a cache from a newer linkvet is an error, so that it is not overwritten.
func Open(path string, ttl time.Duration, warn func(string)) (*Cache, error) {
	c := &Cache{path: path, ttl: ttl, warn: warn, entries: map[string]entry{}}
	state, err := c.merge()
	if state != sound {
		warn(fmt.Sprintf("the cache %s is damaged; what it lost is checked again", path))
	}
	return c, err
}

// Get returns the verdict on an address, if it is fresh.
func (c *Cache) Get(address string) (verdict.Verdict, bool) {
	if c == nil {
		return verdict.Verdict{}, false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	e, ok := c.entries[address]
	return e.Verdict, ok
}

// Put keeps a verdict, unless it is a failure or could give a secret away.
// What only a token can see is suspect, so it is never kept.
func (c *Cache) Put(address string, v verdict.Verdict) {
	accepted := v.HTTPStatus >= http.StatusBadRequest // It is ok only by this run's settings.
	if c == nil || !isKept(v.Status) || accepted || hasCredentials(address) || hasCredentials(v.ResolvedURL) || hasCredentials(v.Suggestion) {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries[address] = entry{address, time.Now().UTC().Truncate(time.Second), v}
}

func isKept(status verdict.Status) bool {
	return status == verdict.OK || status == verdict.Moved || status == verdict.Archived
}

func hasCredentials(address string) bool {
	u, err := url.Parse(address)
	return err != nil || u.User != nil
}

// Save writes the cache, merged with whatever other runs have saved since Open.
// It works after ctx has ended, so that an interrupted run keeps its progress.
func (c *Cache) Save(ctx context.Context) error {
	if c == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lockTimeout)
	defer cancel()
	if err := os.MkdirAll(filepath.Dir(c.path), 0o750); err != nil {
		return fmt.Errorf("saving the cache: %w", err)
	}
	lock := flock.New(c.path + ".lock")
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return fmt.Errorf("locking the cache %s: %w", c.path, err)
	}
	defer lock.Close()

	state, err := c.merge()
	if err != nil {
		return err
	}
	if state == foreign {
		// The path may have been a slip of the hand, so the file is not destroyed.
		if err := os.Rename(c.path, c.path+".damaged"); err != nil {
			return fmt.Errorf("saving the cache: %w", err)
		}
		c.warn(fmt.Sprintf("%s was not a cache, and is kept as %[1]s.damaged", c.path))
	}
	content, err := c.encode()
	if err == nil {
		err = atomic.WriteFile(c.path, content)
	}
	if err != nil {
		return fmt.Errorf("saving the cache: %w", err)
	}
	return nil
}

func (c *Cache) encode() (*bytes.Buffer, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var content bytes.Buffer
	encoder := json.NewEncoder(&content)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(header{formatName, version})
	for _, address := range slices.Sorted(maps.Keys(c.entries)) {
		err = errors.Join(err, encoder.Encode(c.entries[address]))
	}
	return &content, err
}

// condition is the state in which the file was found.
type condition int

const (
	sound   condition = iota
	damaged           // some entries cannot be read
	foreign           // it does not begin as a cache does
)

// merge adds the file's fresh entries to those in memory. The later check wins.
func (c *Cache) merge() (condition, error) {
	content, err := os.ReadFile(c.path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(content) == 0 {
		return sound, nil
	} else if err != nil {
		return sound, fmt.Errorf("reading the cache: %w", err)
	}
	first, rest, _ := bytes.Cut(content, []byte{'\n'})
	var head header
	if json.Unmarshal(first, &head) != nil || head.Format != formatName {
		return foreign, nil
	}
	if head.Version > version {
		return sound, fmt.Errorf("the cache %s has version %d, and this linkvet reads up to %d: upgrade linkvet, or name another file", c.path, head.Version, version)
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	state := sound
	for line := range bytes.Lines(rest) {
		var e entry
		if json.Unmarshal(line, &e) != nil || !isKept(e.Status) {
			state = damaged
		} else if age := time.Since(e.Checked); age >= 0 && age < c.ttl && e.Checked.After(c.entries[e.URL].Checked) {
			c.entries[e.URL] = e
		}
	}
	return state, nil
}
