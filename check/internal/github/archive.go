package github

import (
	"time"

	"github.com/PuerkitoBio/goquery"

	"github.com/linkvet/linkvet/check/internal/web"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// An archive says whether and when a repository was archived.
type archive struct {
	archived bool
	day      string // YYYY-MM-DD; GitHub does not know it for every repository
}

func (a archive) String() string {
	if a.day == "" {
		return "is archived"
	}
	return "was archived on " + a.day
}

// userContent is where a repository's own words appear, which may quote the banner.
const userContent = "article, .markdown-body, .BorderGrid, p.f4, a, script, template, textarea"

var banner = lazyregexp.New(`^This repository (?:was|has been) archived by the owner(?: ` +
	`on (\w+ \d+, \d{4})| before [^.]+)?\. It is now read-only\.$`)

// archiveOf reads the banner on a repository's page. It removes the user content from doc.
func archiveOf(doc *goquery.Document) archive {
	doc.Find(userContent).Remove()
	var found archive
	for _, element := range doc.Find(`body :containsOwn("archived by the owner")`).EachIter() {
		if match := banner().FindStringSubmatch(web.TextOf(element)); match != nil {
			found.archived = true
			for _, layout := range []string{"Jan 2, 2006", "January 2, 2006"} {
				if day, err := time.Parse(layout, match[1]); err == nil {
					found.day = day.Format(time.DateOnly)
				}
			}
		}
	}
	for _, label := range doc.Find(".Label").EachIter() {
		found.archived = found.archived || web.TextOf(label) == "Public archive"
	}
	return found
}
