package cache

import (
	"encoding/json"
	"time"

	"github.com/linkvet/linkvet/check/verdict"
)

const (
	// factPrefix starts the key of a fact, in the place of an address.
	factPrefix = "fact:"
	// factTTL only keeps the file from growing for ever. A fact is about commits, so it cannot change.
	factTTL = 180 * 24 * time.Hour
)

// Fact returns what was stored under a key.
func (c *Cache) Fact(key string) (json.RawMessage, bool) {
	if c == nil {
		return nil, false
	}
	c.fileMu.Lock()
	defer c.fileMu.Unlock()
	e, ok := c.index.find(factPrefix + key)
	return e.Fact, ok
}

// PutFact stores a fact under a key.
func (c *Cache) PutFact(key string, fact json.RawMessage) {
	e := entry{URL: factPrefix + key, Checked: time.Now().UTC().Truncate(time.Second), Fact: fact}
	e.Status = verdict.OK // Every entry has a status.
	if c != nil && isSafeToKeep(e) {
		c.add(e)
	}
}
