package check

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"sync"
	"sync/atomic"

	"github.com/linkvet/linkvet/check/internal/cache"
	"github.com/linkvet/linkvet/check/internal/fetch"
	"github.com/linkvet/linkvet/check/internal/github"
	"github.com/linkvet/linkvet/check/internal/wayback"
	"github.com/linkvet/linkvet/check/internal/web"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

// gitHubWorkers is enough checks under way to keep GraphQL's batches full,
// and to find the links of one repository near each other.
const gitHubWorkers = 1000

// remote checks the targets on the network, each once.
type remote struct {
	opts   *Options
	client *fetch.Client
	web    *web.Checker
	github *github.Checker
	cache  *cache.Cache
	lanes  lanes

	// targets and order belong to the goroutine that calls enqueue and finish.
	targets     map[string]*verdict.Verdict
	order       []string
	done, total atomic.Int64

	mu sync.Mutex
	// withFragments holds the pages that some link points into; sealed says that no more will come.
	withFragments map[string]bool
	sealed        bool
}

func newRemote(opts *Options) (*remote, error) {
	r := &remote{opts: opts, targets: map[string]*verdict.Verdict{}, withFragments: map[string]bool{}}
	if opts.CacheFile != "" && !opts.Offline {
		var err error
		if r.cache, err = cache.Open(opts.CacheFile, opts.CacheTTL, opts.Warn); err != nil {
			return nil, err
		}
	}
	r.client = opts.newClient()
	r.github = github.New(r.client, github.Options{Token: opts.Token, Drift: opts.Drift, Warn: opts.Warn})
	r.web = &web.Checker{Client: r.client, NeedsAnchors: r.needsAnchors, Accepts: opts.accepts, GitHub: r.github.Check}
	return r, nil
}

// enqueue returns where the verdict on the address will be once finish has returned.
func (r *remote) enqueue(ctx context.Context, address string) *verdict.Verdict {
	v, seen := r.targets[address]
	if seen {
		return v
	}
	v = new(verdict.For(verdict.Interrupted, verdict.Interrupted.Meaning()))
	r.targets[address], r.order = v, append(r.order, address)

	onGitHub, isGitHub := extract.ParseGitHub(address)
	// Drift is about today's default branch, so it is never cached.
	cacheable := !r.opts.Drift || onGitHub.Kind != extract.KindPermalink
	if cached, ok := r.cache.Get(address); ok && cacheable {
		*v = cached
		return v
	}
	start := func(lane string, workers int, check func() verdict.Verdict) {
		r.total.Add(1)
		r.lanes.add(ctx, lane, workers, func() {
			// A check that was cut short may have mistaken that for an answer.
			if result := check(); ctx.Err() == nil {
				if *v = result; cacheable && result.Drift == "" {
					r.cache.Put(address, result)
				}
			}
			r.opts.Progress(int(r.done.Add(1)), int(r.total.Load()))
		})
	}
	if isGitHub {
		start("", gitHubWorkers, func() verdict.Verdict { return r.github.Check(ctx, onGitHub) })
	} else if u, err := fetch.Parse(address); err != nil {
		*v = fetch.Explain(err)
	} else {
		r.noteFragment(u)
		start(u.Host, r.opts.limits(u.Hostname()).Concurrency, func() verdict.Verdict { return r.web.Check(ctx, u) })
	}
	return v
}

func (r *remote) noteFragment(u *url.URL) {
	if web.AnchorName(u.Fragment) != "" {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.withFragments[fetch.WithoutFragment(u)] = true
	}
}

// needsAnchors has to say yes while links still come, or a page would be fetched twice.
func (r *remote) needsAnchors(page string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return !r.sealed || r.withFragments[page]
}

// finish waits for every verdict, and returns why the run cannot be trusted, if so.
func (r *remote) finish(ctx context.Context) error {
	defer r.client.Close()
	r.mu.Lock()
	r.sealed = true
	r.mu.Unlock()
	r.lanes.wait()

	var errs []error
	if r.client.NoNetwork() {
		errs = append(errs, ErrNoNetwork)
	}
	if r.github.Throttled() {
		remedy := "set GITHUB_TOKEN, or log in with gh, to lift it"
		if r.opts.Token != "" {
			remedy = "a token does not lift the limit on its pages, so try later, with --cache"
		}
		errs = append(errs, fmt.Errorf("%w; %s", ErrRateLimited, remedy))
	}
	errs = append(errs, r.cache.Save(ctx))
	if r.opts.Wayback {
		r.suggestCaptures(ctx)
	}
	return errors.Join(errs...)
}

// suggestCaptures comes last and changes no status, so the Archive's failures cannot either.
func (r *remote) suggestCaptures(ctx context.Context) {
	var dead []string
	for _, address := range r.order {
		v := r.targets[address]
		// Where only a line or a comment is missing, the latest capture lacks it too.
		pageIsGone := v.Status == verdict.Broken && v.Reason != verdict.LineOutOfRange && v.Reason != verdict.MissingComment
		if (pageIsGone || v.Reason == verdict.Soft404) && v.Suggestion == "" {
			dead = append(dead, address)
		}
	}
	archive := wayback.New(r.client, r.opts.Warn)
	r.total.Add(int64(len(dead)))
	for _, address := range dead {
		r.targets[address].Suggestion = archive.Latest(ctx, address)
		r.opts.Progress(int(r.done.Add(1)), int(r.total.Load()))
	}
}
