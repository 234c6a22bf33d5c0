package github

import (
	"context"
	"net/url"
	"strings"

	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/ghlink"
)

func urlOn(host string, segments ...string) string {
	return (&url.URL{Scheme: "https", Host: host, Path: "/" + strings.Join(segments, "/")}).String()
}

// isOnRawHost reports whether the link is to a raw file itself, and not to a page that redirects to one.
func (l *link) isOnRawHost() bool { return strings.HasPrefix(address.Hostname(l.URL), "raw.") }

// resolvedURL returns the address of a page in the present repository, with the link's fragment.
func (l *link) resolvedURL(ctx context.Context, view ghlink.View, name string) string {
	return urlOn(siteHost, l.repository(ctx).name, string(view), name) + l.suffixFrom("#")
}

// urlAt returns the link's address with another ref and the repository's present name.
func (l *link) urlAt(ctx context.Context, at location) string {
	repo, view := l.repository(ctx).name, l.View
	rest := strings.TrimSuffix(at.ref+"/"+at.path, "/")
	if l.isOnRawHost() {
		return urlOn(rawHost, repo, rest) + l.suffixFrom("?#")
	}
	if view == ghlink.ViewBlob && at.isFolder() {
		view = ghlink.ViewTree
	}
	return urlOn(siteHost, repo, string(view), rest) + l.suffixFrom("?#")
}

// suffixFrom returns the link as written from the first of some delimiters on.
func (l *link) suffixFrom(delimiters string) string {
	if at := strings.IndexAny(l.URL, delimiters); at >= 0 {
		return l.URL[at:]
	}
	return ""
}
