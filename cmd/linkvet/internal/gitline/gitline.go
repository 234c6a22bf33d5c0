// Package gitline translates linkvet's line numbers into git's.
package gitline

import (
	"bufio"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/textio"
)

// maxLoneCRs bounds a Map's memory.
const maxLoneCRs = 1 << 20

// A Map gives git's number for each line of a file. A CR alone ends a line for linkvet, and not for git.
type Map struct {
	// endedByCR holds the numbers of those lines, in order.
	endedByCR []int
}

// Line returns git's number for one of linkvet's.
func (m Map) Line(line int) int {
	before, _ := slices.BinarySearch(m.endedByCR, line)
	return line - before
}

// Read reads a file. It reports false if git's lines say nothing of linkvet's, as in a compressed file.
func Read(name string) (m Map, ok bool) {
	file, err := os.Open(name)
	if err != nil {
		return m, false
	}
	defer file.Close()
	if isPacked(file) {
		return m, false
	}
	text := bufio.NewReader(textio.NewReader(file))
	for line, previous := 1, byte(0); len(m.endedByCR) <= maxLoneCRs; {
		c, err := text.ReadByte()
		if err != nil {
			return m, errors.Is(err, io.EOF)
		}
		if previous == '\r' && c != '\n' {
			m.endedByCR = append(m.endedByCR, line)
			line++
		}
		previous = c
		if c == '\n' {
			line++
		}
	}
	return m, false
}

// isPacked looks only at the two ends of a file, where such formats have their marks.
func isPacked(file *os.File) bool {
	var ends [2 * document.MarkBytes]byte
	info, err := file.Stat()
	if err != nil {
		return false
	}
	_, headErr := file.ReadAt(ends[:document.MarkBytes], 0)
	_, tailErr := file.ReadAt(ends[document.MarkBytes:], info.Size()-document.MarkBytes)
	return headErr == nil && tailErr == nil && document.IsPacked(ends[:])
}
