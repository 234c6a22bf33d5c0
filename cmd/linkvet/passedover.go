package main

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/cmd/linkvet/internal/output"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/report"
)

// skipReasons are in the order in which a user may miss the files. linkvet's own are not counted,
// or each run would change the next one's report.
var skipReasons = []extract.SkipReason{
	extract.SkipData, extract.SkipNoText, extract.SkipBinary, extract.SkipIgnored, extract.SkipSymlink,
	extract.SkipCopy, extract.SkipFixture, extract.SkipSettings, extract.SkipCode, extract.SkipMedia,
}

// maxEndings is how many are named for one cause, besides those of documents and data.
const maxEndings = 4

// countPassedOver sums up the files that were not read, by their cause and their ending.
func countPassedOver(skipped map[string]extract.SkipReason, namesAll bool) (total report.PassedOver) {
	endings := map[extract.SkipReason]map[string]int{}
	for name, reason := range skipped {
		_, noReport := report.FormatOf(name)
		mayBeOwn := noReport == nil || reason == extract.SkipIgnored || reason == extract.SkipSettings
		isOwn := mayBeOwn && output.IsOwn(name)
		if reason == extract.SkipOwnOutput || isOwn {
			continue
		}
		if endings[reason] == nil {
			endings[reason] = map[string]int{}
		}
		endings[reason][endingOf(name)]++
		total.Files++
	}
	var causes []string
	for _, reason := range skipReasons {
		if len(endings[reason]) > 0 {
			causes = append(causes, fmt.Sprintf("%s (%s)", reason, listEndings(endings[reason], namesAll)))
		}
	}
	total.Causes = strings.Join(causes, ", ")
	return total
}

const folderEnding = "folder"

func endingOf(name string) string {
	if strings.HasSuffix(name, "/") {
		return folderEnding
	}
	return cmp.Or(strings.ToLower(path.Ext(name)), "with no ending")
}

// listEndings gives, for example, "12 .go, 3 .js", the commonest first.
func listEndings(counts map[string]int, namesAll bool) string {
	endings := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], strings.Compare(a, b))
	})
	var parts []string
	others := 0
	for i, ending := range endings {
		switch {
		case i >= maxEndings && !namesAll && !mayBeMissed(ending):
			others += counts[ending]
		case ending == folderEnding && counts[ending] > 1:
			parts = append(parts, fmt.Sprintf("%d folders", counts[ending]))
		default:
			parts = append(parts, fmt.Sprintf("%d %s", counts[ending], ending))
		}
	}
	if others > 0 {
		parts = append(parts, fmt.Sprintf("%d more", others))
	}
	return strings.Join(parts, ", ")
}

// mayBeMissed is true of the endings that are always named.
func mayBeMissed(ending string) bool {
	category := document.CategoryOf("name" + ending)
	return category == document.Readable || category == document.OtherData ||
		slices.Contains([]string{".json", ".gz", ".zst", ".bz2", folderEnding}, ending)
}
