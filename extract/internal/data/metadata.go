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

// traits are what the words of a field's name say about its values.
type traits struct {
	// isBody and isMessage mark the texts of a thread on GitHub, and isPostText that of a post anywhere.
	isBody, isMessage, isPostText bool
	// isIdentifier marks an id or the like, and isAccount one that names a user.
	isIdentifier, isAccount bool
	// isAddress marks a name such as html_url, and isPicture one such as thumbnail.
	isAddress, isPicture bool
	// isOwnAddress marks the names under which a forge gives an object's address.
	isOwnAddress bool
	// isGitLabs marks the name under which GitLab, and nobody else, numbers a thread.
	isGitLabs bool
	// isMachineMade marks an address that nobody writes, such as that of an avatar or a schema.
	isMachineMade bool
	// isRelation marks a name under which linked data has the id of another object, such as inReplyTo.
	isRelation bool
	// isRendering marks a name such as body_html. original is "body" for that, and for body_text.
	isRendering bool
	original    string
}

const ownAddressKeys = "htmlurl url issueurl pullrequesturl repositoryurl permalink weburl"

var (
	postTextWords   = scan.Words("body message text selftext content raw cooked markdown")
	identifierWords = scan.Words("id iid uuid guid number key sha oid")
	accountWords    = scan.Words("login username acct handle")
	addressWords    = scan.Words("url uri href link self permalink id actor to cc of next first context")
	relationWords   = scan.Words("uri actor to cc of next first object items conversation")
	pictureWords    = scan.Words("image images img thumb thumbnail thumbnails header banner logo emoji emojis oembed")
	avatarWords     = scan.Words("avatar avatars gravatar icon icons favicon")

	formSuffix = lazyregexp.New(`(?i)[_ -]?(?:html|rendered|plain|(?:plain_?)?text)$`)
	wordInKey  = lazyregexp.New(`[A-Z]?[a-z]+|[A-Z]+`)
)

// wordsOf returns those of a name in lower case, with the first and the last.
func wordsOf(name string) (all []string, first, last string) {
	all = strings.Fields(strings.ToLower(strings.Join(wordInKey().FindAllString(name, -1), " ")))
	if len(all) == 0 {
		return nil, "", ""
	}
	return all, all[0], all[len(all)-1]
}

func traitsOf(name string) traits {
	dot := strings.LastIndexByte(name, '.')
	key := name[dot+1:]
	keyWords, first, last := wordsOf(key)
	outerWords, _, lastOuter := wordsOf(name[:dot+1])
	mentions := func(set scan.WordSet) bool {
		return slices.ContainsFunc(slices.Concat(outerWords, keyWords), func(word string) bool { return set[word] })
	}
	isKeyword := key == "$schema" || strings.Contains(name, "@context")
	isProfilePicture := mentions(pictureWords) && (first == "profile" || lastOuter == "profile")
	return traits{
		isBody:        strings.EqualFold(key, "body"),
		isMessage:     strings.EqualFold(key, "message"),
		isPostText:    postTextWords[first],
		isIdentifier:  identifierWords[last] || accountWords[last],
		isAccount:     accountWords[last],
		isAddress:     addressWords[last] || addressWords[first] || lastOuter == "urls" || lastOuter == "links",
		isOwnAddress:  slices.Contains(strings.Fields(ownAddressKeys), plainSpelling(key)),
		isGitLabs:     last == "iid",
		isPicture:     mentions(pictureWords),
		isMachineMade: mentions(avatarWords) || isProfilePicture || isKeyword,
		isRelation:    relationWords[last] || lastOuter == "tag",
		isRendering:   last == "html",
		original:      formSuffix().ReplaceAllString(name, ""),
	}
}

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
	// isLinkedData means that it has used a vocabulary of the W3C, in which ids are addresses.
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
	isThreadElsewhere := f.isOwnAddress && isOnOtherForge(value)
	o.isFromOtherForge = o.isFromOtherForge || isThreadElsewhere || f.isGitLabs
	p.isLinkedData = p.isLinkedData || bytes.HasPrefix(value, []byte(vocabularies))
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
