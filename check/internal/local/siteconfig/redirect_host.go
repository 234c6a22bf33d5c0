package siteconfig

import (
	"path"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/internal/textio"
)

const maxFileBytes = 1 << 20

// AddHost adds the rules of Netlify, Cloudflare Pages and Vercel for a site that is served under base.
// They are looked for in the given folders, and at the top of the tree.
func (r *Redirects) AddHost(files *tree.Tree, base string, dirs ...string) {
	add := func(from, to, status string) {
		if !strings.HasPrefix(status, "4") {
			r.Add(strings.TrimPrefix(from, base), strings.TrimPrefix(to, base))
		}
	}
	for _, dir := range slices.Compact(append([]string{"."}, dirs...)) {
		// Most sites lack these files, and one that cannot be read has no rules.
		read := func(name string) []byte {
			text, _ := files.ReadFile(path.Join(dir, name), maxFileBytes)
			return textio.Decode(text)
		}
		netlify, _ := Parse(".toml", read("netlify.toml"))
		for _, rule := range netlify.Get("redirects").Items() {
			add(rule.Get("from").Text(), rule.Get("to").Text(), rule.Get("status").Text())
		}
		vercel, _ := Parse(".json", read("vercel.json"))
		for _, rule := range slices.Concat(vercel.Get("redirects").Items(), vercel.Get("rewrites").Items()) {
			add(rule.Get("source").Text(), rule.Get("destination").Text(), "")
		}
		for line := range strings.Lines(string(read("_redirects"))) {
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
type HostRedirects struct{ bySite memo.Map[folder, *Redirects] }

type folder struct {
	files *tree.Tree
	name  string
}

// Of returns the rules for the site that is served from a folder.
func (h *HostRedirects) Of(files *tree.Tree, root string) *Redirects {
	return h.bySite.Get(folder{files, root}, func() *Redirects {
		rules := new(Redirects)
		var dirs []string
		for _, dir := range slices.Backward(append([]string{root}, tree.FoldersAbove(root)...)) {
			dirs = append(dirs, dir, path.Join(dir, "public"), path.Join(dir, "static"))
		}
		rules.AddHost(files, "", dirs...)
		return rules
	})
}
