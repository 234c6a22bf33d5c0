// Package fix replaces addresses in files with their suggestions.
//
// It does not model every format's quoting. It writes a replacement, reads the
// file again with the same extractor, and keeps it only if the file then has
// the same links and anchors, but for the address that was repaired. Text and
// records are streamed for this, so a dump can be of any size.
package fix

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/lazyregexp"
	"github.com/linkvet/linkvet/internal/paths"
	"github.com/linkvet/linkvet/internal/sanitize"
)

// MaxSkips is how many links that are left alone are kept, as a corpus may have thousands.
const MaxSkips = 50

var errChanged = errors.New("the file has changed since it was read")

// A Planner works out repairs.
type Planner struct {
	// Skipped has the first links that are left alone, and SkipCount counts them all.
	Skipped   []Skip
	SkipCount int

	textFields []string
	watched    map[string]fs.FileInfo
	edits      map[string][]edit
	// repairs lets the occurrences of one link share their strings.
	repairs map[repair]*repair
}

// NewPlanner takes the fields that the links of records were read from.
func NewPlanner(textFields []string) *Planner {
	return &Planner{
		textFields: textFields, watched: map[string]fs.FileInfo{}, edits: map[string][]edit{}, repairs: map[repair]*repair{},
	}
}

// A Skip is a link that cannot be repaired safely. It has no Suggestion if the search for one was stopped.
type Skip struct {
	File                 string
	Line, Column         int
	URL, Suggestion, Why string
}

// Watch notes the state of a file that is about to be read for its links.
func (p *Planner) Watch(name string) {
	if info, err := os.Stat(name); err == nil && name != "-" {
		p.watched[name] = info
	}
}

// Add takes note of a finding's suggestion, if it has one. A file's findings must come in order.
func (p *Planner) Add(f *check.Finding) {
	if f.Suggestion == "" && !isUnsettled(f) {
		return
	}
	key := repair{text: f.Text, url: f.URL, suggestion: f.Suggestion, isLocal: f.Kind == extract.KindLocal}
	if p.repairs[key] == nil {
		p.repairs[key] = new(key)
	}
	e := edit{repair: p.repairs[key], start: f.Start, line: f.Line, column: f.Column}
	if why := whyUnsafe(f); why != "" {
		p.skip(f.File, why, e)
	} else {
		p.edits[f.File] = append(p.edits[f.File], e)
	}
}

func (p *Planner) skip(file, why string, edits ...edit) {
	p.SkipCount += len(edits)
	for _, e := range edits[:min(len(edits), MaxSkips-len(p.Skipped))] {
		p.Skipped = append(p.Skipped, Skip{file, e.line, e.column, e.url, e.suggestion, why})
	}
}

// whyUnsafe says why a suggestion must not be applied, whatever the file.
func whyUnsafe(f *check.Finding) string {
	_, location, _ := strings.Cut(f.URL, "://")
	host, _, _ := strings.Cut(location, "/")
	secure := strings.HasPrefix(f.Suggestion, "https://")
	switch {
	case isUnsettled(f):
		return unsettledBecause(f.Uncompared)
	case f.Truncated:
		return "it may be cut off"
	case f.Fenced:
		return "it is in code"
	case sanitize.Mask(f.Suggestion) != f.Suggestion && sanitize.Mask(f.URL) == f.URL:
		return "the suggestion holds a secret"
	case f.Kind == extract.KindLocal:
		return ""
	case !secure && !strings.HasPrefix(f.Suggestion, "http://"):
		return "the suggestion is not an http(s) address"
	case !secure && strings.HasPrefix(strings.ToLower(f.URL), "https://"):
		return "the suggestion is not https"
	case f.Kind.IsReference():
		return "it is a reference, not an address"
	case namesRevision().MatchString(f.Text) && !namesRevision().MatchString(f.URL):
		return "it is a package manager's address"
	case strings.Contains(host, "@"):
		return "it holds credentials"
	case strings.HasPrefix(f.Text, location+"/") || strings.HasPrefix(f.Text, location+"@"):
		return "it is an import path"
	}
	return ""
}

// isUnsettled reports whether the search for a dead link's replacement on GitHub could not be finished.
func isUnsettled(f *check.Finding) bool {
	return f.Reason == verdict.MissingPath && f.Uncompared != verdict.LacksNothing
}

func unsettledBecause(lack verdict.Lack) string {
	switch lack { //nolint:exhaustive // The rest need no wording of their own.
	case verdict.LacksDate:
		return "it has no date, so the lines that its author saw are unknown"
	case verdict.LacksOriginal:
		return "its lines were not in the file on its date"
	case verdict.LacksRequests, verdict.LacksHistory:
		return "its file could not be followed through history"
	}
	return lack.Cause()
}

// namesRevision matches the "@" or "#" after which pip and npm expect one, and no character reference.
var namesRevision = lazyregexp.New(`@|[^&]#`)

// Patches yields the repairs that can be made in place, file by file.
func (p *Planner) Patches() iter.Seq[*Patch] {
	return func(yield func(*Patch) bool) {
		planned := map[string]bool{}
		for _, name := range slices.Sorted(maps.Keys(p.edits)) {
			// One file may have been read under two names.
			if path := paths.Real(name); !planned[path] {
				planned[path] = true
				if patch := p.plan(name, false); patch.Len() > 0 && !yield(patch) {
					return
				}
			}
		}
	}
}

// Copy writes a file with its repairs, compressed as it came, and returns how many they were.
// One that cannot be repaired is written as it is.
func (p *Planner) Copy(w io.Writer, name string) (replaced int, err error) {
	if info := p.watched[name]; info == nil || !info.Mode().IsRegular() {
		return 0, fmt.Errorf("%s is not a file", name)
	}
	if patch := p.plan(name, true); patch.Len() > 0 {
		return patch.Len(), patch.write(w)
	}
	file, err := os.Open(name)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	_, err = io.Copy(w, file)
	return 0, err
}

// plan keeps the repairs of a file that read back as meant, and that change nothing else.
func (p *Planner) plan(name string, mayBeCompressed bool) *Patch {
	patch := &Patch{Name: name, path: paths.Real(name), textFields: p.textFields, edits: p.edits[name]}
	delete(p.edits, name)
	patch.skip = func(why string, edits ...edit) { p.skip(name, why, edits...) }
	if patch.Len() == 0 {
		return patch
	}
	err := p.checkUnchanged(name)
	if err == nil {
		err = patch.prepare(mayBeCompressed)
	}
	if err == nil {
		err = patch.verify()
	}
	if err != nil {
		patch.drop(err.Error(), func(*edit) bool { return true })
	}
	return patch
}

func (p *Planner) checkUnchanged(name string) error {
	before := p.watched[name]
	if before == nil || !before.Mode().IsRegular() {
		return errors.New("the input is not a file")
	}
	if now, err := os.Stat(name); err != nil || now.Size() != before.Size() || !now.ModTime().Equal(before.ModTime()) {
		return errChanged
	}
	return nil
}
