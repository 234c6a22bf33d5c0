package input

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/fixture"
	"github.com/linkvet/linkvet/internal/paths"
)

// isFixture goes by the way from an input folder, which is absolute, to a file. Outside a checkout,
// that is all the user's own data.
func (f *finder) isFixture(folder, name string) bool {
	if f.gitRoot(folder) == "" {
		return false
	}
	name = paths.Absolute(f.workDir, name)
	if filepath.Dir(name) == folder {
		return false
	}
	below, err := filepath.Rel(folder, name)
	return err == nil && fixture.Is(filepath.ToSlash(below)) && !isTestSplit(name) || isSavedPage(name)
}

// isTestSplit reports whether a file is in the "test" part of a data set, which stands beside "train".
func isTestSplit(name string) bool {
	dataSet, _, isInTest := strings.Cut(filepath.ToSlash(name), "/test/")
	return isInTest && isFolder(dataSet+"/train")
}

// isSavedPage looks for the folder and the comment that a browser leaves with a page that it saves.
func isSavedPage(name string) bool {
	const headBytes = 512
	if document.FormatOf(name) != document.HTML || !isFolder(strings.TrimSuffix(name, filepath.Ext(name))+"_files") {
		return false
	}
	file, err := os.Open(name)
	if err != nil {
		return false // Whoever reads it for its links says so.
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, headBytes))
	return bytes.Contains(head, []byte("<!-- saved from url="))
}
