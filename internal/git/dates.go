package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	"github.com/linkvet/linkvet/internal/lazyregexp"
	"github.com/linkvet/linkvet/internal/paths"
)

// maxBlamedBytes keeps git from following a large dump through its history.
const maxBlamedBytes = 64 << 20

// The causes for a link to have no date.
var (
	errNoRepository = errors.New("it is not a file in a git repository")
	errShallow      = errors.New(
		"the clone is shallow: run git fetch --unshallow, or give actions/checkout fetch-depth: 0")
	errIgnored = errors.New("git ignores it")
	errNoLines = errors.New("it is compressed, or too large for git blame: use --date-field")
)

// Dates tells when lines were written. It is not safe for concurrent use.
type Dates struct {
	now          time.Time
	repositories map[string]*blameable
	// last is the file that was asked about last, as a file's links come together.
	last blame
}

// NewDates returns a Dates that takes now for the date of what is not committed.
func NewDates(now time.Time) *Dates {
	return &Dates{now: now, repositories: map[string]*blameable{}}
}

// A blame holds the dates of one file's lines.
type blame struct {
	input string
	lines lineMap
	spans []span // in order
	err   error  // why the file has no dates

	// root and name are the repository and the file's path in it. They are empty if it has no history.
	root, name string
	// citationsAdded is nil until a citation is asked about.
	citationsAdded map[string][]time.Time
}

// A span runs from its first line, by git's numbers, to the next span.
type span struct {
	first int
	date  time.Time
}

// Of returns when a file's line was last changed. Its error says why that cannot be known.
func (d *Dates) Of(ctx context.Context, file string, line int) (time.Time, error) {
	if file != d.last.input {
		var err error
		d.last, err = d.blame(ctx, file)
		d.last.err = err
	}
	line = d.last.lines.gitLine(line)
	spans := d.last.spans
	if after := sort.Search(len(spans), func(i int) bool { return spans[i].first > line }); after > 0 {
		return spans[after-1].date, nil
	}
	return time.Time{}, d.last.err
}

func (d *Dates) blame(ctx context.Context, input string) (b blame, err error) {
	b.input = input
	file := paths.Real(input)
	info, err := os.Stat(file)
	root, inRepository := paths.GitRoot(filepath.Dir(file))
	isFile := err == nil && input != "-" && info.Mode().IsRegular()
	if !isFile || !inRepository {
		return b, errNoRepository
	}
	if d.repositories[root] == nil {
		d.repositories[root] = listBlameable(ctx, root)
	}
	repo := d.repositories[root]
	relative, _ := filepath.Rel(root, file)
	name := filepath.ToSlash(relative)
	switch {
	case repo.err != nil:
		return b, repo.err
	case repo.untracked[name]:
		b.spans = []span{{1, d.now}}
		return b, nil
	case !repo.tracked[name]:
		return b, errIgnored // It was generated or downloaded, not written today.
	case info.Size() > maxBlamedBytes:
		return b, errNoLines
	}
	var ok bool
	if b.lines, ok = readLineMap(file); !ok {
		return b, errNoLines
	}
	b.root = root
	b.name = name
	b.spans, err = d.runBlame(ctx, root, name)
	return b, err
}

// A blameable says which files of a repository git can blame.
type blameable struct {
	tracked, untracked map[string]bool
	err                error
}

func listBlameable(ctx context.Context, root string) *blameable {
	if IsShallow(ctx, root) {
		return &blameable{err: errShallow}
	}
	r := &blameable{tracked: map[string]bool{}, untracked: map[string]bool{}}
	_, noCommit := Output(ctx, root, "rev-parse", "--verify", "HEAD")
	list := Command{Dir: root, Args: []string{"ls-files", "-t", "--cached", "--others", "--exclude-standard"}}
	err := list.EachLine(ctx, func(line string) {
		if tag, name, _ := strings.Cut(line, " "); tag == "?" || noCommit != nil {
			r.untracked[Unquote(name)] = true
		} else {
			r.tracked[Unquote(name)] = true
		}
	})
	if err != nil {
		r.err = fmt.Errorf("git blame failed: %w", err)
	}
	return r
}

// blameHeader has a commit, and then the first line of a span in that commit and in the working tree.
var blameHeader = lazyregexp.New(`^([0-9a-f]{40,64}) \d+ (\d+) \d+$`)

func (d *Dates) runBlame(ctx context.Context, root, name string) ([]span, error) {
	var spans []span
	var commit string
	dates := map[string]time.Time{} // git gives a commit's date only with its first span.
	// A line that was only indented or moved was not written anew.
	command := Command{
		Dir: root, Args: []string{"blame", "--incremental", "--no-textconv", "-w", "-M", "--", name}, MayFetch: true,
	}
	err := command.EachLine(ctx, func(line string) {
		if match := blameHeader().FindStringSubmatch(line); match != nil {
			first, _ := strconv.Atoi(match[2])
			commit = match[1]
			spans = append(spans, span{first, dates[commit]})
		} else if value, ok := strings.CutPrefix(line, "author-time "); ok && len(spans) > 0 {
			seconds, _ := strconv.ParseInt(value, 10, 64)
			dates[commit] = time.Unix(seconds, 0).UTC()
			if strings.Trim(commit, "0") == "" {
				dates[commit] = d.now // The line is not committed.
			}
			spans[len(spans)-1].date = dates[commit]
		}
	})
	if err != nil {
		return nil, fmt.Errorf("git blame failed: %w", err)
	}
	slices.SortFunc(spans, func(a, b span) int { return a.first - b.first })
	return spans, nil
}
