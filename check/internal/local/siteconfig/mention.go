package siteconfig

import (
	"path"
	"regexp"
	"strings"

	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// RedirectMentions finds the addresses that settings name as if to redirect them, in a form that [Redirects] does not read.
// An entry in a sidebar is no such mention. The zero value is ready to use, and safe for concurrent use.
type RedirectMentions struct {
	byFolder memo.Map[tree.Place, mentioned]
}

// mentioned has the file that mentions each address, as [addressKey] gives it.
// The key of all the addresses under a folder ends in "/".
type mentioned map[string]string

var (
	settingsFile = lazyregexp.New(`\.(?:[cm]?[jt]s|json5?|ya?ml|toml|py|rb)$|/index\.html$`)
	// redirectFile matches the files that hold little else.
	redirectFile = lazyregexp.New(`(?i)(?:^|[^_])(?:redirect|rewrite)[^/]*(?:/[^/]*)?$|\.conf$|\.htaccess$|Caddyfile$|web\.config$`)
	// nestedFile matches those of the settings that are also looked for a level down.
	nestedFile = lazyregexp.New(`(?i)/(?:[^/]*config[^/]*|_redirects|vercel\.json|firebase\.json|netlify\.toml)$`)

	// Each of these has an address as its first group, and any wildcard after it as the second.
	anyAddress   = lazyregexp.New(addressPattern)
	keyedAddress = lazyregexp.New(`(?i)\b(?:from|source|old\w*|route|pattern)["']?\s*[:=][\s\["']*` + addressPattern)
	// pairedAddress matches one that another follows.
	pairedAddress = lazyregexp.New(addressPattern + `[^\s"'#]*["']?(?:[ \t]|:\s*|=>?)+["']?(?:https?:|/|[\w./-]+\.(?:md|html))`)

	// destination matches where a redirect leads, after a key or an address, which is its first group.
	destination = lazyregexp.New(
		`(?i)(\b(?:to|destination)["']? *[:=]|/[^\s"',]*["']?(?:[ \t]|: |=>?))\s*["']?(?:https?:)?/[^\s"',]*`)
	// forOtherFormat matches a wildcard that is only for such files as /docs/*.md, and not for pages.
	forOtherFormat = lazyregexp.New(`\.(?:mdx?|txt|json|xml)\$?$`)
)

const addressPattern = `([\pL\pN_.-]*(?:/[\pL\pN_.-]*)+|[\pL\pN_-]+\.(?:md|html)|\^[\w-]+)((?:[*(\[]|:\w)[^\s"',]*)?`

// Find returns a file that mentions the address of a link in a page, or "". written is the link's
// decoded path. successor, unless it is "", is the page that was there, whose front matter counts too.
func (m *RedirectMentions) Find(files *tree.Tree, page, written, successor string) string {
	keys := keysOf(page, written)
	own := mentioned{}
	head := files.Head(successor, tree.MaxConfigBytes)
	own.add(successor, head[:document.FrontMatterOf(head).End], anyAddress())
	all := []mentioned{own}
	for _, dir := range tree.FoldersAbove(page) {
		all = append(all, m.byFolder.Get(files.Place(dir), func() mentioned { return mentionedIn(files, dir) }))
	}
	for _, addresses := range all {
		for _, key := range keys {
			if file := addresses[key]; file != "" {
				return file
			}
		}
	}
	return ""
}

// keysOf returns those of a link's address and of its folders. Settings may
// leave out a site's base, and of a relative link only the end is known.
func keysOf(page, written string) (keys []string) {
	isRooted := strings.HasPrefix(written, "/")
	if !isRooted {
		written = path.Join(path.Dir(page), written)
	}
	parts := strings.Split(addressKey(written), "/")
	for start := range parts {
		isLastPartAlone := start > 0 && start == len(parts)-1
		if !isRooted || !isLastPartAlone {
			keys = append(keys, path.Join(parts[start:]...))
		}
		for end := start + 1; end <= len(parts); end++ {
			keys = append(keys, path.Join(parts[start:end]...)+"/")
		}
	}
	return keys
}

var addressEnding = lazyregexp.New(`(?:/index)?(?:\.mdx?|\.html)?$`)

func addressKey(address string) string {
	return addressEnding().ReplaceAllString(strings.Trim(address, "^./"), "")
}

func mentionedIn(files *tree.Tree, dir string) mentioned {
	found := mentioned{}
	isTooDeep := func(below tree.Entry) bool { return path.Dir(below.Name) != dir || files.IsLocalOnly(below) }
	for file := range files.Files(dir, isTooDeep) {
		isSettings := path.Dir(file.Name) == dir && settingsFile().MatchString("/"+file.Name) && !strings.Contains(file.Name, "lock")
		switch {
		case document.IsPageSource(file.Name) || document.IsMedia(file.Name):
		case redirectFile().MatchString(file.Name):
			sources := destination().ReplaceAll(files.Head(file.Name, tree.MaxConfigBytes), []byte("$1"))
			found.add(file.Name, sources, anyAddress())
		case isSettings || nestedFile().MatchString("/"+file.Name):
			found.add(file.Name, files.Head(file.Name, tree.MaxConfigBytes), keyedAddress(), pairedAddress())
		}
	}
	return found
}

func (m mentioned) add(file string, text []byte, patterns ...*regexp.Regexp) {
	for _, pattern := range patterns {
		for _, match := range pattern.FindAllSubmatch(text, -1) {
			key := addressKey(string(match[1]))
			switch wildcard := match[2]; {
			case len(wildcard) == 0:
				m[key] = file
			case !forOtherFormat().Match(wildcard):
				m[key+"/"] = file
			}
		}
	}
}
