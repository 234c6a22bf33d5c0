package tree

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/linkvet/linkvet/internal/textio"
)

// ErrNotAFile is the error for a folder, a pipe or a device.
var ErrNotAFile = errors.New("not a regular file")

// maxRemovedBytes is enough for the front matter of a removed page, which is all that is asked of it.
const maxRemovedBytes = 64 << 10

// Open opens a regular file. It never opens a pipe or a device, which could block.
func (t *Tree) Open(name string) (io.ReadCloser, error) {
	found, err := t.Find(name)
	if err != nil {
		return nil, err
	}
	if !found.IsFile() {
		return nil, &fs.PathError{Op: "open", Path: found.Name, Err: ErrNotAFile}
	}
	if found.isRemoved {
		content, err := t.History().ReadRemoved(found.Real, maxRemovedBytes)
		return io.NopCloser(bytes.NewReader(content)), err
	}
	// A symbolic link may have been put in the way since the folder was listed.
	return os.OpenInRoot(t.root, filepath.FromSlash(found.Real))
}

// ReadFile returns the bytes of a regular file, or a [textio.TooLargeError] if it has more than limit.
func (t *Tree) ReadFile(name string, limit int64) ([]byte, error) {
	file, err := t.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return textio.ReadAtMost(file, limit)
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
