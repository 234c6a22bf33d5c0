package check

import (
	"regexp"
	"runtime"
	"strings"
	"sync"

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
	queue   chan localCheck
	workers sync.WaitGroup
}

type localCheck struct {
	link   extract.Link
	result *result
}

func startLocalChecks(opts *Options, settled signal) *localChecks {
	l := &localChecks{
		files: local.Checker{Site: opts.Site, Trees: tree.Set{Tracked: opts.Tracked}},
		sites: site.Checker{Note: opts.Note},
		queue: make(chan localCheck, rowsInTransit),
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

var environmentVariable = regexp.MustCompile(`^%[A-Z_]{3,}%`)

// isGeneratorSyntax reports whether a site generator or a doc tool would replace
// the address, as they do @ref, {filename} and crate::Item.
func isGeneratorSyntax(url string) bool {
	written, _ := address.CutPath(url)
	return written != "" && (strings.ContainsAny(written[:1], "@{$`|") ||
		strings.Contains(written, "::") || strings.Contains(written, "*") ||
		written[0] == '%' && environmentVariable.MatchString(written))
}

// check tries the rules of a site's generator before those for plain files.
func (l *localChecks) check(link extract.Link) verdict.Verdict {
	if link.Flaw == extract.Undecodable {
		return flawVerdicts[link.Flaw]
	}
	if mapped := l.files.Remaps.Map(link); mapped.View != 0 {
		return l.checkMapped(link, mapped)
	}
	v, inSite := l.sites.Check(l.files.ProjectOf(link), link)
	if !inSite {
		return l.checkPlain(link)
	}
	// The user has said what "/" means, and may know better than the config shows.
	if v.Reason == verdict.NotInSource && strings.HasPrefix(link.URL, "/") && l.files.HasChosenRoot(link) {
		if plain := l.checkPlain(link); plain.Status == verdict.OK {
			return plain
		}
	}
	return v
}

func (l *localChecks) checkPlain(link extract.Link) verdict.Verdict {
	switch {
	case link.Flaw != extract.NoFlaw:
		return flawVerdicts[link.Flaw]
	case isTemplate(link.URL) || link.Kind == extract.KindLocal && isGeneratorSyntax(link.URL):
		return template.Verdict
	}
	return l.files.Check(link)
}

// checkMapped allows for a folder that holds a site's source, and not its build.
func (l *localChecks) checkMapped(link extract.Link, mapped remap.Destination) verdict.Verdict {
	if fromHome, isSource := l.files.FromSourceHome(mapped); isSource && !isTemplate(link.URL) {
		if v, inSite := l.sites.Check(l.files.ProjectOf(fromHome), fromHome); inSite {
			v.Suggestion = "" // It is relative to the home page.
			return v
		}
	}
	return l.checkPlain(link)
}
