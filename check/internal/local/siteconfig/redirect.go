package siteconfig

import (
	"iter"
	"path"
	"strings"

	"github.com/linkvet/linkvet/internal/address"
)

// maxHops is how many redirects in a row are followed.
const maxHops = 5

// Redirects lead from addresses on a site to others, which may be on another host. The zero value has none.
type Redirects struct {
	exact map[string]string
	// folders has those for all addresses under a folder. ":splat" in a target is the rest of the address.
	folders map[string]string
}

// Add takes a "*" or a ":name" as the last part of from for the rest of the address.
func (r *Redirects) Add(from, to string) {
	if r.exact == nil {
		r.exact = map[string]string{}
		r.folders = map[string]string{}
	}
	dir, last := path.Split(from)
	switch {
	case !strings.HasPrefix(from, "/") || to == "":
	case last != "*" && !strings.HasPrefix(last, ":"):
		r.exact[keyOf(from)] = to
	case last == "*":
		r.folders[dir] = to
	default:
		r.folders[dir] = strings.Replace(to, last, ":splat", 1)
	}
}

func keyOf(from string) string { return strings.TrimSuffix(from, "/") }

// Has reports whether a rule names exactly this address, which may have a fragment.
func (r *Redirects) Has(from string) bool { return r.exact[from] != "" }

// A Hop is where a redirect leads.
type Hop struct {
	// To is a decoded path from the top of the site, or a web address if LeavesSite.
	To         string
	LeavesSite bool
	// HasFragment means that a redirect on the way has a fragment, which takes the place of the link's.
	HasFragment bool
}

// From yields the hops from a decoded path, for the caller to stop at the first that is served.
func (r *Redirects) From(start string) iter.Seq[Hop] {
	return func(yield func(Hop) bool) {
		hop := Hop{To: start}
		for range maxHops {
			to, ok := r.target(hop.To)
			if !ok {
				return
			}
			if address.IsHTTP(to) {
				yield(Hop{To: to, LeavesSite: true})
				return
			}
			next, rest := address.CutPath(to)
			if !strings.HasPrefix(next, "/") {
				dir, _ := path.Split(hop.To)
				next = path.Join(dir, next)
			}
			hop = Hop{To: address.Unescape(next), HasFragment: hop.HasFragment || strings.Contains(rest, "#")}
			if !yield(hop) {
				return
			}
		}
	}
}

// Keeps returns what is left of a link's fragment after the hop.
func (h Hop) Keeps(fragment string) string {
	if h.HasFragment {
		return ""
	}
	return fragment
}

func (r *Redirects) target(from string) (string, bool) {
	for _, key := range []string{keyOf(from), from + ".html"} {
		if to, ok := r.exact[key]; ok {
			return to, true
		}
	}
	// A rule for the whole site is a fallback, and says nothing of one address.
	for end := strings.LastIndexByte(from, '/'); end > 0; end = strings.LastIndexByte(from[:end], '/') {
		if to, ok := r.folders[from[:end+1]]; ok {
			return strings.Replace(to, ":splat", from[end+1:], 1), true
		}
	}
	return "", false
}
