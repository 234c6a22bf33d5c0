package check

import (
	"runtime"
	"strings"
	"sync"

	"github.com/linkvet/linkvet/check/internal/convention"
	"github.com/linkvet/linkvet/check/internal/local"
	"github.com/linkvet/linkvet/check/internal/remap"
	"github.com/linkvet/linkvet/check/internal/site"
	"github.com/linkvet/linkvet/check/internal/tree"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/address"
)

// localChecks checks one stream's links to files on disk, on every core.
type localChecks struct {
	files   local.Checker
	sites   site.Checker
	unknown site.Unknown
	queue   chan localCheck
	workers sync.WaitGroup
}

type localCheck struct {
	link   extract.Link
	result *result
}

func startLocalChecks(opts *Options, settled signal) *localChecks {
	l := &localChecks{
		files:   local.Checker{Site: opts.Site, Trees: tree.Set{Tracked: opts.Tracked}},
		sites:   site.Checker{Note: opts.Note},
		unknown: site.Unknown{Learner: convention.Learner{Note: opts.Note}},
		queue:   make(chan localCheck, rowsInTransit),
	}
	for _, r := range opts.Remaps {
		l.files.Remaps.AddPrefix(r.Prefix, r.Target)
	}
	// Pinning needs a commit, which only GitHub can give.
	if !opts.Pin || opts.Offline {
		for _, s := range opts.Self {
			l.files.Remaps.AddRepository(s.Repo, s.Branch)
		}
	}
	for range runtime.GOMAXPROCS(0) {
		l.workers.Go(func() {
			for next := range l.queue {
				next.result.Verdict = l.check(next.link)
				settled.settle(next.result)
			}
		})
	}
	return l
}

// rewrite returns the link as it is to be checked, and whether that is on disk.
func (l *localChecks) rewrite(link extract.Link) (_ extract.Link, onDisk bool) {
	mapped := l.files.Remaps.Map(link)
	if mapped.View == remap.Remote {
		return link.WithURL(mapped.Address), false
	}
	return link, mapped.View != 0 || link.Kind == extract.KindLocal
}

// start returns where the verdict will be.
func (l *localChecks) start(link extract.Link) *result {
	next := localCheck{link, new(result)}
	l.queue <- next
	return next.result
}

// wait ends the workers. No more checks may be started.
func (l *localChecks) wait() {
	close(l.queue)
	l.workers.Wait()
}

// check tries the rules of a site's generator before those for plain files.
func (l *localChecks) check(link extract.Link) verdict.Verdict {
	if link.Flaw == extract.Undecodable || link.Flaw == extract.OwnDisk {
		return flawVerdicts[link.Flaw]
	}
	if mapped := l.files.Remaps.Map(link); mapped.View != 0 {
		return l.checkMapped(link, mapped)
	}
	v, inSite := l.sites.Check(l.files.ProjectOf(link), link)
	if !inSite {
		return l.checkOutsideKnownSites(link)
	}
	// The user has said what "/" means, and may know better than the config shows.
	if v.Reason == verdict.NotInSource && l.startsAtChosenRoot(link) {
		if plain := l.checkPlain(link); plain.Status == verdict.OK {
			return plain
		}
	}
	return v
}

func (l *localChecks) startsAtChosenRoot(link extract.Link) bool {
	return strings.HasPrefix(link.URL, "/") && l.files.HasChosenRoot(link)
}

// checkOutsideKnownSites goes by GitHub's rules, unless the links around one that fails show other rules to hold.
func (l *localChecks) checkOutsideKnownSites(link extract.Link) verdict.Verdict {
	v, files := l.checkPlain(link), l.files.ProjectOf(link)
	isMissing := v.Reason == verdict.MissingPath || v.Reason == verdict.MissingAnchor || v.Reason == verdict.NeedsBuild
	isChosen := l.files.Site || l.startsAtChosenRoot(link)
	if !isMissing || isChosen || v.Suggestion != "" || l.sites.Holds(files, link) {
		return v
	}
	return l.unknown.Reconsider(files, link, v)
}

// isFixture clears a chapter of a manual that only happens to be about tests.
func (l *localChecks) isFixture(link extract.Link) bool {
	return link.InFixture && !l.sites.Publishes(l.files.ProjectOf(link), link)
}

func (l *localChecks) checkPlain(link extract.Link) verdict.Verdict {
	switch {
	case link.Flaw != extract.NoFlaw:
		return flawVerdicts[link.Flaw]
	case address.IsTemplate(link.URL) || link.Kind == extract.KindLocal && address.IsGeneratorSyntax(link.URL):
		return template.Verdict
	}
	return l.files.Check(link)
}

// checkMapped allows for a folder that holds a site's source, and not its build.
func (l *localChecks) checkMapped(link extract.Link, mapped remap.Destination) verdict.Verdict {
	if fromHome, isSource := l.files.FromSourceHome(mapped); isSource && !address.IsTemplate(link.URL) {
		if v, inSite := l.sites.Check(l.files.ProjectOf(fromHome), fromHome); inSite {
			v.Suggestion = "" // It is relative to the home page.
			return v
		}
	}
	return l.checkPlain(link)
}
