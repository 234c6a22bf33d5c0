package stored

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
)

// TemporaryPattern is the name of a file that is still being written, with a * for its random part.
const TemporaryPattern = ".linkvet-*.tmp"

// Replace replaces the file with what write produces. An existing file keeps its
// mode, and a symbolic link stays one; a new file gets the usual mode.
func Replace(name string, write func(io.Writer) error) error {
	return explain(name, replace(name, 0, write))
}

// ReplaceWithMode is [Replace] for a file that is to have these permissions.
func ReplaceWithMode(name string, mode fs.FileMode, write func(io.Writer) error) error {
	return explain(name, replace(name, mode, write))
}

var errOnlyTrying = errors.New("only trying")

// CheckWritable returns the error that [Replace] would meet before it has any content. It changes nothing.
func CheckWritable(name string) error {
	if err := replace(name, 0, func(io.Writer) error { return errOnlyTrying }); !errors.Is(err, errOnlyTrying) {
		return explain(name, err)
	}
	return nil
}

func explain(name string, err error) error {
	if err == nil {
		return nil
	}
	// A path in the error would be that of the temporary file.
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("writing %s: %w", name, err)
}

// replace takes a mode of 0 for that of the existing file.
func replace(name string, mode fs.FileMode, write func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	existing, err := os.Stat(name)
	if err == nil && !existing.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	temporary := filepath.Join(filepath.Dir(name), strings.Replace(TemporaryPattern, "*", rand.Text(), 1))
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666) //nolint:gosec // The umask narrows it.
	if err != nil {
		return err
	}
	defer os.Remove(temporary)
	defer file.Close()

	if existing != nil {
		keepOwner(file, existing)
		mode = cmp.Or(mode, existing.Mode())
	}
	if mode != 0 {
		if err := file.Chmod(mode); err != nil {
			return err
		}
	}
	if err := write(file); err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	return atomic.ReplaceFile(temporary, name)
}
