// Package wayback finds the Internet Archive's captures of dead pages.
package wayback

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/linkvet/linkvet/check/internal/fetch"
)

// Host serves both the index and the captures.
const Host = "web.archive.org"

// Limits keep to 24 requests a minute. The Archive blocks addresses that press on past its 429s.
var Limits = fetch.Limits{Concurrency: 1, Interval: 2500 * time.Millisecond}

// maxFailures is how many look-ups in a row may fail before the Archive is left alone.
const maxFailures = 3

// An Archive looks pages up, one at a time. It is not safe for concurrent use.
type Archive struct {
	client   *fetch.Client
	warn     func(string)
	captures map[string]string
	failures int
}

// New returns an Archive that asks through client.
func New(client *fetch.Client, warn func(string)) *Archive {
	return &Archive{client: client, warn: warn, captures: map[string]string{}}
}

// Latest returns the address of a link's latest good capture, or "".
func (a *Archive) Latest(ctx context.Context, link string) string {
	u, err := fetch.Parse(link)
	if err != nil || u.User != nil || u.Hostname() == Host || fetch.IsPrivateHost(u.Hostname()) {
		return ""
	}
	page := fetch.WithoutFragment(u)
	capture, known := a.captures[page]
	if !known && a.failures < maxFailures {
		capture = a.lookUp(ctx, page)
		a.captures[page] = capture
	}
	if _, fragment, ok := strings.Cut(link, "#"); ok && capture != "" {
		return capture + "#" + fragment
	}
	return capture
}

var timestamp = regexp.MustCompile(`^\d{14}$`)

// lookUp asks the CDX index, since the availability API denies captures that exist.
func (a *Archive) lookUp(ctx context.Context, page string) string {
	query := url.Values{"url": {page}, "output": {"json"}, "fl": {"timestamp"}, "filter": {"statuscode:200"}, "limit": {"-1"}}
	resp, err := a.client.Do(ctx, fetch.Request{
		URL:   &url.URL{Scheme: "https", Host: Host, Path: "/cdx/search/cdx", RawQuery: query.Encode()},
		Want:  fetch.WholeBody,
		Final: func(resp *fetch.Response) bool { return resp.Status == http.StatusTooManyRequests },
	})
	switch {
	case ctx.Err() != nil:
		return ""
	case err == nil && resp.Status == http.StatusTooManyRequests:
		a.failures = maxFailures
		a.warn("the Internet Archive is limiting requests, so no more captures are looked up")
		return ""
	case err != nil || resp.Status >= http.StatusInternalServerError:
		if a.failures++; a.failures == maxFailures {
			a.warn("the Internet Archive is not answering, so no more captures are looked up")
		}
		return ""
	}
	a.failures = 0
	// The first row names the columns. With no capture there may be no rows, or no body.
	var rows [][]string
	if !resp.OK() || json.Unmarshal(resp.Body, &rows) != nil || len(rows) < 2 {
		return ""
	}
	if last := rows[len(rows)-1]; len(last) > 0 && timestamp.MatchString(last[0]) {
		return "https://" + Host + "/web/" + last[0] + "/" + page
	}
	return ""
}
