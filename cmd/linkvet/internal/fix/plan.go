// Package fix replaces addresses in files with their suggestions.
//
// It does not model every format's quoting. It writes a replacement, reads the
// file again with the same extractor, and keeps it only if the file then has
// the same links and anchors, but for the address that was repaired.
package fix

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/lazyregexp"
	"github.com/linkvet/linkvet/internal/paths"
	"github.com/linkvet/linkvet/internal/secret"
	"github.com/linkvet/linkvet/internal/textio"
)

// maxFileBytes limits what is held in memory, twice, to be rewritten.
const maxFileBytes = 64 << 20

var (
	errChanged  = errors.New("the file has changed since it was read")
	errTooLarge = fmt.Errorf("the file is %w", textio.TooLargeError{Limit: maxFileBytes})
)

// A Planner works out repairs. Its zero value is ready to use.
type Planner struct {
	// TextFields are those that the links were read from.
	TextFields []string

	watched map[string]fs.FileInfo
}

// A Skip is a link with a suggestion that cannot be applied safely.
type Skip struct {
	check.Finding
	Why string
}

// Watch notes the state of a file that is about to be read for its links.
func (p *Planner) Watch(name string) {
	if p.watched == nil {
		p.watched = map[string]fs.FileInfo{}
	}
	if info, err := os.Stat(name); err == nil && name != "-" {
		p.watched[name] = info
	}
}

// Plan expects findings in file and position order.
func (p *Planner) Plan(findings []check.Finding) (patches []Patch, skipped []Skip) {
	byFile, skipped := groupByFile(findings)
	planned := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(byFile)) {
		path, content, err := p.read(name)
		if err != nil {
			skipped = append(skipped, skipAll(byFile[name], err)...)
			continue
		}
		// One file may have been read under two names.
		if !planned[path] {
			planned[path] = true
			patch, left := planFile(Patch{Name: name, path: path, before: content, textFields: p.TextFields}, byFile[name])
			skipped = append(skipped, left...)
			if patch.Len() > 0 {
				patches = append(patches, patch)
			}
		}
	}
	return patches, skipped
}

// groupByFile returns the findings that may be repaired, by their file.
func groupByFile(findings []check.Finding) (byFile map[string][]check.Finding, skipped []Skip) {
	byFile = map[string][]check.Finding{}
	for _, f := range findings {
		if f.Suggestion == "" {
			continue
		}
		if why := whyUnsafe(f); why != "" {
			skipped = append(skipped, Skip{f, why})
		} else {
			byFile[f.File] = append(byFile[f.File], f)
		}
	}
	return byFile, skipped
}

func skipAll(findings []check.Finding, why error) (skipped []Skip) {
	for _, f := range findings {
		skipped = append(skipped, Skip{f, why.Error()})
	}
	return skipped
}

// whyUnsafe says why a suggestion must not be applied, whatever the file.
func whyUnsafe(f check.Finding) string {
	_, location, _ := strings.Cut(f.URL, "://")
	host, _, _ := strings.Cut(location, "/")
	secure := strings.HasPrefix(f.Suggestion, "https://")
	switch {
	case f.Truncated:
		return "it may be cut off"
	case f.Fenced:
		return "it is in code"
	case secret.Mask(f.Suggestion) != f.Suggestion && secret.Mask(f.URL) == f.URL:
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

// namesRevision matches the "@" or "#" after which pip and npm expect one, and no character reference.
var namesRevision = lazyregexp.New(`@|[^&]#`)

// read returns a file's content, and its path with symbolic links resolved.
func (p *Planner) read(name string) (string, []byte, error) {
	before := p.watched[name]
	switch {
	case before == nil || !before.Mode().IsRegular():
		return "", nil, errors.New("the input is not a file")
	case before.Size() > maxFileBytes:
		return "", nil, errTooLarge
	}
	path := paths.Real(name)
	content, err := os.ReadFile(path)
	if err != nil {
		return "", nil, err
	}
	return path, content, cmp.Or(p.checkUnchanged(name), checkEditable(name, content))
}

func (p *Planner) checkUnchanged(name string) error {
	before := p.watched[name]
	if now, err := os.Stat(name); err != nil || now.Size() != before.Size() || !now.ModTime().Equal(before.ModTime()) {
		return errChanged
	}
	return nil
}

// checkEditable refuses content in which the offsets of links do not hold.
func checkEditable(name string, content []byte) error {
	if document.FormatOf(name) == document.Parquet {
		return errors.New("Parquet is not rewritten") //nolint:staticcheck // It is a name.
	}
	if document.IsPacked(content) {
		return errors.New("the file is compressed, so only --to repairs it")
	}
	text := textio.Decode(content)
	if document.FormatOf(name) == document.HTML {
		text = textio.Page(text, "")
	}
	if !bytes.HasSuffix(content, text) {
		return errors.New("the file is UTF-16, or declares a charset other than UTF-8")
	}
	return nil
}

// planFile keeps the repairs that read back as meant, and that change nothing else.
func planFile(patch Patch, findings []check.Finding) (Patch, []Skip) {
	var skipped []Skip
	var edits []edit
	labels := &labelFinder{content: patch.before, format: document.FormatOf(patch.Name)}
	isElsewhere := paths.Real(filepath.Dir(patch.Name)) != filepath.Dir(patch.path)
	for _, f := range findings {
		switch {
		case f.End > int64(len(patch.before)) || string(patch.before[f.Start:f.End]) != f.Text:
			skipped = append(skipped, Skip{f, errChanged.Error()})
		case f.Kind == extract.KindLocal && isElsewhere:
			skipped = append(skipped,
				Skip{f, "the file is a symbolic link, and the address means something else in its own folder"})
		default:
			edits = append(edits, edit{f, spellings(f), labels.of(f)})
		}
	}
	edits, unwritable := patch.spell(edits)
	for _, e := range unwritable {
		skipped = append(skipped, Skip{e.Finding, "the suggestion cannot be written safely here"})
	}
	patch, refused := patch.extend(edits, patch.readingOf(patch.before))
	for _, e := range refused {
		skipped = append(skipped,
			Skip{e.Finding, "that would also change a heading, the columns of a table, or another link"})
	}
	return patch, skipped
}

// spell tries each edit's spellings in turn, until all that remain read back.
func (p Patch) spell(edits []edit) (written, unwritable []edit) {
	for {
		written = nil
		for _, e := range edits {
			if len(e.spellings) == 0 {
				unwritable = append(unwritable, e)
			} else if e.spellings[0].text != e.Text {
				written = append(written, e)
			}
		}
		wrong := p.with(written...).misread()
		if len(wrong) == 0 {
			return written, unwritable
		}
		edits = written
		for _, i := range wrong {
			edits[i].spellings = edits[i].spellings[1:]
		}
	}
}
