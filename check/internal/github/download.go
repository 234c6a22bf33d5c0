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
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/ghlink"
)

// A fileKey names a file by its repository in lower case, its revision and its path.
type fileKey struct {
	file        string
	overGraphQL bool
}

func (l *link) keyOf(at location, overGraphQL bool) fileKey {
	return fileKey{path.Join(strings.ToLower(l.Repo), at.revision(), at.path), overGraphQL}
}

// A download is what is kept of a file. Its Verdict goes by the status alone, and is zero if nothing was heard.
type download struct {
	verdict.Verdict
	binary    bool
	complete  bool
	lineCount int
	anchors   *extract.Anchors // only for Markdown
	text      []byte           // only where history is followed
	size      int              // an estimate of both, in bytes
}

func (d *download) hasHeading(name string) bool { return d.anchors != nil && d.anchors.Has(name) }
func (d *download) hasAllHeadings() bool        { return d.anchors != nil && d.complete }

func downloadSize(key fileKey, d *download) int {
	if d.Status == "" || d.Reason.IsTransient() {
		return memo.Discard
	}
	return entryBytes + len(key.file) + d.size
}

// download fetches a file. The raw file costs no quota, so REST is asked only where that fails.
func (l *link) download(ctx context.Context, at location) *download {
	repo := l.repository(ctx)
	if repo.problem != nil {
		return &download{Verdict: *repo.problem}
	}
	return l.downloads.Get(l.keyOf(at, false), func() *download {
		if repo.private {
			return readFile(at.path, l.contents(ctx, at, api.Raw), l.opts.followRenames())
		}
		file := l.downloadRaw(ctx, at)
		if file.Status != verdict.OK && l.tokenSees(ctx) {
			if reply := l.contents(ctx, at, api.Raw); isDecided(reply.Verdict) {
				return readFile(at.path, reply, l.opts.followRenames())
			}
		}
		return file
	})
}

func (l *link) downloadRaw(ctx context.Context, at location) *download {
	u := &url.URL{Scheme: "https", Host: rawHost, Path: "/" + path.Join(l.repository(ctx).name, at.revision(), at.path)}
	resp, v := l.get(ctx, u, l.waitPolicy(ctx), wantText)
	if v.Status != verdict.OK || wantText(resp) == 0 {
		return &download{Verdict: v, binary: true}
	}
	return readFile(at.path, api.Reply{Verdict: v, Body: resp.Body, Complete: resp.Complete}, l.opts.followRenames())
}

func wantText(resp *network.Response) int64 {
	if strings.HasPrefix(resp.Header.Get("Content-Type"), "text/") {
		return network.MaxBodyBytes
	}
	return 0
}

// textWeight keeps the text of a batch's files well within what a reply may hold.
const textWeight = 4

// askText reads GraphQL's copy of a file, which may be cut short.
func (l *link) askText(ctx context.Context, at location) *download {
	return l.downloads.Get(l.keyOf(at, true), func() *download {
		blob, _ := api.Ask[struct {
			Text        *string
			IsTruncated bool
		}](ctx, l.api, l.Repo, api.Field{
			Selection: `object(expression: $a) { ... on Blob { text isTruncated } }`,
			A:         at.revision() + ":" + at.path, Weight: textWeight,
		})
		if blob.Text == nil {
			return &download{}
		}
		return readFile(at.path, api.Reply{Verdict: ok(), Body: []byte(*blob.Text), Complete: !blob.IsTruncated}, false)
	})
}

func readFile(name string, file api.Reply, keepsText bool) *download {
	d := &download{Verdict: file.Verdict, complete: file.Complete, binary: bytes.IndexByte(file.Body, 0) >= 0}
	if d.Status != verdict.OK || d.binary {
		return d
	}
	d.lineCount, _ = ghlink.CountLines(bytes.NewReader(file.Body)) // Reading memory cannot fail.
	if isMarkdown(name) {
		const anchorBytes = 60
		d.anchors, _ = extract.ReadAnchors(bytes.NewReader(file.Body), extract.FormatMarkdown) // Without them, the page is asked.
		d.size = entryBytes + anchorBytes*bytes.Count(file.Body, []byte("#"))
	}
	if keepsText {
		d.text = file.Body
		d.size += cap(d.text)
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
