package check

import (
	"cmp"
	"net/http"
	"regexp"
	"time"

	"github.com/linkvet/linkvet/check/internal/github"
	"github.com/linkvet/linkvet/check/internal/remote"
	"github.com/linkvet/linkvet/extract"
)

// The defaults of [Options].
const (
	DefaultTimeout         = 15 * time.Second
	DefaultRetries         = 2
	DefaultConcurrency     = 256
	DefaultHostConcurrency = 8
	DefaultCacheTTL        = 24 * time.Hour
	DefaultMaxWait         = time.Minute
)

// Options configure a [Checker]. The zero value is ready to use.
type Options struct {
	// Kinds are the kinds of link to check; the rest are skipped. The default is all.
	Kinds []extract.Kind
	// Exclude skips the links whose URL matches one of the patterns.
	Exclude []*regexp.Regexp
	// Only, if it has any patterns, skips the links whose URL matches none of them.
	Only []*regexp.Regexp
	// IgnoreAnchors checks the page, but not the fragment, of the links whose URL matches one of the patterns.
	IgnoreAnchors []*regexp.Regexp
	// IncludeCode also checks the links in code and comments.
	IncludeCode bool
	// Offline skips every link that is not local.
	Offline bool
	// Site also accepts a local link at which a site generator would serve a file.
	Site bool
	// Tracked takes a local file that git does not track for missing, as it will be in a clone.
	Tracked bool
	// ExcludePaths are those of [extract.Options]. How a site is read is learned from the links in its other files.
	ExcludePaths []string
	// Remaps and Self check some remote addresses on disk, or at another address.
	Remaps []Remap
	Self   []Self

	// Token is a GitHub token. It is sent to https://api.github.com only.
	Token string
	// Transport replaces the network. Private addresses are then recognised only
	// as written, not after DNS: guarding the dial is up to the Transport. It is
	// tested as any network is, by a request for https://github.com/robots.txt.
	Transport http.RoundTripper
	// Timeout limits one attempt at one request.
	Timeout time.Duration
	// Retries is how often a passing failure is tried again. Negative means never.
	Retries int
	// Concurrency and HostConcurrency limit the requests in flight, in all and per host.
	Concurrency, HostConcurrency int
	// Hosts has settings for single hosts, by lower-case name. "*.example.com"
	// stands for every name under example.com.
	Hosts map[string]Host
	// AllowPrivate permits loopback, private and link-local addresses.
	AllowPrivate bool
	// MaxWait is the longest wait for a rate limit or a quota. Negative means none.
	MaxWait time.Duration
	// UserAgent replaces the User-Agent header.
	UserAgent string
	// Headers are sent to the hosts that they name, and to no other.
	Headers []Header

	// CacheFile keeps ok, moved and archived results for up to CacheTTL,
	// and broken ones for up to CacheBroken.
	CacheFile             string
	CacheTTL, CacheBroken time.Duration

	// Drift compares the lines that a permalink cites with the default branch, and
	// those of a link to a branch with that branch today. The latter needs a date, which says what
	// its author saw. A link that has no Date gets one from the git history of its file.
	Drift bool
	// Pin suggests, for a link that cites lines on a branch, the commit that its author saw.
	Pin bool
	// Repair looks further for the replacement of a dead link to a branch: it suggests the new name of
	// a file or folder that was renamed, or else the commit that the link's author saw.
	Repair bool
	// Wayback suggests the Internet Archive's captures for dead links.
	Wayback bool
	// Search asks GitHub's search where a bare reference's text came from, and where a lost commit
	// lives on. It sends GitHub the [extract.Clues.Phrases] of such a reference.
	Search bool

	// The functions below are optional, and may be called from several goroutines.

	// Warn is told of trouble that the run gets past.
	Warn func(message string)
	// Note is told what is worth knowing but is no trouble, such as which site generator was found.
	Note func(message string)
	// Progress is told how many of the remote targets found so far are done.
	Progress func(done, total int)
	// Waiting is told when the run starts to wait for something, and until when. That is "the network",
	// an API's quota, as in "GitHub's quota", or a pause of over ten seconds, as in "acme.org to allow more requests".
	Waiting func(what string, until time.Time)
}

// Host holds the settings for one host. Zero fields leave the defaults in place.
type Host struct {
	Concurrency int
	// Interval is the least time between the starts of two requests.
	Interval time.Duration
	// Accept lists HTTP statuses that count as ok, outside GitHub.
	Accept []int
}

func (o *Options) setDefaults() {
	o.Timeout = cmp.Or(max(o.Timeout, 0), DefaultTimeout)
	o.Retries = cmp.Or(o.Retries, DefaultRetries)
	o.Concurrency = cmp.Or(max(o.Concurrency, 0), DefaultConcurrency)
	o.HostConcurrency = cmp.Or(max(o.HostConcurrency, 0), DefaultHostConcurrency)
	o.CacheTTL = cmp.Or(o.CacheTTL, DefaultCacheTTL)
	o.MaxWait = max(cmp.Or(o.MaxWait, DefaultMaxWait), 0)
	if o.Warn == nil {
		o.Warn = func(string) {}
	}
	if o.Note == nil {
		o.Note = func(string) {}
	}
	if o.Progress == nil {
		o.Progress = func(int, int) {}
	}
}

func (o *Options) forRemote() remote.Options {
	opts := remote.Options{
		Transport: o.Transport, Timeout: o.Timeout, MaxWait: o.MaxWait, Retries: max(o.Retries, 0),
		Concurrency: o.Concurrency, HostConcurrency: o.HostConcurrency, Hosts: map[string]remote.Host{},
		AllowPrivate: o.AllowPrivate, UserAgent: o.UserAgent, Token: o.Token,
		CacheTTL: o.CacheTTL, CacheBroken: o.CacheBroken,
		GitHub: github.Settings{Drift: o.Drift, Pin: o.Pin, Repair: o.Repair}, Wayback: o.Wayback, Search: o.Search,
		Warn: o.Warn, Progress: o.Progress, Waiting: o.Waiting,
	}
	if !o.Offline {
		opts.CacheFile = o.CacheFile
	}
	for name, host := range o.Hosts {
		opts.Hosts[name] = remote.Host(host)
	}
	for _, header := range o.Headers {
		opts.Headers = append(opts.Headers, remote.Header(header))
	}
	for _, own := range o.Self {
		opts.GitHub.Self = append(opts.GitHub.Self, own.Repo)
	}
	return opts
}
