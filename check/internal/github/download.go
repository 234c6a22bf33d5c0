package github

import (
	"bytes"
	"context"
	"net/url"
	"path"
	"strings"

	"github.com/linkvet/linkvet/check/internal/github/api"
	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/ghlink"
)

// A fileKey names a file by its repository in lower case, and its revision and path joined.
type fileKey struct{ repo, file string }

func (l *link) keyOf(at location) fileKey {
	return fileKey{strings.ToLower(l.Repo), path.Join(at.revision(), at.path)}
}

// A download is what is kept of a downloaded file. Its Verdict goes by the status alone.
type download struct {
	verdict.Verdict
	binary    bool
	complete  bool
	lineCount int
	headings  headings // only for Markdown
	text      []byte   // only where history is followed
}

func downloadSize(key fileKey, d *download) int {
	if d.Reason.IsTransient() {
		return memo.Discard
	}
	return entryBytes + len(key.file) + d.headings.size + cap(d.text)
}

// download fetches a file. The raw file costs no quota, so REST is asked only where that fails.
func (l *link) download(ctx context.Context, at location) *download {
	repo := l.repository(ctx)
	if repo.problem != nil {
		return &download{Verdict: *repo.problem}
	}
	return l.downloads.Get(l.keyOf(at), func() *download {
		if repo.private {
			return l.downloadOverREST(ctx, at)
		}
		file := l.downloadRaw(ctx, at)
		if file.Status != verdict.OK && l.tokenSees(ctx) {
			if second := l.downloadOverREST(ctx, at); isDecided(second.Verdict) {
				return second
			}
		}
		return file
	})
}

func (l *link) downloadOverREST(ctx context.Context, at location) *download {
	reply := l.contents(ctx, at, api.Raw)
	return l.newDownload(at.path, reply.Verdict, reply.Body, reply.Complete)
}

func (l *link) downloadRaw(ctx context.Context, at location) *download {
	u := &url.URL{Scheme: "https", Host: rawHost, Path: "/" + path.Join(l.repository(ctx).name, at.revision(), at.path)}
	resp, v := l.visitor.get(ctx, u, l.waitPolicy(ctx), wantText)
	if v.Status != verdict.OK || wantText(resp) == 0 {
		return &download{Verdict: v, binary: true}
	}
	return l.newDownload(at.path, v, resp.Body, resp.Complete)
}

func wantText(resp *network.Response) int64 {
	if strings.HasPrefix(resp.Header.Get("Content-Type"), "text/") {
		return network.MaxBodyBytes
	}
	return 0
}

func (c *Checker) newDownload(name string, v verdict.Verdict, text []byte, complete bool) *download {
	d := &download{Verdict: v, complete: complete, binary: bytes.IndexByte(text, 0) >= 0}
	if v.Status != verdict.OK || d.binary {
		return d
	}
	d.lineCount, _ = ghlink.CountLines(bytes.NewReader(text)) // Reading memory cannot fail.
	if isMarkdown(name) {
		d.headings = readHeadings(text, complete)
	}
	if c.opts.followRenames() {
		d.text = text
	}
	return d
}

// textOf returns all the text of a file, unless that is binary or too large. A location with no path has an empty one.
func (t *trace) textOf(ctx context.Context, at location) (text []byte, isText bool) {
	if t.hasStopped() || at.path == "" {
		return nil, !t.hasStopped()
	}
	switch file := t.download(ctx, at); {
	case file.Reason == verdict.RateLimited:
		t.stop(verdict.LacksQuota)
	case file.Status != verdict.OK:
		t.stop(verdict.LacksAnswer)
	case !file.binary && file.complete:
		return file.text, true
	}
	return nil, false
}

// maxComparisons bounds the files that are in memory at once to be compared.
const maxComparisons = 8

// withTexts calls use with the text of two files, if both have one.
func (t *trace) withTexts(ctx context.Context, a, b location, use func(a, b []byte)) {
	if t.comparisons.Acquire(ctx, 1) != nil {
		t.stop(verdict.LacksAnswer)
		return
	}
	defer t.comparisons.Release(1)
	if first, isText := t.textOf(ctx, a); isText {
		if second, isText := t.textOf(ctx, b); isText {
			use(first, second)
		}
	}
}
