package cache

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"io/fs"
	"math"
	"os"
	"strings"
	"time"

	"github.com/linkvet/linkvet/internal/textio"
)

const (
	formatName = "linkvet-cache"
	version    = 1

	// maxLineBytes is far past any entry.
	maxLineBytes = 1 << 20
)

type header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

// An index says where in the file each address's latest entry is.
type index struct {
	maxAge time.Duration

	file   *os.File // nil if there is none
	size   int64    // how much of it has been read
	places map[uint64]place
	lines  int
	// damaged means that some lines cannot be read.
	damaged bool
	// hasSecrets means that an earlier release has kept entries that this one would not.
	hasSecrets bool
	// endsMidLine means that the last line lacks its line break, as after a crash.
	endsMidLine bool
}

type place struct {
	offset  int64
	length  int32
	checked uint32 // Unix seconds
}

var addressSeed = maphash.MakeSeed()

func (x *index) reset() {
	if x.file != nil {
		_ = x.file.Close() // It was only read.
	}
	*x = index{maxAge: x.maxAge}
}

// needsRewrite lets a quarter of the lines be expired or superseded.
func (x *index) needsRewrite() bool {
	return x.size == 0 || x.damaged || x.hasSecrets || 4*len(x.places) < 3*x.lines
}

// update reads what has been appended to the file, or all of it if it has been replaced.
func (x *index) update(path string) error {
	if err := requireRegular(path); err != nil {
		return err
	}
	if !x.isOf(path) {
		x.reset()
		file, err := os.Open(path)
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		} else if err != nil {
			return err
		}
		x.file = file
		x.places = map[uint64]place{}
	}
	lines := bufio.NewReaderSize(io.NewSectionReader(x.file, x.size, math.MaxInt64), maxLineBytes)
	for {
		line, err := lines.ReadSlice('\n')
		switch {
		case err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, bufio.ErrBufferFull):
			return err
		case len(line) == 0:
			return nil
		case x.size > 0:
			x.addLine(line)
		default:
			if err := x.readHeader(line); err != nil {
				return fmt.Errorf("%s %w", path, err)
			}
		}
		x.size += int64(len(line))
		x.endsMidLine = line[len(line)-1] != '\n'
	}
}

// isOf reports whether path is still the file that was read, and has not been cut short.
func (x *index) isOf(path string) bool {
	if x.file == nil {
		return false
	}
	opened, openedErr := x.file.Stat()
	present, presentErr := os.Stat(path)
	return openedErr == nil && presentErr == nil && os.SameFile(opened, present) && present.Size() >= x.size
}

// requireRegular refuses what a checkout could use to lead a read or a write elsewhere.
func requireRegular(path string) error {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is a symbolic link, or otherwise not a regular file: remove it, or name the file itself", path)
	}
	return nil
}

// readHeader allows that a crash has cut the header short.
func (x *index) readHeader(line []byte) error {
	var head header
	line = bytes.TrimSpace(textio.Decode(line))
	switch err := json.Unmarshal(line, &head); {
	case err != nil && len(line) > len(`{"format"`) && strings.HasPrefix(headerLine, string(line)):
		x.damaged = true
	case err != nil || head.Format != formatName:
		return errors.New("is not a cache that linkvet wrote: name another file, such as .linkvet-cache")
	case head.Version > version:
		return fmt.Errorf("has version %d, and this linkvet reads up to %d: upgrade linkvet, or name another file",
			head.Version, version)
	}
	return nil
}

func (x *index) addLine(line []byte) {
	if len(bytes.TrimSpace(line)) == 0 {
		return
	}
	x.lines++
	address, checked, ok := keyOf(line)
	if !ok {
		x.damaged = true
		return
	}
	if holdsSecret(line) {
		x.hasSecrets = true
		return
	}
	maxAge := x.maxAge
	if bytes.HasPrefix(address, []byte(factPrefix)) {
		maxAge = factTTL
	}
	key := maphash.Bytes(addressSeed, address)
	next := place{x.size, int32(len(line)), uint32(checked.Unix())} //nolint:gosec // Both are in range for a fresh entry.
	if age := time.Since(checked); age >= 0 && age < maxAge && next.checked >= x.places[key].checked {
		x.places[key] = next
	}
}

// holdsSecret decodes only the lines that look as if they do.
func holdsSecret(line []byte) bool {
	var e entry
	return showsSecret(string(line)) && json.Unmarshal(line, &e) == nil && !isSafeToKeep(e)
}

// keyOf spares most lines the decoding, which for a million would take many seconds.
func keyOf(line []byte) (address []byte, checked time.Time, ok bool) {
	rest, hasAddress := bytes.CutPrefix(line, []byte(`{"url":"`))
	address, rest, _ = bytes.Cut(rest, []byte(`","checked":"`))
	moment, _, _ := bytes.Cut(rest, []byte(`"`))
	if hasAddress && !bytes.ContainsAny(address, `\"`) && checked.UnmarshalText(moment) == nil {
		return address, checked, json.Valid(line)
	}
	var e entry
	err := json.Unmarshal(line, &e)
	return []byte(e.URL), e.Checked, err == nil && e.URL != ""
}

func (x *index) find(address string) (e entry, ok bool) {
	at, ok := x.places[maphash.String(addressSeed, address)]
	if !ok {
		return e, false
	}
	line, err := x.read(at)
	ok = err == nil && json.Unmarshal(line, &e) == nil && e.URL == address
	return e, ok
}

func (x *index) read(at place) ([]byte, error) {
	line := make([]byte, at.length)
	_, err := x.file.ReadAt(line, at.offset)
	return bytes.TrimSpace(line), err
}
