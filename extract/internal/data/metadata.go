package data

import (
	"bytes"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/ascii"
	"github.com/linkvet/linkvet/internal/ghlink"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// This file tells the addresses that an exporter made from those that people gave. A field's name is
// not enough, as "url" is a post's own address in one dump and the page that it cites in another. So
// the record must show which site it was exported from, by an address that holds an object's own id.

// isLoneAddress reports whether a value is an address and nothing else.
func isLoneAddress(value []byte) bool {
	hasScheme := bytes.HasPrefix(value, []byte("https://")) || bytes.HasPrefix(value, []byte("http://"))
	return hasScheme && ascii.Every(value, ascii.IsNotSpace)
}

// decoration matches the address of an image that a forum puts into the HTML of a post.
var decoration = lazyregexp.New(`(?i)[/_.-](?:gr)?(?:avatars?|emojis?|favicons?)[/_.-]`)

func isDecoration(text scan.Text, hit scan.Hit) bool {
	return text.HasBefore(hit.Start, ` src="`) && decoration().MatchString(hit.Target)
}

// gitObject matches a signed commit or tag, which an export gives beside its message.
var gitObject = lazyregexp.New(`^(?:tree|object) [0-9a-f]{40}\n`)

func isGitObject(value []byte) bool {
	isCandidate := bytes.HasPrefix(value, []byte("tree ")) || bytes.HasPrefix(value, []byte("object "))
	return isCandidate && gitObject().Match(value)
}

// A provenance is what a record has shown so far of where it was exported from.
type provenance struct {
	// sites have an address that is some object's own.
	sites []string
	// These tell a post from an entry in a list of links. addresses counts those that are whole values.
	hasPostText, hasAuthor, hasDate bool
	addresses                       int
	// A record is GitHub's if it has both the address of a thread and a text that is named as GitHub names it.
	hasThreadAddress, hasThreadText bool
	// isLinkedData means that its context is ActivityStreams, in which objects refer to each other by address.
	isLinkedData bool
}

const vocabularies = "https://www.w3.org/ns/"

// maxSites bounds a record that holds a whole dump, and maxIDs an object that uses its data as keys.
const maxSites, maxIDs = 16, 64

// note takes what a value in an object shows.
func (p *provenance) note(o *object, f *field, value []byte) {
	o.hasPostText = o.hasPostText || f.isPostText
	p.hasPostText = p.hasPostText || f.isPostText
	p.hasThreadText = p.hasThreadText || f.isBody || f.isMessage
	if f.isAccount && !o.isElement {
		p.hasAuthor = true
	}
	if f.isOwnAddress && !p.hasThreadAddress {
		p.hasThreadAddress = threadRepo(string(value)) != ""
	}
	isThreadElsewhere := f.isPageAddress && isOnOtherForge(value)
	o.isFromOtherForge = o.isFromOtherForge || isThreadElsewhere || f.isGitLabs
	if f.isMachineMade && string(value) == vocabularies+"activitystreams" {
		p.isLinkedData = true
	}
	// A word such as "jq" is the id of an entry in a list, and is in the address that it lists.
	isID := f.isIdentifier && bytes.ContainsAny(value, "0123456789/")
	isAccount := f.isAccount && len(value) > 0
	if (isID || isAccount) && len(o.ids) < maxIDs {
		o.ids = append(o.ids, clip(value))
	}
}

// findOwnAddresses compares an object's addresses with the ids that it has by now.
func (p *provenance) findOwnAddresses(o *object) {
	for _, address := range o.addresses {
		url := string(address.Text)
		address.holdsOwnID = slices.ContainsFunc(o.ids, func(id string) bool { return holdsID(url, id) })
		if address.holdsOwnID && len(p.sites) < maxSites && !slices.Contains(p.sites, siteOf(url)) {
			p.sites = append(p.sites, siteOf(url))
		}
	}
	o.addresses = nil
}

func (p *provenance) isGitHubs() bool { return p.hasThreadAddress && p.hasThreadText }

// isMetadata reports whether an address that is a whole value is the exporter's work. holdsOwnID says
// that it has the id of its object in it.
func (p *provenance) isMetadata(f *field, url string, holdsOwnID bool) bool {
	isObjectID := f.isRelation && p.isLinkedData
	isPostsPicture := f.isPicture && p.hasPostText
	if f.isMachineMade || strings.HasPrefix(url, vocabularies) || isObjectID || isPostsPicture {
		return true
	}
	if !f.isAddress {
		return false
	}
	site := siteOf(url)
	// One id in one address may be chance, as in a numbered list of comics.
	isExport := p.hasAuthor || p.hasDate || p.addresses > 1
	isExporters := isExport && slices.Contains(p.sites, site)
	if p.isGitHubs() && site == "github.com" {
		isExporters = true
	}
	isPostsOwn := holdsOwnID && p.hasAuthor
	return isExporters && (p.hasPostText || isPostsOwn || isAPI(url))
}

func siteOf(url string) string {
	return strings.TrimPrefix(strings.TrimPrefix(address.Hostname(url), "api."), "www.")
}

func isAPI(url string) bool {
	return strings.Contains(url, "://api.") || strings.Contains(url, "/api/")
}

// holdsID reports whether an id is a whole word of an address's path. A short one must end it, as 11
// is also the month in /2012/11/29/.
func holdsID(url, id string) bool {
	const shortestFreeID = 3
	if id == url {
		return true
	}
	_, location, _ := strings.Cut(url, "://")
	_, rest, _ := strings.Cut(location, "/")
	rest = strings.TrimSuffix(rest, "/")
	at := strings.LastIndex(rest, id)
	startsWord := at == 0 || at > 0 && !ascii.IsAlphanumeric(rest[at-1])
	if !startsWord {
		return false
	}
	after := rest[at+len(id):]
	return after == "" || len(id) >= shortestFreeID && !ascii.IsAlphanumeric(after[0])
}

// threadRepo returns the repository of a thread, a release or an object of GitHub's API, or "".
// A repository's own page gives none, as any table may list that.
func threadRepo(url string) string {
	parsed, _ := ghlink.Parse(url)
	if parsed.IsThread() || parsed.Kind == ghlink.Release || isAPI(url) {
		return parsed.Repo
	}
	return ""
}

var threadPath = lazyregexp.New(`^https?://[^/]+/[^/]+/.+/(?:issues|merge_requests|pulls?|pull-requests|work_items)/\d`)

// isOnOtherForge reports whether an address is that of a thread on GitLab, Gitea or the like.
func isOnOtherForge(url []byte) bool {
	return !bytes.Contains(url, []byte("github.com/")) && threadPath().Match(url)
}
