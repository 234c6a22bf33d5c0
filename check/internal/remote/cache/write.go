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

	c.fileMu.Lock()
	defer c.fileMu.Unlock()
	if err := c.index.update(c.path); err != nil {
		return err
	}
	return write()
}

func (c *Cache) append(entries []entry) error {
	var content bytes.Buffer
	if c.index.size == 0 {
		content.WriteString(headerLine)
	} else if c.index.endsMidLine {
		content.WriteByte('\n')
	}
	encoder := json.NewEncoder(&content)
	encoder.SetEscapeHTML(false)
	for _, e := range entries {
		if err := encoder.Encode(e); err != nil {
			return err
		}
	}
	file, err := os.OpenFile(c.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, newFileMode)
	if err != nil {
		return err
	}
	_, err = content.WriteTo(file)
	return errors.Join(err, file.Close(), c.index.update(c.path))
}

// rewrite replaces the file, atomically, with its live entries.
func (c *Cache) rewrite() error {
	return stored.ReplaceWithMode(c.path, c.index.mode(), func(w io.Writer) error {
		defer c.index.reset() // Windows cannot replace a file that is open.
		return c.index.copyLive(w)
	})
}

// mode keeps the permissions of an existing file.
func (x *index) mode() fs.FileMode {
	if info, err := x.file.Stat(); err == nil {
		return info.Mode().Perm()
	}
	return newFileMode
}

func (x *index) copyLive(w io.Writer) error {
	out := bufio.NewWriterSize(w, 64<<10)
	out.WriteString(headerLine)
	for _, at := range slices.SortedFunc(maps.Values(x.places),
		func(a, b place) int { return cmp.Compare(a.offset, b.offset) }) {
		line, err := x.read(at)
		if err != nil {
			return err
		}
		if _, err := out.Write(append(line, '\n')); err != nil {
			return err
		}
	}
	return out.Flush()
}
