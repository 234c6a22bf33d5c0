package githubtest

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Change is a commit that a test adds to the default branch, a day after the one before.
type Change struct {
	// Rename maps old paths of files or folders to new ones. It is done before Write.
	Rename map[string]string
	Write  map[string]string
	Delete []string
	// InPull puts the commit in a pull request, with those next to it that have InPull too. A merge follows them.
	InPull bool
	// Unmerged leaves the commit off the branch.
	Unmerged bool
	// Date replaces the usual one, as for a commit that waited long to be merged.
	Date time.Time
}

// SHAOf returns the commit of the i-th change.
func SHAOf(i int) string { return hash(fmt.Sprint("change ", i)) }

// DateOf returns when the i-th change was committed.
func DateOf(i int) time.Time { return time.Date(1999, time.October, 1+i, 0, 0, 0, 0, time.UTC) }

func hash(text string) string { return fmt.Sprintf("%.20x", sha256.Sum256([]byte(text))) }

type commit struct {
	sha     string
	parents []*commit
	// merged is when a pull request brought it into the default branch, if one did.
	committed, merged time.Time
	files             map[string]string
	// formerPaths has the path that a renamed file had in the first parent.
	formerPaths map[string]string
}

// A history is the commits that all the repositories share.
type history struct {
	commits []*commit
	head    *commit
}

func newHistory(changes []Change) *history {
	day := func(month time.Month) time.Time { return time.Date(1999, month, 1, 0, 0, 0, 0, time.UTC) }
	h := &history{}
	h.add(&commit{sha: OldSHA, committed: day(time.January), merged: day(time.January), files: oldFiles})
	h.add(&commit{sha: pendingSHA, committed: day(time.May), merged: day(time.September), files: headFiles})
	h.add(&commit{sha: HeadSHA, committed: day(time.September), files: headFiles})
	var pull []*commit
	for i, change := range changes {
		base := h.head
		next := change.appliedTo(base)
		next.sha = SHAOf(i)
		next.committed = cmp.Or(change.Date, DateOf(i))
		h.add(next)
		if change.Unmerged {
			h.head = base
		}
		if change.InPull {
			pull = append(pull, next)
		}
		if isLast := i+1 == len(changes) || !changes[i+1].InPull; change.InPull && isLast {
			h.merge(pull)
			pull = nil
		}
	}
	return h
}

func (h *history) add(next *commit) {
	if next.parents == nil && h.head != nil {
		next.parents = []*commit{h.head}
	}
	h.commits = append(h.commits, next)
	h.head = next
}

func (h *history) merge(pull []*commit) {
	merged := h.head.committed.Add(time.Hour)
	for _, c := range pull {
		c.merged = merged
	}
	h.add(&commit{
		sha: hash("merge " + h.head.sha), parents: []*commit{pull[0].parents[0], h.head},
		committed: merged, merged: merged, files: h.head.files,
	})
}

func (change Change) appliedTo(parent *commit) *commit {
	next := &commit{files: maps.Clone(parent.files), formerPaths: map[string]string{}}
	for old, renamed := range change.Rename {
		for _, file := range parent.filesAt(old) {
			name := renamed + strings.TrimPrefix(file, old)
			delete(next.files, file)
			next.files[name] = parent.files[file]
			next.formerPaths[name] = file
		}
	}
	for _, path := range change.Delete {
		for _, file := range parent.filesAt(path) {
			delete(next.files, file)
		}
	}
	maps.Copy(next.files, change.Write)
	return next
}

