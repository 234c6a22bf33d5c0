package site

import (
	"strconv"
	"strings"
	"time"

	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// Hugo and Jekyll both make a page's address from a pattern such as /:year/:month/:title/.

var (
	permalinkToken = lazyregexp.New(`:[a-z_]+(?:\[[^\]]*\])?`)
	// datedName matches a file name or a setting that starts with a date.
	datedName = lazyregexp.New(`^(\d{4}-\d\d?-\d\d?)[-_ T]?(.*)`)
)

// tokens are what the names in a pattern stand for.
type tokens map[string]string

// dayOf returns the date that text starts with.
func dayOf(text string) (time.Time, bool) {
	day, err := time.Parse("2006-1-2", datedName().ReplaceAllString(text, "$1"))
	return day, err == nil
}

func isInFuture(date string) bool {
	day, _ := dayOf(date)
	return day.After(time.Now())
}

// dateTokens returns the parts of the date that text starts with, by the names of both generators.
func dateTokens(text string) tokens {
	day, ok := dayOf(text)
	if !ok {
		return tokens{}
	}
	return tokens{
		"year": day.Format("2006"), "short_year": day.Format("06"),
		"month": day.Format("01"), "i_month": day.Format("1"), "short_month": day.Format("Jan"),
		"monthname": day.Format("January"), "long_month": day.Format("January"),
		"day": day.Format("02"), "i_day": day.Format("2"),
		"y_day": day.Format("002"), "yearday": strconv.Itoa(day.YearDay()),
	}
}

// fill returns the address for a pattern. A name that is not known becomes "*".
func (t tokens) fill(pattern string) string {
	return tree.CleanAddress(permalinkToken().ReplaceAllStringFunc(pattern, func(name string) string {
		if value, ok := t[name[1:]]; ok {
			return value
		}
		return "*"
	}))
}

// servePermalink serves a page at an address from [tokens.fill].
func (s *site) servePermalink(p *Page, address string) {
	s.serve(p, address)
	if pattern := strings.TrimSuffix(address, "/"); strings.Contains(pattern, "*") {
		s.generated = append(s.generated, strings.ReplaceAll(routePattern(pattern), `\*`, "*"))
	}
}
