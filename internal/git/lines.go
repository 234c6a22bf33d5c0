package git

import (
	"io"
	"os"

	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/textio"
)

// A numbering says what git's line numbers have to do with linkvet's.
type numbering uint8

const (
	sameLines numbering = iota
	oneLine             // The lines end with CR alone, which ends no line for git.
	noLines             // The file is compressed, or cannot be read.
)

func numberingOf(name string) numbering {
	file, err := os.Open(name)
	if err != nil {
		return noLines
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(textio.NewReader(file), textio.HeadBytes))
	switch {
	case err != nil || isPacked(file):
		return noLines
	case textio.EndsLinesWithCR(head):
		return oneLine
	}
	return sameLines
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
