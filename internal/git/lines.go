package git

import (
	"io"
	"os"

	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/textio"
)

// A lineMap gives git's number for each line of a file.
type lineMap struct {
	// isOneLine is set for a file whose lines end with CR alone, which ends no line for git.
	isOneLine bool
}

func (m lineMap) gitLine(line int) int {
	if m.isOneLine {
		return 1
	}
	return line
}

// readLineMap reports false if git's lines say nothing of linkvet's, as in a compressed file.
func readLineMap(name string) (m lineMap, ok bool) {
	file, err := os.Open(name)
	if err != nil {
		return m, false
	}
	defer file.Close()
	if isPacked(file) {
		return m, false
	}
	head, err := io.ReadAll(io.LimitReader(textio.NewReader(file), textio.HeadBytes))
	return lineMap{isOneLine: textio.EndsLinesWithCR(head)}, err == nil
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
