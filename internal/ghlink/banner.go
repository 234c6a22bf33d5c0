package ghlink

import (
	"time"

	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// An Archive says whether and when a repository was archived.
type Archive struct {
	Archived bool
	Day      string // YYYY-MM-DD; GitHub does not know it for every repository
}

func (a Archive) String() string {
	if a.Day == "" {
		return "is archived"
	}
	return "was archived on " + a.Day
}

var banner = lazyregexp.New(`^This repository (?:was|has been) archived by the owner` +
	`(?: on (\w+ \d+, \d{4})| before [^.]+)?\. It is now read-only\.$`)

// ParseBanner reads the sentence that GitHub puts on every page of an archived repository.
func ParseBanner(text string) Archive {
	match := banner().FindStringSubmatch(text)
	if match == nil {
		return Archive{}
	}
	for _, layout := range []string{"Jan 2, 2006", "January 2, 2006"} {
		if day, err := time.Parse(layout, match[1]); err == nil {
			return Archive{true, day.Format(time.DateOnly)}
		}
	}
	return Archive{Archived: true}
}