// filesAt lists a file, or all the files under a folder.
func (c *commit) filesAt(path string) (files []string) {
	if _, isFile := c.files[path]; isFile {
		return []string{path}
	}
	for file := range c.files {
		if path == "" || strings.HasPrefix(file, path+"/") {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	return files
}

// oidOf returns the hash of a file's or a folder's content, or "" if there is neither.
func (c *commit) oidOf(path string) string {
	var content []string
	for _, file := range c.filesAt(path) {
		content = append(content, strings.TrimPrefix(file, path), c.files[file])
	}
	if content == nil {
		return ""
	}
	return hash(strings.Join(content, "\x00"))
}

// log lists the commit and its ancestors, newest first. Given a path, it simplifies history as git does:
// a commit in which the path is as in one of its parents is left out, and so are its other parents.
func (c *commit) log(path string) (listed []*commit) {
	seen := map[*commit]bool{}
	for waiting := []*commit{c}; len(waiting) > 0; waiting = waiting[1:] {
		next := waiting[0]
		if seen[next] {
			continue
		}
		seen[next] = true
		same := slices.IndexFunc(next.parents, func(p *commit) bool { return path != "" && p.oidOf(path) == next.oidOf(path) })
		if same >= 0 {
			waiting = append(waiting, next.parents[same])
		} else if len(next.parents) > 0 || next.oidOf(path) != "" {
			listed = append(listed, next)
			waiting = append(waiting, next.parents...)
		}
	}
	slices.SortFunc(listed, func(a, b *commit) int { return b.committed.Compare(a.committed) })
	return listed
}

// A changedFile is as REST lists it.
type changedFile struct {
	Path       string `json:"filename"`
	FormerPath string `json:"previous_filename,omitempty"`
	Status     string `json:"status"`
	Patch      string `json:"patch,omitempty"`
}

// changes compares the commit with its first parent.
func (c *commit) changes() (files []changedFile) {
	before := map[string]string{}
	if len(c.parents) > 0 {
		before = maps.Clone(c.parents[0].files)
	}
	for path, text := range c.files {
		file := changedFile{Path: path, FormerPath: c.formerPaths[path], Status: "added"}
		oldPath := cmp.Or(file.FormerPath, path)
		oldText, existed := before[oldPath]
		delete(before, oldPath)
		switch {
		case file.FormerPath != "":
			file.Status = "renamed"
		case existed && oldText == text:
			continue
		case existed:
			file.Status = "modified"
		}
		for line := range strings.Lines(text) {
			if !strings.Contains(oldText, line) {
				file.Patch += "+" + line
			}
		}
		files = append(files, file)
	}
	for path := range before {
		files = append(files, changedFile{Path: path, Status: "removed"})
	}
	slices.SortFunc(files, func(a, b changedFile) int { return strings.Compare(a.Path, b.Path) })
	return files
}

// find takes a ref or at least seven digits of a SHA, perhaps followed by ^ or ^2.
func (h *history) find(revision string) (*commit, bool) {
	name, parent, wantsParent := strings.Cut(revision, "^")
	name = strings.TrimPrefix(strings.TrimPrefix(name, "refs/heads/"), "refs/tags/")
	if sha, isRef := fakeRefs[name]; sha == HeadSHA {
		name = h.head.sha
	} else if isRef {
		name = sha
	}
	i := slices.IndexFunc(h.commits, func(c *commit) bool { return len(name) >= 7 && strings.HasPrefix(c.sha, name) })
	if i < 0 {
		return &commit{}, false
	}
	if !wantsParent {
		return h.commits[i], true
	}
	if number, _ := strconv.Atoi(cmp.Or(parent, "1")); number <= len(h.commits[i].parents) {
		return h.commits[i].parents[number-1], true
	}
	return &commit{}, false
}

// splitRef finds the longest ref at the start of a path.
func (h *history) splitRef(segments []string) (_ *commit, path string, ok bool) {
	for n := len(segments); n > 0; n-- {
		if found, ok := h.find(strings.Join(segments[:n], "/")); ok {
			return found, strings.Join(segments[n:], "/"), true
		}
	}
	return &commit{}, "", false
}

func (c *commit) findFile(path string) (text string, isFile, isFolder bool) {
	text, isFile = c.files[path]
	return text, isFile, !isFile && len(c.filesAt(path)) > 0
}
