package network

import (
	"net/http"
	"strconv"
	"time"
)

// shortestWait keeps "Retry-After: 0" from spending every wait at once.
const shortestWait = 250 * time.Millisecond

// RetryAfter reads the header in either form, seconds or a date. Without one it returns 0.
func RetryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return max(time.Duration(seconds)*time.Second, shortestWait)
	}
	if date, err := http.ParseTime(value); err == nil {
		return max(Until(header, date), shortestWait)
	}
	return 0
}

// Until returns the time left to a moment that a server named. It goes by the
// server's own clock, as ours may differ.
func Until(header http.Header, moment time.Time) time.Duration {
	if now, err := http.ParseTime(header.Get("Date")); err == nil {
		return moment.Sub(now)
	}
	return time.Until(moment)
}
