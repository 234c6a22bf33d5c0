package check

import (
	"regexp"
	"runtime"
	"sync"

	"github.com/linkvet/linkvet/check/internal/local"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

// localChecks checks one stream's links to files on disk, on every core.
type localChecks struct {
	files   local.Checker
	queue   chan localCheck
	workers sync.WaitGroup
}

type localCheck struct {
	link   extract.Link
	result *result
}

func startLocalChecks(opts *Options, settled signal) *localChecks {
	l := &localChecks{files: local.Checker{Site: opts.Site}, queue: make(chan localCheck, rowsInTransit)}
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
	return link, link.Kind == extract.KindLocal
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

// generatorSyntax matches what a site generator or a doc tool would replace, such as @ref and {filename}.
var generatorSyntax = regexp.MustCompile("^[@{$`|]|^%[A-Z_]{3,}%|^[^#?]*(?:::|\\*)")

func (l *localChecks) check(link extract.Link) verdict.Verdict {
	if isTemplate(link.URL) || generatorSyntax.MatchString(link.URL) {
		return template.Verdict
	}
	return l.files.Check(link)
}
