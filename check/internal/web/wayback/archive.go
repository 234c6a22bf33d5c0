package wayback

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/check/internal/network"
)

const (
	// timeout is long because the index often takes most of a minute.
	timeout = time.Minute
	// maxFailures is how many requests in a row may fail before the Archive is left alone for downTime.
	maxFailures = 5
	downTime    = 2 * time.Minute
	maxTries    = 2

	indexMemoryBytes = 8 << 20
	timestampLayout  = "20060102150405"
)

// An Archive looks pages up, one at a time. It is not safe for concurrent use.
type Archive struct {
	client   *network.Client
	warn     func(string)
	captures *memo.Recent[string, []time.Time]
	quota    *network.Quota
	failures int
	resumeAt time.Time
}

// New returns an Archive that asks through client.
func New(client *network.Client, warn func(string)) *Archive {
	size := func(page string, captures []time.Time) int { return 100 + len(page) + 24*len(captures) }
	return &Archive{
		client: client, warn: warn, captures: memo.NewRecent(indexMemoryBytes, size),
		quota: client.NewQuota(network.QuotaOptions{Service: "the Internet Archive", Concurrency: Limits.Concurrency}),
	}
}

// capturesOf returns a page's captures with status 200, oldest first and one a day.
// It asks the CDX index, since the availability API denies captures that exist. It
// asks for all, since with a negative limit the index can miss all but the latest.
func (a *Archive) capturesOf(ctx context.Context, page string) []time.Time {
	return a.captures.Get(page, func() (captures []time.Time) {
		query := url.Values{
			"url": {page}, "output": {"json"}, "fl": {"timestamp"}, "filter": {"statuscode:200"}, "collapse": {"timestamp:8"},
		}
		// The first row names the columns. With no capture there may be no rows, or no body.
		var rows [][1]string
		if resp := a.get(ctx, "/cdx/search/cdx?"+query.Encode()); resp != nil {
			_ = json.Unmarshal(resp.Body, &rows)
		}
		for _, row := range rows {
			if taken, err := time.Parse(timestampLayout, row[0]); err == nil {
				captures = append(captures, taken)
			}
		}
		slices.SortFunc(captures, time.Time.Compare)
		return captures
	})
}

// capture gets the page as it was: with id_ the Archive leaves out its own banner.
func (a *Archive) capture(ctx context.Context, page string, taken time.Time) *network.Response {
	return a.get(ctx, "/web/"+taken.Format(timestampLayout)+"id_/"+page)
}

// get returns the Archive's answer at a path, or nil if the Archive itself is failing.
func (a *Archive) get(ctx context.Context, path string) *network.Response {
	u, err := network.Parse("https://" + Host + path)
	if err != nil {
		return nil
	}
	for try := 0; try < maxTries && time.Now().After(a.resumeAt); try++ {
		resp, err := a.client.Do(ctx, network.Request{
			URL: u, Want: network.WholeBody, Timeout: timeout, NoRetry: true, Quota: a.quota,
			StopAt: func(next *url.URL) bool { return next.Host != Host }, Inspect: readLimit,
		})
		switch {
		case ctx.Err() != nil:
			return nil
		case err == nil && !resp.BrokeOff && !isArchiveError(resp):
			a.failures = 0
			return resp
		}
		a.failures++
		if a.failures == maxFailures {
			a.warn("the Internet Archive is limiting requests or not answering, so some dead links get no capture")
		}
		if a.failures >= maxFailures {
			a.resumeAt = time.Now().Add(downTime)
		}
	}
	return nil
}

// isCapture reports whether a reply is a captured one, whose status says nothing of the Archive.
func isCapture(resp *network.Response) bool { return resp.Header.Get("Memento-Datetime") != "" }

func isArchiveError(resp *network.Response) bool {
	return resp.Status >= http.StatusInternalServerError && !isCapture(resp)
}

// readLimit waits a whole minute after a 429, since the Archive blocks addresses that press on.
func readLimit(resp *network.Response) network.Inspection {
	inspection := network.Inspection{IsFinal: !resp.OK()}
	if resp.Status == http.StatusTooManyRequests && !isCapture(resp) {
		inspection.OverQuota.Wait = max(network.RetryAfter(resp.Header), time.Minute)
	}
	return inspection
}
