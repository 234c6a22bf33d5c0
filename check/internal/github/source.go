package github

import (
	"bytes"
	"context"
	"hash/maphash"
	"net/url"
	"path"
	"strings"
	"unicode"

	"github.com/linkvet/linkvet/check/internal/fetch"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

type sourceKey struct{ repo, file string }

// A source is what is kept of a downloaded file. Its Verdict goes by the status alone.
type source struct {
	verdict.Verdict
	binary   bool
	complete bool
	lines    []line
	anchors  *extract.Anchors // only for Markdown that was read whole
}

// A line stands in for its text, which would take far more memory.
type line struct {
	hash uint64
	// telling is false for a line such as "}" or "end", which could be anywhere.
	telling bool
}

var (
	lineSeed  = maphash.MakeSeed()
	blankLine = line{hash: maphash.Bytes(lineSeed, nil)}
)

func linesOf(text []byte) []line {
	const fewestLetters = 6
	var all []line
	for content := range bytes.Lines(text) {
		letters := 0
		for _, r := range string(content) {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				letters++
			}
		}
		all = append(all, line{maphash.Bytes(lineSeed, bytes.TrimRight(content, " \t\r\n")), letters >= fewestLetters})
	}
	return all
}

// source downloads a file once: raw, or over REST if its repository is private.
func (l link) source(ctx context.Context, ref, name string) *source {
	repo := l.repository(ctx, l.Repo)
	if repo.problem != nil {
		return &source{Verdict: *repo.problem}
	}
	return l.sources.Get(sourceKey{repo.name, path.Join(ref, name)}, func() *source {
		if repo.private {
			reply := l.rest(ctx, restRequest{path: []string{"contents", name}, query: url.Values{"ref": {ref}}, accept: acceptRaw})
			return newSource(name, reply.Verdict, reply.body, reply.complete)
		}
		u := &url.URL{Scheme: "https", Host: rawHost, Path: "/" + path.Join(repo.name, ref, name)}
		resp, v := l.site.get(ctx, u, wantText)
		if v.Status != verdict.OK || wantText(resp) == 0 {
			return &source{Verdict: v, binary: true}
		}
		return newSource(name, v, resp.Body, resp.Complete)
	})
}

func wantText(resp *fetch.Response) int64 {
	if strings.HasPrefix(resp.Header.Get("Content-Type"), "text/") {
		return fetch.MaxBodyBytes
	}
	return 0
}

func newSource(name string, v verdict.Verdict, text []byte, complete bool) *source {
	s := &source{Verdict: v, complete: complete, binary: bytes.IndexByte(text, 0) >= 0}
	if v.Status != verdict.OK || s.binary {
		return s
	}
	s.lines = linesOf(text)
	if complete && isMarkdown(name) {
		s.anchors, _ = extract.ReadAnchors(bytes.NewReader(text), extract.FormatMarkdown)
	}
	return s
}
