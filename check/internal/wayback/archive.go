package wayback

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/linkvet/linkvet/check/internal/fetch"
	"github.com/linkvet/linkvet/check/internal/memo"
)

const (
	// timeout is long because the index often takes most of a minute.
	timeout = time.Minute
	// maxFailures is how many requests in a row may fail before the Archive is left alone.
	maxFailures = 5
	maxTries    = 2

	indexMemoryBytes = 8 << 20
	timestampLayout  = "20060102150405"
)

// An Archive looks pages up, one at a time. It is not safe for concurrent use.
type Archive struct {
	client   *fetch.Client
	warn     func(string)
	captures *memo.Recent[string, []timestamp]
	failures int
}

// New returns an Archive that asks through client.
func New(client *fetch.Client, warn func(string)) *Archive {
	size := func(page string, captures []timestamp) int { return 100 + len(page) + 8*len(captures) }
	return &Archive{client: client, warn: warn, captures: memo.NewRecent(indexMemoryBytes, size)}
}

// A timestamp is the time of a capture, in Unix seconds.
type timestamp int64

func (t timestamp) time() time.Time { return time.Unix(int64(t), 0).UTC() }
func (t timestamp) String() string  { return t.time().Format(timestampLayout) }

// capturesOf returns a page's captures with status 200, oldest first and one a day.
// It asks the CDX index, since the availability API denies captures that exist. It
// asks for all, since with a negative limit the index can miss all but the latest.
func (a *Archive) capturesOf(ctx context.Context, page string) []timestamp {
	return a.captures.Get(page, func() (captures []timestamp) {
		query := url.Values{
			"url": {page}, "output": {"json"}, "fl": {"timestamp"}, "filter": {"statuscode:200"}, "collapse": {"timestamp:8"},
		}
		a.get(ctx, &url.URL{Scheme: "https", Host: Host, Path: "/cdx/search/cdx", RawQuery: query.Encode()},
			func(resp *fetch.Response) {
				// The first row names the columns. With no capture there may be no rows, or no body.
				var rows [][1]string
				_ = json.Unmarshal(resp.Body, &rows)
				for _, row := range rows {
					if taken, err := time.Parse(timestampLayout, row[0]); err == nil {
						captures = append(captures, timestamp(taken.Unix()))
					}
				}
			})
		slices.Sort(captures)
		return captures
	})
}

// get calls read with the Archive's answer, unless the Archive itself is failing.
func (a *Archive) get(ctx context.Context, u *url.URL, read func(*fetch.Response)) {
	for try := 0; try < maxTries && a.failures < maxFailures; try++ {
		resp, err := a.client.Do(ctx, fetch.Request{
			URL: u, Want: fetch.WholeBody, Timeout: timeout, NoRetry: true,
			StopAt:  func(next *url.URL) bool { return next.Host != Host },
			Inspect: func(resp *fetch.Response) fetch.Reading { return fetch.Reading{IsFinal: !resp.OK()} },
		})
		switch {
		case ctx.Err() != nil:
			return
		case err == nil && !resp.BrokeOff && resp.Header.Get("Memento-Datetime") != "":
			// It is the captured reply, whose status says nothing of the Archive.
			a.failures = 0
			read(resp)
			return
		case err == nil && resp.Status == http.StatusTooManyRequests:
			a.failures = maxFailures
			a.warn("the Internet Archive is limiting requests, so no more captures are looked up")
		case err != nil || resp.Status >= http.StatusInternalServerError || resp.BrokeOff:
			a.failures++
			if a.failures == maxFailures {
				a.warn("the Internet Archive is not answering, so no more captures are looked up")
			}
		default:
			a.failures = 0
			read(resp)
			return
		}
	}
}
