package extract

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/ascii"
)

// isBlog reports whether an http(s) address is that of a blog or one of its posts. It goes by the address
// alone, since a dead blog has no page to look at, and tries the surest signs first.
func isBlog(url string) bool {
	var labelBuffer, segmentBuffer [8]string // Most addresses then need no allocation.
	host := strings.TrimPrefix(address.Hostname(url), "www.")
	labels := slices.AppendSeq(labelBuffer[:0], strings.SplitSeq(host, "."))
	segments, query := appendPath(segmentBuffer[:0], url)
	folders := segments[:max(len(segments)-1, 0)]
	name, isPage := nameOf(segments)
	switch {
	case !isPage:
		return false
	case isBlogHost(host, labels) || slices.ContainsFunc(segments, saysBlog):
		return true
	case isOtherHost(labels) || anyIn(folders, otherFolders):
		return false
	case len(segments) == 0:
		return ascii.IsNumber(strings.TrimPrefix(query, "p=")) // WordPress
	}
	isInPostFolder := anyIn(folders, postFolders) && !ascii.IsNumber(name)
	if isInPostFolder || segments[0] == "post" || isDated(segments, name) {
		return true
	}
	// Deeper in a site, anything may have a title.
	isAtTop := len(segments) == 1 || len(segments) == 2 && segments[0] == "p"
	// On GitHub Pages, a top folder is a repository's site.
	isProject := len(segments) == 1 && name == segments[0] && slices.Contains(labels, "github")
	return isAtTop && !isProject && !anyIn(labels, institutions) && isTitle(name)
}

// isOtherHost is true of the likes of docs.example.org, and of news sites.
func isOtherHost(labels []string) bool {
	hasOtherSubdomain := len(labels) > 2 && otherHosts[strings.TrimRight(labels[0], "0123456789")]
	return hasOtherSubdomain || anyIn(labels, otherSites)
}

// appendPath appends the segments in lower case, without a final index page.
func appendPath(segments []string, url string) (_ []string, query string) {
	_, location, _ := strings.Cut(url, "://")
	location, _, _ = strings.Cut(location, "#")
	location, query, _ = strings.Cut(location, "?")
	_, path, _ := strings.Cut(strings.ToLower(location), "/")
	for segment := range strings.SplitSeq(path, "/") {
		if segment != "" {
			segments = append(segments, segment)
		}
	}
	if last := len(segments) - 1; last >= 0 && strings.HasPrefix(segments[last], "index.") {
		segments = segments[:last]
	}
	return segments, query
}

// nameOf returns the last segment without its ending, and whether that is a page's and not a download's.
func nameOf(segments []string) (name string, isPage bool) {
	const longestEnding = len(".shtml")
	if len(segments) == 0 {
		return "", true
	}
	name = segments[len(segments)-1]
	ending := path.Ext(name)
	if len(ending) < len(".c") || len(ending) > longestEnding ||
		!ascii.IsLetter(ending[1]) || strings.Contains(ending, "-") {
		return name, true
	}
	return strings.TrimSuffix(name, ending), pageEndings[ending[1:]]
}

func isBlogHost(host string, labels []string) bool {
	domain := host
	for range len(labels) - 2 {
		_, domain, _ = strings.Cut(domain, ".")
	}
	isHostedBlog := len(labels) > 2 && ownSubdomains[domain] && !otherHosts[labels[0]]
	return platforms[domain] || isHostedBlog || strings.Contains(host, "blog")
}

func saysBlog(segment string) bool {
	return strings.HasSuffix(strings.TrimSuffix(segment, "s"), "blog") ||
		strings.HasPrefix(segment, "blog.") || segment == "blogposts"
}

// isDated matches /2012/11/name, /2012/name, /201211/name and 2012-11-29-name.
func isDated(segments []string, name string) bool {
	const deepestName = 3 // after the month and the day
	// Mail archives number their messages.
	hasWord := strings.ContainsFunc(strings.TrimPrefix(name, "msg"), unicode.IsLetter)
	for i, segment := range segments {
		rest, startsWithYear := cutYear(segment)
		if !startsWithYear {
			continue
		}
		if strings.HasPrefix(rest, "-") && ascii.IsNumber(rest[1:min(len(rest), len("-01"))]) {
			return hasWord
		}
		isDate := len(rest) <= len("0102") && ascii.Every(rest, ascii.IsDigit)
		following := segments[i+1:]
		switch {
		case !isDate || len(following) == 0 || len(following) > deepestName:
		case len(following) == 1:
			return hasWord && (i == 0 || strings.ContainsAny(name, "-_"))
		case ascii.IsNumber(following[0]) || months[following[0]]:
			endsInDay := i == 0 && len(name) <= len("31")
			return hasWord || endsInDay
		}
	}
	return false
}

// cutYear takes a year in which there were blogs off the front of a segment.
func cutYear(segment string) (rest string, found bool) {
	const digits = len("2006")
	if len(segment) < digits {
		return segment, false
	}
	year := segment[:digits]
	return segment[digits:], ascii.IsNumber(year) && "1998" <= year && year <= "2049"
}

// isTitle reports whether a name is a sentence's worth of words.
func isTitle(name string) bool {
	const fewestWords = 3
	count := 0
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '-' || r == '_' }) {
		if sitePages[word] {
			return false
		}
		if ascii.Every(word, ascii.IsLetter) {
			count++
		}
	}
	return count >= fewestWords
}

func anyIn(names []string, set scan.WordSet) bool {
	return slices.ContainsFunc(names, func(name string) bool { return set[name] })
}

var (
	pageEndings = scan.Words("html htm shtml xhtml php asp aspx")
	months      = scan.Words("jan feb mar apr may jun jul aug sep oct nov dec")

	// All pages of platforms are blogs, and so is each subdomain of ownSubdomains.
	platforms = scan.Words("medium.com dev.to zenn.dev qiita.com habr.com " +
		"hackernoon.com towardsdatascience.com write.as hey.com")
	ownSubdomains = scan.Words(`
		wordpress.com substack.com ghost.io tumblr.com livejournal.com dreamwidth.org typepad.com
		posterous.com hashnode.dev svbtle.com`)
	postFolders = scan.Words("posts post articles essays writing writings notes " +
		"thoughts journal diary entry entries til ramblings")

	// otherHosts and otherFolders name another sort of site, in a subdomain or in a path.
	otherHosts = scan.Words(`
		docs doc documentation api wiki man manual help support learn kb developer developers
		forum forums discuss discourse community answers users internals lists list mail groups
		bugs bugzilla issues jira trac tracker git code svn hg ci packages download downloads files ftp`)
	otherFolders = scan.Words(`
		docs doc documentation manual reference api guide guides tutorial tutorials book faq help support kb wiki man spec
		questions q forum forums t topic topics thread threads comments discussion issues bugs ticket
		pipermail mailman lists list mail archives
		news article press events event papers publications pubs paper doi courses slides talks video watch
		package packages project projects product products item dp software download downloads files uploads user users tag tags`)
	// otherSites date or title their pages as blogs do.
	otherSites = scan.Words(`
		nytimes theguardian washingtonpost wsj forbes bloomberg reuters cnn cnbc bbc wired arstechnica techcrunch
		theverge theregister zdnet cnet engadget venturebeat slashdot phoronix infoq coindesk cointelegraph
		geeksforgeeks tutorialspoint gitlab bitbucket sourceforge readthedocs gitbook gitbooks nabble archive w3 lwn`)
	institutions = scan.Words("edu ac gov")
	// sitePages are words in the titles of pages that are no posts.
	sitePages = scan.Words("conduct terms privacy license licence faq download downloads")
)
