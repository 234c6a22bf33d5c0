package git

import (
	"cmp"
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
	repositories map[string]*repository
	// last is the file that was asked about last, as a file's links come together.
	last blame
}

// NewDates returns a Dates that takes now for the date of what is not committed.
func NewDates(now time.Time) *Dates {
	return &Dates{now: now, repositories: map[string]*repository{}}
}

// A blame holds the dates of one file's lines.
type blame struct {
	input string
	spans []span // in order
	err   error  // why the file has no dates

	// root and name are the repository and the file's path in it. They are empty if it has no history.
	root, name string
	// citations is nil until one is asked about.
	citations citations
}

// A span runs from its first line to the next span.
type span struct {
	first int
	date  time.Time
}

// Of returns when a file's line was last changed. Its error says why that cannot be known.
func (d *Dates) Of(ctx context.Context, file string, line int) (time.Time, error) {
	if file != d.last.input {
		d.last = blame{input: file}
		d.last.err = d.blame(ctx, &d.last)
	}
	spans := d.last.spans
	if after := sort.Search(len(spans), func(i int) bool { return spans[i].first > line }); after > 0 {
		return spans[after-1].date, nil
	}
	return time.Time{}, d.last.err
}

func (d *Dates) blame(ctx context.Context, b *blame) error {
	file := paths.Real(b.input)
	info, err := os.Stat(file)
	root, inRepository := paths.GitRoot(filepath.Dir(file))
	isFile := err == nil && b.input != "-" && info.Mode().IsRegular()
	if !isFile || !inRepository {
		return errNoRepository
	}
	repo := d.repositoryAt(ctx, root)
	index, err := repo.Index()
	relative, _ := filepath.Rel(root, file)
	name := filepath.ToSlash(relative)
	switch {
	case repo.isShallow:
		return errShallow
	case err != nil:
		return fmt.Errorf("git blame failed: %w", err)
	case !index.Has(name) && repo.Ignores(name, false):
		return errIgnored // It was generated or downloaded, not written today.
	case !index.Has(name) || !repo.hasCommit:
		b.spans = []span{{1, d.now}}
		return nil
	}
	lines := numberingOf(file)
	if lines == noLines || info.Size() > maxBlamedBytes {
		return errNoLines
	}
	b.root = root
	b.name = name
	b.spans, err = d.runBlame(ctx, root, name)
	if lines == oneLine {
		b.spans = b.spans[:min(1, len(b.spans))]
	}
	return err
}

type repository struct {
	*Checkout
	isShallow, hasCommit bool
}

func (d *Dates) repositoryAt(ctx context.Context, root string) *repository {
	if d.repositories[root] == nil {
		_, err := Output(ctx, root, "rev-parse", "--verify", "HEAD")
		d.repositories[root] = &repository{Open(ctx, root), isShallow(ctx, root), err == nil}
	}
	return d.repositories[root]
}

// authorTime reads the date in such a line as git blame prints.
func authorTime(line string) (time.Time, bool) {
	value, ok := strings.CutPrefix(line, "author-time ")
	if !ok {
		return time.Time{}, false
	}
	seconds, _ := strconv.ParseInt(value, 10, 64)
	return time.Unix(seconds, 0).UTC(), true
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
		} else if date, ok := authorTime(line); ok && len(spans) > 0 {
			dates[commit] = date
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

// citedLines captures the path and the line numbers of a link to code. They identify
// a citation even after its repository or its branch was given a new name.
var citedLines = lazyregexp.New(`/(?:blob|blame|tree)/[^/\s]+(/[^\s#]+#L\d[\dCL-]*)`)

// OfLink is Of for a link on the line. Where that cites lines of code, it returns when the citation was added
// to the file: whoever mends a typo beside it, or renames its branch, has not looked at the code again.
func (d *Dates) OfLink(ctx context.Context, file string, line int, link string) (time.Time, error) {
	changed, err := d.Of(ctx, file, line)
	cited := citedLines().FindStringSubmatch(link)
	if err != nil || cited == nil || d.last.root == "" {
		return changed, err
	}
	if d.last.citations == nil {
		d.last.citations = d.citationsIn(ctx, d.last.root, d.last.name)
	}
	var latest time.Time
	for date, gained := range d.last.citations[cited[1]] {
		if gained > 0 && date.After(latest) && !date.After(changed) {
			latest = date
		}
	}
	return cmp.Or(latest, changed), nil // A merge may have added it, and shows no diff.
}

// citations has, for each that a file has had, how many copies of it were gained or lost at each date.
type citations map[string]map[time.Time]int

// citationsIn finds none if git fails.
func (d *Dates) citationsIn(ctx context.Context, root, name string) citations {
	found := citations{}
	date := d.now // The first diff is of what is not committed.
	count := func(line string, sign int) {
		for _, match := range citedLines().FindAllStringSubmatch(line, -1) {
			if found[match[1]] == nil {
				found[match[1]] = map[time.Time]int{}
			}
			found[match[1]][date] += sign
		}
	}
	read := func(line string) {
		if authored, startsCommit := authorTime(line); startsCommit {
			date = authored
		} else if strings.HasPrefix(line, "+") {
			count(line, 1)
		} else if strings.HasPrefix(line, "-") {
			count(line, -1)
		}
	}
	for _, args := range [][]string{{"diff-index"}, {"log", "--follow", "--root", "--no-show-signature", "--format=author-time %at"}} {
		args = slices.Concat(args, patchFlags, []string{"HEAD", "--", ":(literal)" + name})
		if (Command{Dir: root, Args: args, MayFetch: true}).EachLine(ctx, read) != nil {
			return citations{}
		}
	}
	return found
}
