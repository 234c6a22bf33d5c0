package data

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/linkvet/linkvet/internal/ascii"
)

// isoTimes are what can follow 2006-01-02. Go takes a fraction after any seconds.
var isoTimes = []string{
	" 15:04:05Z07:00", " 15:04:05", "", " 15:04:05Z0700", " 15:04:05Z07", " 15:04:05 Z07:00", " 15:04:05 Z0700",
	" 15:04:05 -0700 MST", " 15:04Z07:00", " 15:04",
}

var otherLayouts = []string{
	"Mon, 2 Jan 2006 15:04:05 -0700", // email
	"Mon, 2 Jan 2006 15:04:05",       // HTTP and RSS, less the "GMT"
	"Mon Jan 2 15:04:05 2006 -0700",  // git log
	"Mon Jan 2 15:04:05 -0700 2006",  // Twitter and Ruby
	// Wherever dots are used, the day comes first.
	"2 Jan 2006 15:04:05", "2.1.2006 15:04:05", "2.1.2006 15:04", "2.1.2006",
	"2 Jan 2006", "2 January 2006", "2-Jan-2006", "2-Jan-06", "Jan 2, 2006", "January 2, 2006",
	"20060102", "20060102150405", "20060102T150405Z0700",
}

// parseDate reads a time as dumps write it, in UTC unless it has an offset.
// It refuses 01/02/2006, which is another day in another country.
func parseDate(text string) (time.Time, bool) {
	text = strings.TrimSuffix(strings.TrimSuffix(text, " UTC"), " GMT")
	if len(text) >= len("2006-1-2") && ascii.Every(text[:len("2006")], ascii.IsDigit) &&
		ascii.IsOneOf(text[len("2006")], "-/.") {
		day, clock, hasClock := strings.Cut(strings.Replace(text, "T", " ", 1), " ")
		day = strings.ReplaceAll(day, text[len("2006"):len("2006-")], "-")
		if hasClock {
			day += " " + clock
		}
		return parseAs(day, "2006-1-2", isoTimes)
	}
	if date, ok := parseAs(text, "", otherLayouts); ok {
		return date, true
	}
	if strings.Count(text, "/") == 2 {
		return parseSlashed(text)
	}
	return parseUnixTime(text)
}

var spreadsheetTimes = []string{"", " 15:04", " 15:04:05", " 3:04 PM", " 3:04:05 PM"}

// parseSlashed takes a date that reads the same in every country that can read it.
func parseSlashed(text string) (time.Time, bool) {
	dayFirst, isDayFirst := parseAs(text, "2/1/2006", spreadsheetTimes)
	monthFirst, isMonthFirst := parseAs(text, "1/2/2006", spreadsheetTimes)
	if isDayFirst && isMonthFirst && !dayFirst.Equal(monthFirst) {
		return time.Time{}, false
	}
	return cmp.Or(dayFirst, monthFirst), isDayFirst || isMonthFirst
}

func parseAs(text, prefix string, layouts []string) (time.Time, bool) {
	for _, layout := range layouts {
		if date, err := time.Parse(prefix+layout, text); err == nil {
			return date.UTC(), true
		}
	}
	return time.Time{}, false
}

// parseUnixTime tells seconds from milli-, micro- and nanoseconds by their
// size, which works for the years from 1973 to 2286.
func parseUnixTime(text string) (time.Time, bool) {
	const earliest, latest = 1e8, 1e10
	seconds, err := strconv.ParseFloat(text, 64)
	for range 4 {
		if err == nil && seconds >= earliest && seconds < latest {
			return time.UnixMilli(int64(math.Round(seconds * 1000))).UTC(), true
		}
		seconds /= 1000
	}
	return time.Time{}, false
}
