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
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"
)

const (
	lockPoll    = 20 * time.Millisecond
	lockTimeout = 30 * time.Second
)

var headerLine = fmt.Sprintf(`{"format":%q,"version":%d}`+"\n", formatName, version)

func (c *Cache) lockPath() string { return c.path + ".lock" }

// whileLocked calls write with the index up to date, and with no other run writing.
func (c *Cache) whileLocked(write func() error) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("saving the cache: %w", err)
		}
	}()
	if err := cmp.Or(os.MkdirAll(filepath.Dir(c.path), 0o750), requireRegular(c.lockPath())); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockTimeout)
	defer cancel()
	lock := flock.New(c.lockPath())
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return fmt.Errorf("locking %s: %w", c.path, err)
	}
	defer lock.Close()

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
	file, err := os.OpenFile(c.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = content.WriteTo(file)
	return errors.Join(err, file.Close(), c.index.update(c.path))
}

// rewrite replaces the file, atomically, with its live entries.
func (c *Cache) rewrite() error {
	content, writer := io.Pipe()
	copied := make(chan struct{})
	go func() {
		defer close(copied)
		err := c.index.copyLive(writer)
		c.index.reset() // Windows cannot replace a file that is open.
		writer.CloseWithError(err)
	}()
	err := atomic.WriteFile(c.path, content)
	content.CloseWithError(err)
	<-copied
	return err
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
