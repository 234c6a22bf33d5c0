package git

import (
	"bufio"
	"slices"
	"strings"
)

// A Removal is the end of a file's or a folder's name.
type Removal struct {
	// Commit took the name away. For a folder, it is the last that took a file from it.
	Commit Commit
	// RenamedTo is its name after all the renames since, or "" if it was deleted then or later.
	RenamedTo string
}

// RemovalOf says what became of the last file or folder that had a name, if one was removed.
func (h *History) RemovalOf(name string) (Removal, bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if fate, ok := h.fates[name]; ok {
		return fate, true
	}
	if h.deleted[name] != nil {
		h.fates[name] = Removal{h.commits[h.deleted[name][0]], h.followFile(name)}
	} else if files := h.removedUnder(name); len(files) > 0 {
		last := slices.MinFunc(files, func(a, b string) int { return h.deleted[a][0] - h.deleted[b][0] })
		at := h.deleted[last][0]
		h.fates[name] = Removal{h.commits[at], h.followFolder(name, files, at)}
	}
	fate, ok := h.fates[name]
	return fate, ok
}

func (h *History) removedUnder(folder string) []string {
	first, _ := slices.BinarySearch(h.removed, folder+"/")
	end, _ := slices.BinarySearch(h.removed, folder+string('/'+1))
	return h.removed[first:end]
}

func (h *History) followFile(name string) string {
	for at := h.deleted[name][0]; ; {
		name = h.renamesIn(at).newNames[name]
		// The file's next removal is the oldest one under its new name that is newer than this.
		newer, _ := slices.BinarySearch(h.deleted[name], at)
		if newer == 0 {
			return name
		}
		at = h.deleted[name][newer-1]
	}
}

// followFolder returns the new name of a folder that a commit has emptied.
// Files that were deleted with the folder count against any new name.
func (h *History) followFolder(name string, files []string, at int) string {
	newNames := map[string]string{}
	for _, file := range files {
		wasDeletedWithFolder := h.deleted[file][0] == at && h.renamesIn(at).newNames[file] == ""
		if newName := h.followFile(file); wasDeletedWithFolder || strings.HasSuffix(newName, file[len(name):]) {
			newNames[file] = newName
		}
	}
	folder, _ := NewFolderName(name, newNames)
	return folder
}

// NewFolderName returns the folder, if any, into which most of an old one's files were moved with their names,
// and how many were. Git knows only of files: newNames has the new name of each, or "" if it has none.
func NewFolderName(old string, newNames map[string]string) (folder string, count int) {
	moved := map[string]int{}
	for file, newName := range newNames {
		if into, keepsName := strings.CutSuffix(newName, file[len(old):]); keepsName {
			if moved[into]++; moved[into] > len(newNames)/2 {
				folder = into
			}
		}
	}
	return folder, moved[folder]
}

// A FormerName is one that a file had until a commit renamed it.
type FormerName struct {
	Name  string
	Until Commit
}

// FormerNames returns those of a file, the latest first.
func (h *History) FormerNames(name string) (names []FormerName) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for at := -1; ; {
		older, _ := slices.BinarySearch(h.added[name], at+1)
		if older == len(h.added[name]) {
			return names
		}
		at = h.added[name][older]
		if name = h.renamesIn(at).oldNames[name]; name == "" {
			return names
		}
		names = append(names, FormerName{name, h.commits[at]})
	}
}

// renames are those of one commit, by each of their names.
type renames struct{ newNames, oldNames map[string]string }

func newRenames() *renames { return &renames{map[string]string{}, map[string]string{}} }

// emptyBlobs are the hashes of an empty file, which git takes for a rename of any other empty file.
var emptyBlobs = []string{
	"e69de29bb2d1d6434b8b29ae775ad8c2e48c5391", "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813",
}

func (r *renames) add(line string) {
	if from, to, oldBlob := parseChange(line); from != "" && to != "" && !slices.Contains(emptyBlobs, oldBlob) {
		r.newNames[from] = to
		r.oldNames[to] = from
	}
}

// renamesIn finds none where git fails, so that the files count as deleted.
func (h *History) renamesIn(at int) *renames {
	if h.renames[at] != nil {
		return h.renames[at]
	}
	found := newRenames()
	h.renames[at] = found
	const endMark = "done" // diff-tree repeats a line that is no hash.
	_ = h.diffs.ask(string(h.commits[at])+"\n"+endMark, func(reply *bufio.Reader) error {
		for {
			line, err := reply.ReadString('\n')
			if err != nil || line == endMark+"\n" {
				return err
			}
			found.add(strings.TrimSuffix(line, "\n"))
		}
	})
	return found
}
