package history

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/linkvet/linkvet/internal/git"
)

// A renameLog lists what became of files. Names are slash-separated paths from the root.
type renameLog struct {
	root string
	// events are in the order in which git lists them, the newest first.
	events []event
	// from and to index the events by each of their names.
	from, to map[string][]int
	// sorted holds the keys of from, once a folder has been asked for.
	sorted []string
	// followed has the answers of follow, as many links may lead to one large folder.
	followed map[string]string
}

// An event is a rename, or a deletion if it has no new name.
type event struct{ from, to string }

// emptyBlobs begin the hashes of an empty file, which git takes for a rename of any other empty file.
var emptyBlobs = map[string]bool{"e69de29bb2d1d643": true, "473a0f4c3be8a936": true}

// readRenames leaves the log short where git fails, as that costs only suggestions.
func readRenames(ctx context.Context, root string, commits int) *renameLog {
	log := &renameLog{root: root, from: map[string][]int{}, to: map[string][]int{}, followed: map[string]string{}}
	list, err := git.Output(ctx, root, "rev-list", "--no-merges", "--date-order",
		"--max-count="+strconv.Itoa(commits), "HEAD", "--")
	if err != nil {
		return log
	}
	options := []string{"--raw", "--no-abbrev", "--find-renames", "--diff-filter=DR", "--ignore-submodules"}
	for _, command := range []git.Command{
		{Args: append(append([]string{"diff-index"}, options...), "HEAD", "--")}, // what is not committed yet
		{Args: append([]string{"diff-tree", "--stdin", "-r"}, options...), Stdin: list + "\n"},
	} {
		command.Dir = root
		_ = command.EachLine(ctx, log.add)
	}
	return log
}

// add takes a line such as ":100644 100644 OLDHASH NEWHASH R095\told\tnew".
func (l *renameLog) add(line string) {
	const hashField, hashPrefix = 2, 16
	parts := strings.Split(line, "\t")
	fields := strings.Fields(parts[0])
	if len(parts) < 2 || len(fields) <= hashField || len(fields[hashField]) < hashPrefix {
		return
	}
	e := event{from: git.Unquote(parts[1])}
	if len(parts) > 2 && !emptyBlobs[fields[hashField][:hashPrefix]] {
		e.to = git.Unquote(parts[2])
		l.to[e.to] = append(l.to[e.to], len(l.events))
	}
	l.from[e.from] = append(l.from[e.from], len(l.events))
	l.events = append(l.events, e)
}

func (l *renameLog) nameOf(absolute string) string {
	relative, _ := filepath.Rel(l.root, absolute)
	return filepath.ToSlash(relative)
}

func (l *renameLog) exists(name string) bool {
	_, err := os.Stat(filepath.Join(l.root, filepath.FromSlash(name)))
	return err == nil && filepath.IsLocal(name)
}

// follow returns today's name of the last file or folder that was called name, or "" if it is gone.
func (l *renameLog) follow(name string) string {
	today, known := l.followed[name]
	if !known {
		today = cmp.Or(l.followFile(name), l.followFolder(name))
		l.followed[name] = today
	}
	return today
}

func (l *renameLog) followFile(name string) string {
	if len(l.from[name]) == 0 {
		return ""
	}
	for at := l.from[name][0]; ; {
		name = l.events[at].to
		// The file's next event is the oldest one under its new name that is newer than this.
		newer, _ := slices.BinarySearch(l.from[name], at)
		if name == "" || newer == 0 {
			break
		}
		at = l.from[name][newer-1]
	}
	if name == "" || !l.exists(name) {
		return ""
	}
	return name
}

// followFolder returns today's name of a folder, or "" unless its files all went to the same one.
// git knows only files, so those that were deleted, or given another name, have no say.
func (l *renameLog) followFolder(name string) string {
	found := ""
	for _, file := range l.filesUnder(name) {
		folder, ok := strings.CutSuffix(l.followFile(file), file[len(name):])
		if !ok {
			continue
		}
		if found != "" && found != folder {
			return ""
		}
		found = folder
	}
	return found
}

// filesUnder returns the files in a folder, at any depth, that were renamed or deleted.
func (l *renameLog) filesUnder(folder string) []string {
	if l.sorted == nil {
		l.sorted = slices.Sorted(maps.Keys(l.from))
	}
	first, _ := slices.BinarySearch(l.sorted, folder+"/")
	end, _ := slices.BinarySearch(l.sorted, folder+string('/'+1))
	return l.sorted[first:end]
}

// fromEarlierFolder returns today's name of what a relative path meant before source was moved, or "".
func (l *renameLog) fromEarlierFolder(source, relative string) string {
	for at := -1; ; {
		older, _ := slices.BinarySearch(l.to[source], at+1)
		if older == len(l.to[source]) {
			return ""
		}
		at = l.to[source][older]
		source = l.events[at].from
		target := path.Join(path.Dir(source), relative)
		if l.exists(target) {
			return target
		}
		if found := l.follow(target); found != "" {
			return found
		}
	}
}
