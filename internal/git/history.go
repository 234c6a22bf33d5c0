package git

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/git-pkgs/gitignore"

	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// A History knows which files a checkout has lost, in its commits or in its working tree, and
// what became of them. Names are slash-separated paths from its root. It is safe for concurrent use.
//
// Deletions and additions are listed at the start, which reads no file's content. Renames cost far
// more to detect, so git looks for them only in the commits that a question leads to.
type History struct {
	// commits are in order of age, the newest first. The working tree comes before them, as "".
	commits []Commit
	// oldest is the last that was looked at, whether or not it deleted or added a file.
	oldest Commit
	// deleted and added have, for each file, the indexes of the commits that did so to it.
	deleted, added map[string][]int
	// lastBlobs has the hash of each deleted file's last content.
	lastBlobs map[string]string
	// removed has the keys of deleted, sorted.
	removed []string

	mu           sync.Mutex
	diffs, blobs batch
	renames      map[int]*renames
	fates        map[string]Removal
}

// A Commit is the hash of one, or "" for what is not committed yet.
type Commit string

// String names the commit as a sentence would after "in".
func (c Commit) String() string {
	if c == "" {
		return "the working tree"
	}
	return fmt.Sprintf("commit %.10s", string(c))
}

// ReadHistory looks back over at most maxCommits. It never fetches,
// so it takes a shallow clone as far as it goes, and of a partial clone only the working tree.
// Where git fails, as outside a checkout, the history is short or empty. Its processes end with ctx.
func ReadHistory(ctx context.Context, root string, maxCommits int) *History {
	diff := func(args ...string) Command {
		return Command{Dir: root, Args: slices.Insert(args, 1, "--raw", "--no-abbrev", "--ignore-submodules")}
	}
	h := &History{
		commits: []Commit{""}, deleted: map[string][]int{}, added: map[string][]int{}, lastBlobs: map[string]string{},
		diffs:   batch{ctx: ctx, command: diff("diff-tree", "--stdin", "-r", "--find-renames", "--diff-filter=R")},
		blobs:   batch{ctx: ctx, command: Command{Dir: root, Args: []string{"cat-file", "--batch=%(objectsize)"}}},
		renames: map[int]*renames{}, fates: map[string]Removal{},
	}
	uncommitted := newRenames()
	h.renames[0] = uncommitted
	_ = diff("diff-index", "--find-renames", "--diff-filter=DR", "HEAD", "--").EachLine(ctx, func(line string) {
		h.add(line)
		uncommitted.add(line)
	})
	if !isPartial(ctx, root) {
		log := diff("diff-tree", "--stdin", "-r", "--no-renames", "--diff-filter=AD")
		log.Stdin, _ = Output(ctx, root, "rev-list", "--no-merges", "--date-order",
			"--max-count="+strconv.Itoa(maxCommits), "HEAD", "--")
		h.oldest = Commit(log.Stdin[strings.LastIndexByte(log.Stdin, '\n')+1:])
		log.Stdin += "\n"
		_ = log.EachLine(ctx, h.add)
	}
	h.removed = slices.Sorted(maps.Keys(h.deleted))
	return h
}

// isPartial reports whether the clone was made with a filter, and so lacks older trees or files.
func isPartial(ctx context.Context, root string) bool {
	settings, _ := Output(ctx, root, "config", "--get-regexp", `^(extensions\.partialclone|remote\..*\.promisor)$`)
	return settings != ""
}

// add takes a line of a raw diff, or the hash that comes before those of a commit.
func (h *History) add(line string) {
	from, to, oldBlob := parseChange(line)
	at := len(h.commits) - 1
	if from != "" {
		if h.deleted[from] == nil {
			h.lastBlobs[from] = strings.Clone(oldBlob)
		}
		h.deleted[from] = append(h.deleted[from], at)
	}
	if to != "" {
		h.added[to] = append(h.added[to], at)
	}
	if line != "" && line[0] != ':' {
		h.commits = append(h.commits, Commit(line))
	}
}

// parseChange takes a line such as ":100644 100644 OLDHASH NEWHASH R095\told\tnew".
// A deletion has no new name, an addition no old one, and any other line neither.
func parseChange(line string) (from, to, oldBlob string) {
	const oldBlobField, statusField = 2, 4
	parts := strings.Split(line, "\t")
	fields := strings.Fields(parts[0])
	if len(parts) < 2 || len(fields) <= statusField {
		return "", "", ""
	}
	if fields[statusField] != "A" {
		from = unquote(parts[1])
	}
	if fields[statusField] != "D" {
		to = unquote(parts[len(parts)-1])
	}
	return from, to, fields[oldBlobField]
}

// Removed returns the files that were deleted or renamed, sorted. Some of the names may be in use again.
func (h *History) Removed() []string { return h.removed }

// maxBlobBytes is enough for a page's front matter, and for a .gitignore.
const maxBlobBytes = 64 << 10

// HeadOfRemoved returns the start of the last content of a file that was removed, if git has that.
func (h *History) HeadOfRemoved(name string) []byte { return h.headOf(h.lastBlobs[name]) }

// headOf takes a blob's hash, or COMMIT:NAME.
func (h *History) headOf(blob string) (head []byte) {
	if strings.Contains(blob, "\n") {
		return nil
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	_ = h.blobs.ask(blob, func(reply *bufio.Reader) error {
		header, err := reply.ReadString('\n')
		if err != nil || strings.HasSuffix(header, " missing\n") {
			return err
		}
		size, _ := strconv.ParseInt(strings.TrimSpace(header), 10, 64)
		head, _ = io.ReadAll(io.LimitReader(reply, min(size, maxBlobBytes)))
		_, err = io.CopyN(io.Discard, reply, size-int64(len(head))+1) // A line end follows.
		return err
	})
	return head
}

// generatedMark matches what generators write at the top of their output.
var generatedMark = lazyregexp.New(`(?i)\A(?:.*\n){0,9}.*(?:do not edit|@generated|auto-?generated|automatically generated)`)

// WasGenerated reports whether a file or folder that git now ignores was removed only to be left to a build.
// Either it said so itself, or the rule that ignores it came while it was tracked, or along with its removal.
func (h *History) WasGenerated(name string) bool {
	if files := h.removedUnder(name); len(files) > 0 {
		name = files[0]
	}
	if h.deleted[name] == nil {
		return false
	}
	removal := h.deleted[name][0]
	addition := cmp.Or(h.oldest, "HEAD")
	if i, _ := slices.BinarySearch(h.added[name], removal+1); i < len(h.added[name]) {
		addition = h.commits[h.added[name][i]]
	}
	wasIgnoredByThen := h.commits[removal] == "" || h.ignores(h.commits[removal], name)
	wasUntracked := wasIgnoredByThen && !h.ignores(addition, name)
	return wasUntracked || generatedMark().Match(h.HeadOfRemoved(name))
}

// ignores reports whether the .gitignore files of a commit cover a file.
func (h *History) ignores(c Commit, file string) bool {
	rules := gitignore.New("")
	dir := ""
	for part := range strings.SplitSeq(file, "/") {
		rules.AddPatterns(h.headOf(string(c)+":"+path.Join(dir, ".gitignore")), dir)
		dir = path.Join(dir, part)
	}
	return rules.MatchPath(file, false)
}
