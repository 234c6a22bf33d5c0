package siteconfig

import (
	"path"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/check/internal/memo"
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
		r.exact[strings.TrimSuffix(from, "/")] = to
	case last == "*":
		r.folders[dir] = to
	default:
		r.folders[dir] = strings.Replace(to, last, ":splat", 1)
	}
}

// Has reports whether a rule names exactly this address, which may have a fragment.
func (r *Redirects) Has(from string) bool { return r.exact[from] != "" }

// A Destination is where redirects lead.
type Destination struct {
	// To is a decoded path from the top of the site, or a web address if LeavesSite.
	To         string
	LeavesSite bool
	// Fragment is the link's own, unless a redirect on the way has one to take its place.
	Fragment string
}

// Follow returns false unless redirects lead from a decoded path off the site, or to a path that is served.
func (r *Redirects) Follow(from, fragment string, isServed func(path string) bool) (Destination, bool) {
	for range maxHops {
		to, ok := r.target(from)
		if !ok || address.IsHTTP(to) {
			return Destination{To: to, LeavesSite: true}, ok
		}
		next, rest := address.CutPath(to)
		if !strings.HasPrefix(next, "/") {
			dir, _ := path.Split(from)
			next = path.Join(dir, next)
		}
		if strings.Contains(rest, "#") {
			fragment = ""
		}
		from = address.Unescape(next)
		if isServed(from) {
			return Destination{To: from, Fragment: fragment}, true
		}
	}
	return Destination{}, false
}

func (r *Redirects) target(from string) (string, bool) {
	for _, key := range []string{strings.TrimSuffix(from, "/"), from + ".html"} {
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

// AddHost adds the rules of Netlify, Cloudflare Pages and Vercel for a site that is served under base.
// They are looked for in the given folders, and at the top of the tree.
func (r *Redirects) AddHost(files *tree.Tree, base string, dirs ...string) {
	add := func(from, to, status string) {
		if !strings.HasPrefix(status, "4") {
			r.Add(strings.TrimPrefix(from, base), strings.TrimPrefix(to, base))
		}
	}
	for _, dir := range slices.Compact(append([]string{"."}, dirs...)) {
		for _, rule := range Read(files, path.Join(dir, "netlify.toml")).Get("redirects").Items() {
			add(rule.Get("from").Text(), rule.Get("to").Text(), rule.Get("status").Text())
		}
		vercel := Read(files, path.Join(dir, "vercel.json"))
		for _, rule := range slices.Concat(vercel.Get("redirects").Items(), vercel.Get("rewrites").Items()) {
			add(rule.Get("source").Text(), rule.Get("destination").Text(), "")
		}
		text, _ := files.ReadText(path.Join(dir, "_redirects"), tree.MaxConfigBytes) // Most sites have none.
		for line := range strings.Lines(string(text)) {
			if fields := append(slices.DeleteFunc(strings.Fields(line), isCondition), ""); len(fields) > 2 {
				add(fields[0], fields[1], fields[2])
			}
		}
	}
}

// isCondition is true of the id=:id that may stand between a rule's two addresses.
func isCondition(field string) bool {
	name, _, hasValue := strings.Cut(field, "=")
	return hasValue && !strings.Contains(name, "/")
}

// HostRedirects reads the rules of each site's host once. The zero value is ready to use, and safe for concurrent use.
type HostRedirects struct {
	bySite memo.Map[tree.Place, *Redirects]
}

// Of returns the rules for the site that is served from a folder.
func (h *HostRedirects) Of(files *tree.Tree, root string) *Redirects {
	return h.bySite.Get(files.Place(root), func() *Redirects {
		rules := new(Redirects)
		var dirs []string
		for _, dir := range slices.Backward(append([]string{root}, tree.FoldersAbove(root)...)) {
			dirs = append(dirs, dir, path.Join(dir, "public"), path.Join(dir, "static"))
		}
		rules.AddHost(files, "", dirs...)
		return rules
	})
}
