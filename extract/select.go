package extract

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/internal/ascii"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/lazyregexp"
	"github.com/linkvet/linkvet/internal/textio"
)

// This file decides which files a folder yields: all but those that their name or content shows to be
// something other than prose or records.

// A SkipReason says why a file that a folder or a glob holds was not read. Its value is what a report calls such files.
type SkipReason string

// The reasons for not reading a file.
const (
	SkipIgnored   SkipReason = "ignored by git"          // or, with [Options.Tracked], not tracked
	SkipData      SkipReason = "data in another format"  // such as a ZIP archive, a spreadsheet or XML
	SkipNoText    SkipReason = "without the text fields" // records that have none of [Options.TextFields]
	SkipBinary    SkipReason = "binary"
	SkipSymlink   SkipReason = "symbolic links" // one that leads nowhere, out of the root or to a folder
	SkipCopy      SkipReason = "copies"         // a compressed copy of a file that is read, or a nested worktree
	SkipFixture   SkipReason = "test data"      // a test's file that is no document
	SkipSettings  SkipReason = "settings and manifests"
	SkipCode      SkipReason = "source code"
	SkipMedia     SkipReason = "media"
	SkipOwnOutput SkipReason = "written by linkvet" // a report, a list of links, a baseline or a cache
)

var reasonsByCategory = map[document.Category]SkipReason{
	document.Code: SkipCode, document.Settings: SkipSettings, document.Media: SkipMedia, document.OtherData: SkipData,
}

// whyNotRead returns "" for a file that the folder yields.
func (w *walk) whyNotRead(name string) SkipReason {
	category := document.CategoryOf(filepath.Base(name))
	isIncluded := slices.ContainsFunc(w.Include, func(glob string) bool { return matchGlob(glob, name) })
	switch {
	case category == document.Readable || isIncluded:
		return ""
	case category != document.Unknown:
		return reasonsByCategory[category]
	case w.isFixture(w.folder, name):
		return SkipFixture
	case w.Site || w.isInHiddenFolder(name):
		return SkipSettings
	}
	head, err := headOf(name)
	switch format := document.Detect(name, head); {
	case err != nil || format == document.Parquet:
		return "" // Whoever reads it says what is wrong.
	case bytes.HasPrefix(head, []byte("version https://git-lfs.")):
		return SkipData
	case isBinary(head):
		return SkipBinary
	case format == document.JSON && !jsonStart().Match(head):
		return SkipData
	case format == document.JSON && w.isJSONSettings(name, head):
		return SkipSettings
	case format.HasRecords():
		return ""
	case document.IsCode(name, head):
		return SkipCode
	}
	return ""
}

// isInHiddenFolder is true below the likes of .vscode, unless that is the input.
func (w *walk) isInHiddenFolder(name string) bool {
	below, _ := filepath.Rel(w.folder, filepath.Dir(w.absolute(name)))
	return below != "." && strings.Contains("/"+filepath.ToSlash(below), "/.")
}

// headOf returns the start of a file's text. It opens no pipe or device.
func headOf(name string) ([]byte, error) {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return nil, err
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	b, _ := bufferPool.Get().(*buffers)
	defer bufferPool.Put(b)
	if err := b.text.Reset(file); err != nil {
		return nil, err
	}
	return bytes.Clone(b.text.Head()), nil
}

var (
	jsonStart = lazyregexp.New(`^\s*(?:[\["]|\{\s*")`)
	// handWritten matches what no exporter writes: a comment, a template's tag or a trailing comma.
	handWritten = lazyregexp.New(`(?m)^\s*(?://|/\*|\{[{%]|<%)|,\s*\n\s*[}\]]`)
	// manifestKey matches one at the top of an object.
	manifestKey = lazyregexp.New(
		`(?m)^(?:\{| {1,4}|\t)"(?:\$schema|openapi|swagger|lockfileVersion|(?:devD|d)ependencies|compilerOptions)"\s*:`)
	recordSign = lazyregexp.New(`(?i)"(?:id|title|body|text|content|message)"\s*:|"[^"\n]* https?://`)
)

// isJSONSettings also takes a small object beside source code for that code's, unless it has a record's keys or a written link.
func (w *walk) isJSONSettings(name string, head []byte) bool {
	isSmall := len(head) < textio.HeadBytes
	isOneObject := bytes.HasPrefix(bytes.TrimSpace(head), []byte("{")) && !bytes.Contains(head, []byte("\n{"))
	if isSmall && isOneObject && w.listing(filepath.Dir(w.absolute(name))).hasCode && !recordSign().Match(head) {
		return true
	}
	const markReach = 2 << 10
	start := head[:min(len(head), markReach)]
	return handWritten().Match(start) || isOneObject && manifestKey().Match(start)
}

// opensAsText matches a few words before any control byte, which no binary format has.
var opensAsText = lazyregexp.New(`^(?:[^\x00-\x20\x{FFFD}]+[ \t\r\n]+){4}`)

// isBinary tells a binary file from text into which NULs were pasted.
func isBinary(head []byte) bool {
	if bytes.IndexByte(head, 0) < 0 || opensAsText().Match(bytes.TrimSpace(head)) {
		return false
	}
	const escape, strays = 0x1b, 3
	controls := 0
	for _, c := range head {
		if c < ' ' && !ascii.IsSpace(c) && c != escape {
			controls++
		}
	}
	return controls > max(strays, len(head)/100)
}
