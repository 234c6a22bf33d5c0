package git

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A History knows which files a checkout has lost, in its commits or in its working tree, and
// what became of them. Names are slash-separated paths from its root. It is safe for concurrent use.
//
// Deletions and additions are listed at the start, which reads no file's content. Renames cost far
// more to detect, so git looks for them only in the commits that a question leads to.
type History struct {
	// commits are in order of age, the newest first. The working tree comes before them, as "".
	commits []Commit
	// deleted and added have, for each file, the indexes of the commits that did so to it.
	deleted, added map[string][]int
	// lastBlobs has the hash of each deleted file's last content.
	lastBlobs map[string]string
	// removed has the keys of deleted, sorted.
	removed []string

	mu           sync.Mutex
	diffs, blobs *batch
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
// Where git fails, as outside a checkout, the history is short or empty. Call [History.Close] when done with it.
func ReadHistory(ctx context.Context, root string, maxCommits int) *History {
	diff := func(args ...string) Command {
		return Command{Dir: root, Args: slices.Insert(args, 1, "--raw", "--no-abbrev", "--ignore-submodules")}
	}
	h := &History{
		commits: []Commit{""}, deleted: map[string][]int{}, added: map[string][]int{}, lastBlobs: map[string]string{},
		diffs:   newBatch(ctx, diff("diff-tree", "--stdin", "-r", "--find-renames", "--diff-filter=R")),
		blobs:   newBatch(ctx, Command{Dir: root, Args: []string{"cat-file", "--batch"}}),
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
	c, ok := parseChange(line)
	if !ok {
		if line != "" {
			h.commits = append(h.commits, Commit(line))
		}
		return
	}
	at := len(h.commits) - 1
	if c.from != "" {
		if h.deleted[c.from] == nil {
			h.lastBlobs[c.from] = strings.Clone(c.oldBlob)
		}
		h.deleted[c.from] = append(h.deleted[c.from], at)
	}
	if c.to != "" {
		h.added[c.to] = append(h.added[c.to], at)
	}
}

// A change is a rename, a deletion if it has no new name, or an addition if it has no old one.
type change struct{ from, to, oldBlob string }

// parseChange takes a line such as ":100644 100644 OLDHASH NEWHASH R095\told\tnew".
func parseChange(line string) (c change, ok bool) {
	const oldBlobField, statusField = 2, 4
	parts := strings.Split(line, "\t")
	fields := strings.Fields(parts[0])
	if len(parts) < 2 || len(fields) <= statusField {
		return c, false
	}
	c.oldBlob = fields[oldBlobField]
	if fields[statusField] != "A" {
		c.from = Unquote(parts[1])
	}
	if fields[statusField] != "D" {
		c.to = Unquote(parts[len(parts)-1])
	}
	return c, true
}

// Removed returns the files that were deleted or renamed, sorted. Some of the names may be in use again.
func (h *History) Removed() []string { return h.removed }

// ReadRemoved returns up to limit bytes of the last content of a file that was removed.
func (h *History) ReadRemoved(name string, limit int64) (content []byte, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	err = h.blobs.ask(h.lastBlobs[name], func(reply *bufio.Reader) error {
		header, err := reply.ReadString('\n')
		if err != nil {
			return err
		}
		var hash string
		var size int64
		if _, err := fmt.Sscanf(header, "%s blob %d", &hash, &size); err != nil {
			return fmt.Errorf("git does not have the content of %s", name)
		}
		content = make([]byte, min(size, limit))
		if _, err := io.ReadFull(reply, content); err != nil {
			return err
		}
		_, err = io.CopyN(io.Discard, reply, size-int64(len(content))+1) // A line end follows.
		return err
	})
	return content, err
}

// Close ends the processes that the history has started.
func (h *History) Close() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.diffs.stop()
	h.blobs.stop()
}
