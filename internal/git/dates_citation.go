package git

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/linkvet/linkvet/internal/lazyregexp"
)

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
	if d.last.citationsAdded == nil {
		d.last.citationsAdded = d.citationsAdded(ctx, d.last.root, d.last.name)
	}
	var latest time.Time
	for _, added := range d.last.citationsAdded[cited[1]] {
		if added.After(latest) && !added.After(changed) {
			latest = added
		}
	}
	if latest.IsZero() {
		return changed, nil // A merge may have added it, and shows no diff.
	}
	return latest, nil
}

// citationsAdded returns, for each citation that a file has had, the dates of the changes that added a copy of it.
// It is empty if git fails.
func (d *Dates) citationsAdded(ctx context.Context, root, name string) map[string][]time.Time {
	type addition struct {
		cited string
		date  time.Time
	}
	gained := map[addition]int{}
	date := d.now // The first diff is of what is not committed.
	count := func(line string, sign int) {
		for _, match := range citedLines().FindAllStringSubmatch(line, -1) {
			gained[addition{match[1], date}] += sign
		}
	}
	read := func(line string) {
		if value, startsCommit := strings.CutPrefix(line, "author-time "); startsCommit {
			seconds, _ := strconv.ParseInt(value, 10, 64)
			date = time.Unix(seconds, 0).UTC()
		} else if strings.HasPrefix(line, "+") {
			count(line, 1)
		} else if strings.HasPrefix(line, "-") {
			count(line, -1)
		}
	}
	diff := []string{"--patch", "--unified=0", "--text", "--no-color", "--no-ext-diff", "--no-textconv", "HEAD", "--", ":(literal)" + name}
	for _, args := range [][]string{
		{"diff-index"},
		{"log", "--follow", "--root", "--no-show-signature", "--format=author-time %at"},
	} {
		if (Command{Dir: root, Args: slices.Concat(args, diff), MayFetch: true}).EachLine(ctx, read) != nil {
			return map[string][]time.Time{}
		}
	}
	dates := map[string][]time.Time{}
	for a, copies := range gained {
		if copies > 0 {
			dates[a.cited] = append(dates[a.cited], a.date)
		}
	}
	return dates
}
