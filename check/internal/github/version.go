package github

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/linkvet/linkvet/check/internal/github/api"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/ghlink"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// allowForRelease excuses a dead link into the user's own repository if all that it lacks is a
// version later than any that exists. A release's changelog links to a tag that is made after the merge.
func (l *link) allowForRelease(ctx context.Context, v verdict.Verdict) verdict.Verdict {
	lacksRevision := v.Reason == verdict.MissingRevision || v.Reason == verdict.NotFound
	if !lacksRevision || !l.opts.isSelf(l.Repo) {
		return v
	}
	coming := ""
	for _, name := range l.revisions() {
		if l.isVersionToCome(ctx, name) {
			coming = name
		} else if l.View != ghlink.ViewCompare || l.findCommit(ctx, name).Status != verdict.OK {
			return v
		}
	}
	if coming == "" {
		return v
	}
	return verdict.For(verdict.Unreleased, coming+" is later than any version of "+l.Repo+", so it may be the next release")
}

var archiveName = lazyregexp.New(`^(?:refs/tags/)?(.+)\.(?:zip|tar\.gz)$`)

// revisions returns the names in the link that could be tags.
func (l *link) revisions() []string {
	joined := strings.Join(l.Path, "/")
	switch {
	case l.View == ghlink.ViewCompare:
		return comparisonDots().Split(withoutPatchSuffix(joined), 2)
	case l.Kind == ghlink.Release && len(l.Path) > 1 && l.Path[0] == "tag":
		return []string{strings.Join(l.Path[1:], "/")}
	case l.Kind == ghlink.Release && len(l.Path) > 2 && l.Path[0] == "download":
		return []string{strings.Join(l.Path[1:len(l.Path)-1], "/")}
	case l.View == "archive" && archiveName().MatchString(joined):
		return archiveName().FindStringSubmatch(joined)[1:]
	case l.Kind == ghlink.File, l.View == ghlink.ViewCommits && len(l.Path) > 0:
		return []string{strings.TrimPrefix(splitsOf(l.Address)[0].ref, "refs/tags/")}
	}
	return nil
}

// isVersionToCome reports whether a name is later than every tag that is spelt like it, or would be the first tag of all.
func (l *link) isVersionToCome(ctx context.Context, name string) bool {
	wanted, isVersion := parseVersion(name)
	if !isVersion {
		return false
	}
	tags, isListed := l.recentTags(ctx)
	hasForerunner := false
	for _, tag := range tags {
		if existing, isVersion := parseVersion(tag); isVersion && existing.prefix == wanted.prefix {
			if wanted.compare(existing) <= 0 {
				return false
			}
			hasForerunner = true
		}
	}
	isFirstRelease := isListed && len(tags) == 0
	return hasForerunner || isFirstRelease
}

// recentTags returns the newest tags and the latest release's. Unless isListed, it knows only of the latter.
func (l *link) recentTags(ctx context.Context) (tags []string, isListed bool) {
	refs, _ := api.Ask[struct{ Nodes []namedEntry }](ctx, l.api, l.Repo, api.Field{
		Selection: `refs(refPrefix: $a, first: 100, orderBy: {field: TAG_COMMIT_DATE, direction: DESC}) { nodes { name } }`,
		A:         "refs/tags/", Weight: 2,
	})
	if refs != nil {
		for _, tag := range refs.Nodes {
			tags = append(tags, tag.Name)
		}
		return tags, true
	}
	release, _ := api.Ask[struct{ TagName string }](ctx, l.api, l.Repo, api.Field{Selection: `latestRelease { tagName }`})
	if release != nil {
		return []string{release.TagName}, false
	}
	if latest := l.viewPage(ctx, ghlink.ViewReleases, "latest", l.waitPolicy(ctx)).at.Path; len(latest) > 1 {
		return []string{strings.Join(latest[1:], "/")}, false
	}
	return nil, false
}

// A tagVersion is a tag such as v1.2.3, tool/v1.2-rc.1 or 2024.01.
type tagVersion struct {
	prefix  string
	numbers []int
	// preRelease is what follows the numbers.
	preRelease string
}

var versionName = lazyregexp.New(`^(.*?)(\d+(?:\.\d+)+)(.*)$`)

func parseVersion(name string) (tagVersion, bool) {
	parts := versionName().FindStringSubmatch(name)
	if parts == nil {
		return tagVersion{}, false
	}
	v := tagVersion{prefix: parts[1], preRelease: parts[3]}
	for digits := range strings.SplitSeq(parts[2], ".") {
		number, _ := strconv.Atoi(digits) // On overflow, it is the largest.
		v.numbers = append(v.numbers, number)
	}
	return v, true
}

func (v tagVersion) compare(other tagVersion) int {
	if order := slices.Compare(v.numbers, other.numbers); order != 0 || v.preRelease == other.preRelease {
		return order
	}
	switch {
	case v.preRelease == "":
		return 1
	case other.preRelease == "":
		return -1
	}
	// The label orders alpha, beta and rc, and the length puts rc.10 after rc.9.
	label := func(v tagVersion) string { return strings.TrimRight(v.preRelease, "0123456789") }
	return cmp.Or(cmp.Compare(label(v), label(other)),
		cmp.Compare(len(v.preRelease), len(other.preRelease)), cmp.Compare(v.preRelease, other.preRelease))
}
