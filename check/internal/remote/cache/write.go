package cache

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/linkvet/linkvet/internal/stored"
)

// newFileMode is private, as the addresses may be.
const newFileMode = 0o600

var headerLine = fmt.Sprintf(`{"format":%q,"version":%d}`+"\n", formatName, version)

// whileLocked calls write with the index up to date, and with no other run writing.
//
//nolint:contextcheck,nolintlint // An interrupted run saves the cache too. contextcheck reads this line itself.
func (c *Cache) whileLocked(write func() error) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("saving the cache: %w", err)
		}
	}()
	if err := os.MkdirAll(filepath.Dir(c.path), 0o750); err != nil {
		return err
	}
	unlock, err := stored.Lock(context.Background(), c.path)
	if err != nil {
		return err
	}
	defer unlock()

	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.index.update(c.path); err != nil {
		return err
	}
	return write()
}

func (c *Cache) appendPending() error {
	slices.SortStableFunc(c.pending, func(a, b entry) int { return cmp.Compare(a.URL, b.URL) })
	var content bytes.Buffer
	if c.index.size == 0 {
		content.WriteString(headerLine)
	} else if c.index.endsMidLine {
		content.WriteByte('\n')
	}
	encoder := json.NewEncoder(&content)
	encoder.SetEscapeHTML(false)
	for _, e := range c.pending {
		if err := encoder.Encode(e); err != nil {
			return err
		}
	}
	file, err := os.OpenFile(c.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, newFileMode)
	if err != nil {
		return err
	}
	_, err = content.WriteTo(file)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	c.pending = nil
	return c.index.update(c.path)
}

// rewrite replaces the file, atomically, with its live entries. It keeps the permissions.
func (c *Cache) rewrite() error {
	mode := fs.FileMode(newFileMode)
	if info, err := c.index.file.Stat(); err == nil {
		mode = info.Mode().Perm()
	}
	live := slices.SortedFunc(maps.Values(c.index.places), func(a, b place) int { return cmp.Compare(a.offset, b.offset) })
	return stored.ReplaceWithMode(c.path, mode, func(w io.Writer) error {
		defer c.index.reset() // Windows cannot replace a file that is open.
		out := bufio.NewWriterSize(w, 64<<10)
		out.WriteString(headerLine)
		for _, at := range live {
			line, err := c.index.read(at)
			if err != nil {
				return err
			}
			if _, err := out.Write(append(line, '\n')); err != nil {
				return err
			}
		}
		return out.Flush()
	})
}
