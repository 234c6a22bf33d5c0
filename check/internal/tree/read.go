package tree

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/linkvet/linkvet/internal/textio"
)

// ErrNotAFile is the error for a folder, a pipe or a device.
var ErrNotAFile = errors.New("not a regular file")

// Open opens a regular file. It never opens a pipe or a device, which could block.
func (t *Tree) Open(name string) (*os.File, error) {
	found, err := t.Find(name)
	if err != nil {
		return nil, err
	}
	if !found.IsFile() {
		return nil, &fs.PathError{Op: "open", Path: found.Name, Err: ErrNotAFile}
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
