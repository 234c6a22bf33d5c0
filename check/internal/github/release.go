package github

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/linkvet/linkvet/check/internal/github/api"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/ghlink"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

func (l *link) checkRelease(ctx context.Context) verdict.Verdict {
	const assetSelection = `release(tagName: $a) { releaseAssets(name: $b, first: 1) { nodes { name } } }`
	switch tag, asset := releaseNames(l.Address); {
	case len(l.Path) == 0:
		return ok() // Every repository has this page.
	case asset != "":
		release, _ := api.Ask[struct{ ReleaseAssets nameList }](ctx, l.api, l.Repo, api.Field{Selection: assetSelection, A: tag, B: asset})
		if len(release.ReleaseAssets.Nodes) > 0 && l.hasTag(ctx, tag) {
			return ok()
		}
		return explain404(l.checkRepositoryPage(ctx), verdict.NotFound, "there is no asset "+asset+" in a release "+tag)
	case tag == "":
		return l.checkRepositoryPage(ctx)
	case !l.hasTag(ctx, tag):
		return l.confirmRevisionPage(ctx, tag, l.Repo+" has no release or tag "+tag)
	}
	return ok()
}

type nameList struct{ Nodes []namedEntry }

// hasTag asks for the tag, not the release: the web shows a bare tag as a
// release too, and a draft that only the token can see has no tag yet.
func (l *link) hasTag(ctx context.Context, tag string) bool { return l.hasRef(ctx, "refs/tags/"+tag) }

// releaseNames returns those that a link to a release has.
func releaseNames(a ghlink.Address) (tag, asset string) {
	switch last := len(a.Path) - 1; {
	case last > 0 && a.Path[0] == "tag":
		return strings.Join(a.Path[1:], "/"), ""
	case last > 1 && a.Path[0] == "download":
		return strings.Join(a.Path[1:last], "/"), a.Path[last]
	}
	return "", ""
}

// allowForRelease excuses a dead link into the user's own repository if all that it lacks is the
// next version. A release's changelog links to a tag that is made after the merge.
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

var (
	archiveName    = lazyregexp.New(`^(?:refs/tags/)?(.+)\.(?:zip|tar\.gz)$`)
	comparisonDots = lazyregexp.New(`\.{2,3}`)
)

// revisions returns the names in the link that could be tags.
func (l *link) revisions() []string {
	joined := strings.Join(l.Path, "/")
	switch {
	case l.View == ghlink.ViewCompare:
		return comparisonDots().Split(withoutPatchSuffix(joined), 2)
	case l.Kind == ghlink.Release:
		tag, _ := releaseNames(l.Address)
		return []string{tag}
	case l.View == "archive" && archiveName().MatchString(joined):
		return archiveName().FindStringSubmatch(joined)[1:]
	case l.Kind == ghlink.File, l.View == ghlink.ViewCommits && len(l.Path) > 0:
		return []string{strings.TrimPrefix(splitsOf(l.Address)[0].ref, "refs/tags/")}
	}
	return nil
}

// isVersionToCome reports whether a name can follow the latest tag that is spelt like it, or would be the first tag of all.
func (l *link) isVersionToCome(ctx context.Context, name string) bool {
	wanted, isVersion := parseVersion(name)
	if !isVersion {
		return false
	}
	tags, isListed := l.recentTags(ctx)
	var series []tagVersion
	for _, tag := range tags {
		if existing, isVersion := parseVersion(tag.Name); isVersion && existing.prefix == wanted.prefix {
			series = append(series, existing)
		}
	}
	if len(series) == 0 {
		return isListed && len(tags) == 0
	}
	return wanted.canFollow(slices.MaxFunc(series, tagVersion.compare), time.Now().Year())
}

// recentTags returns the newest tags. Unless isListed, it knows only of the latest release's.
func (l *link) recentTags(ctx context.Context) (tags []namedEntry, isListed bool) {
	refs, outcome := api.Ask[nameList](ctx, l.api, l.Repo, api.Field{
		Selection: `refs(refPrefix: $a, first: 100, orderBy: {field: TAG_COMMIT_DATE, direction: DESC}) { nodes { name } }`,
		A:         "refs/tags/", Weight: 2,
	})
	if outcome == api.Found {
		return refs.Nodes, true
	}
	latest, _ := api.Ask[namedEntry](ctx, l.api, l.Repo, api.Field{Selection: `latestRelease { name: tagName }`})
	if latest.Name == "" {
		page := l.viewPage(ctx, ghlink.ViewReleases, "latest", l.waitPolicy(ctx))
		latest.Name, _ = releaseNames(page.at)
	}
	return []namedEntry{latest}, false
}

// A tagVersion is a tag such as v1.2.3, tool/v1.2-rc.1 or 2024.01.
type tagVersion struct {
	prefix  string
	numbers [4]int
	// A pre-release has a label such as "-rc.", and a number after that.
	label       string
	labelNumber int
}

var versionName = lazyregexp.New(`^(.*?)(\d+(?:\.\d+){1,3})(.*?)(\d*)$`)

func parseVersion(name string) (tagVersion, bool) {
	parts := versionName().FindStringSubmatch(name)
	if parts == nil {
		return tagVersion{}, false
	}
	const final = "~" // It sorts after every label.
	v := tagVersion{prefix: parts[1], label: cmp.Or(parts[3], final)}
	v.labelNumber, _ = strconv.Atoi(parts[4])
	for i, digits := range strings.Split(parts[2], ".") {
		v.numbers[i], _ = strconv.Atoi(digits) // On overflow, it is the largest.
	}
	return v, true
}

func (v tagVersion) compare(other tagVersion) int {
	return cmp.Or(slices.Compare(v.numbers[:], other.numbers[:]),
		cmp.Compare(v.label, other.label), cmp.Compare(v.labelNumber, other.labelNumber))
}

// canFollow reports whether v is one step on from the latest version: it raises one number by one and
// resets the rest, or is a later stage of a pre-release. A version that is a date can be any later one.
func (v tagVersion) canFollow(latest tagVersion, thisYear int) bool {
	isNext := v.numbers == latest.numbers
	for i := range v.numbers {
		next := latest.numbers
		next[i]++
		clear(next[i+1:])
		isNext = isNext || v.numbers == next
	}
	const century, longestGap = 2000, 5
	age := func(v tagVersion) int { return thisYear - century - v.numbers[0]%century } // It may be 2024 or 24.
	wasDated := 0 <= age(latest) && age(latest) <= longestGap
	isDated := wasDated && (age(v) == 0 || age(v) == -1)
	return v.compare(latest) > 0 && (isNext || isDated)
}
