package site

import (
	"path"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/address"
)

// maxRedirects is how many redirects in a row are followed.
const maxRedirects = 5

// redirects are those that a site's config or its host declares. Their
// addresses leave out the base, and a target may be on another host.
type redirects struct {
	exact map[string]string
	// folders has those for all addresses under a folder. ":splat" in a target is the rest of the address.
	folders map[string]string
}

// add takes a "*" or a ":name" as the last part of from for the rest of the address.
func (r *redirects) add(from, to string) {
	if r.exact == nil {
		r.exact, r.folders = map[string]string{}, map[string]string{}
	}
	dir, last := path.Split(from)
	switch {
	case !strings.HasPrefix(from, "/") || to == "":
	case last != "*" && !strings.HasPrefix(last, ":"):
		r.exact[redirectKey(from)] = to
	case last == "*":
		r.folders[dir] = to
	default:
		r.folders[dir] = strings.Replace(to, last, ":splat", 1)
	}
}

func redirectKey(address string) string { return strings.TrimSuffix(address, "/") }

func (r *redirects) target(address string) (string, bool) {
	for _, key := range []string{redirectKey(address), address + ".html"} {
		if to, ok := r.exact[key]; ok {
			return to, true
		}
	}
	// A rule for the whole site is a fallback, and says nothing of one address.
	for end := strings.LastIndexByte(address, '/'); end > 0; end = strings.LastIndexByte(address[:end], '/') {
		if to, ok := r.folders[address[:end+1]]; ok {
			return strings.Replace(to, ":splat", address[end+1:], 1), true
		}
	}
	return "", false
}

// followRedirects returns no verdict unless redirects lead from the address to a page, or out of the site.
func (s *site) followRedirects(from *page, ref reference) verdict.Verdict {
	for range maxRedirects {
		to, ok := s.redirects.target(ref.path)
		if !ok {
			break
		}
		if address.IsHTTP(to) {
			return needsBuild("the address redirects to %s", to)
		}
		next := parseReference(to)
		if !next.isAbsolute() {
			dir, _ := path.Split(ref.path)
			next.path = path.Join(dir, next.path)
		}
		ref.path = next.path
		if next.fragment != "" {
			ref.fragment = "" // The redirect's own takes its place.
		}
		if target := s.pageServedAt(ref.path); target != nil {
			return s.arrive(from, target, ref.fragment)
		}
	}
	return plainRules
}

// readHostRedirects reads the redirects of Netlify, Cloudflare Pages and Vercel.
func (s *site) readHostRedirects() {
	add := func(from, to, status string) {
		if !strings.HasPrefix(status, "4") {
			s.redirects.add(strings.TrimPrefix(from, s.base), strings.TrimPrefix(to, s.base))
		}
	}
	for _, dir := range slices.Compact([]string{".", s.dir}) {
		for _, rule := range s.optionalSettings(path.Join(dir, "netlify.toml")).Get("redirects").Items() {
			add(rule.Get("from").Text(), rule.Get("to").Text(), rule.Get("status").Text())
		}
		vercel := s.optionalSettings(path.Join(dir, "vercel.json"))
		for _, rule := range slices.Concat(vercel.Get("redirects").Items(), vercel.Get("rewrites").Items()) {
			add(rule.Get("source").Text(), rule.Get("destination").Text(), "")
		}
	}
	for _, dir := range append([]string{s.dir}, s.static...) {
		text, _ := s.read(path.Join(dir, "_redirects"), maxConfigBytes) // Most sites have none.
		for line := range strings.Lines(string(text)) {
			if fields := append(strings.Fields(line), ""); len(fields) > 2 {
				add(fields[0], fields[1], fields[2])
			}
		}
	}
}
