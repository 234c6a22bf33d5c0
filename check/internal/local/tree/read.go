package tree

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/linkvet/linkvet/internal/textio"
)

// ErrNotAFile is the error for a folder, a pipe or a device.
var ErrNotAFile = errors.New("not a regular file")

// The limits on what is read of one file.
const (
	MaxHeadBytes   = 64 << 10 // for its front matter, or a sign of what it is
	MaxConfigBytes = 1 << 20
	MaxPageBytes   = 16 << 20
)

// Open opens a regular file. It never opens a pipe or a device, which could block.
func (t *Tree) Open(name string) (io.ReadCloser, error) {
	found, err := t.Find(name)
	if err != nil {
		return nil, err
	}
	if !found.IsFile() {
		return nil, &fs.PathError{Op: "open", Path: found.Name, Err: ErrNotAFile}
	}
	if found.IsRemoved {
		return io.NopCloser(bytes.NewReader(t.Git.History().HeadOfRemoved(found.Real))), nil
	}
	// A symbolic link may have been put in the way since the folder was listed.
	return os.OpenInRoot(t.root, filepath.FromSlash(found.Real))
}

// ReadText returns a regular file as UTF-8, or a [textio.TooLargeError] if it has more than limit bytes.
func (t *Tree) ReadText(name string, limit int64) ([]byte, error) {
	file, err := t.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := textio.ReadAtMost(file, limit)
	if _, isTooLarge := errors.AsType[textio.TooLargeError](err); isTooLarge {
		return nil, fmt.Errorf("the file is %w", err)
	}
	return textio.Decode(content), err
}

// Head returns up to limit bytes from the start of a file as UTF-8, and none if it cannot be read.
func (t *Tree) Head(name string, limit int64) []byte {
	file, err := t.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(textio.NewReader(file), limit))
	return head
}
