package data

import (
	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/lazyregexp"

	"slices"
	"strings"
)

// A field is what follows from a value's name.
type field struct {
	// name is the keys that lead to the value, joined by dots.
	name   string
	isText bool
	// roles are the facts that a value gives, but for the value itself.
	roles []fact
	traits
}

// maxCachedFields bounds a fieldCache where records use their data as keys.
const maxCachedFields = 1 << 12

// A fieldCache has the fields by their names.
type fieldCache map[string]*field

// fieldNamed notes that the record has a field, and returns it.
func (r *recorder) fieldNamed(name []byte) *field {
	f := r.cache[string(name)]
	if f == nil {
		if len(r.cache) == maxCachedFields {
			clear(r.cache)
		}
		f = r.Fields.classify(string(name))
		r.cache[string(name)] = f
	}
	r.hasFields = r.hasFields || f.name != ""
	r.hasText = r.hasText || f.isText
	return f
}

func (f *Fields) classify(name string) *field {
	f.notePresent(name)
	isInTextField := slices.ContainsFunc(f.names.Text, func(given string) bool { return covers(given, name) })
	result := &field{name: clip(name), isText: f.readsAll() || isInTextField, traits: traitsOf(name)}
	keys := strings.Split(name, ".")
	plain := "." + plainSpelling(name)
	for _, d := range f.describers {
		outer, endsInIt := strings.CutSuffix(plain, d.name)
		if d.isNamed && strings.EqualFold(d.name, name) {
			result.roles = append(result.roles, fact{describer: d})
		} else if !d.isNamed && endsInIt && strings.HasSuffix(outer, ".") {
			owner := keys[:strings.Count(outer, ".")-1]
			result.roles = append(result.roles, fact{describer: d, owner: strings.Join(owner, ".")})
		}
	}
	return result
}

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
	// isPageAddress marks the names that only forges have for an object's page, and isGitLabs that of a thread's number there.
	isPageAddress, isGitLabs bool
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
	postTextWords    = scan.Words("body message text selftext content raw cooked markdown")
	identifierWords  = scan.Words("id iid uuid guid number key sha oid")
	accountWords     = scan.Words("login username acct handle")
	addressWords     = scan.Words("url uri href link self permalink id actor to cc of next first context")
	relationWords    = scan.Words("uri actor to cc of next first object items conversation")
	copyWords        = scan.Words("html rendered text plain plaintext")
	pageAddressKeys  = scan.Words("htmlurl weburl")
	gitLabNumberKeys = scan.Words("iid issue_iid noteable_iid merge_request_iid")
	ownAddressSet    = scan.Words(ownAddressKeys)
	pictureWords     = scan.Words("image images img thumb thumbnail thumbnails header banner logo emoji emojis oembed")
	avatarWords      = scan.Words("avatar avatars gravatar icon icons favicon")

	wordInKey = lazyregexp.New(`[A-Z]?[a-z]+|[A-Z]+`)
)

// wordsOf returns those of a name in lower case, with the first and the last.
func wordsOf(name string) (all []string, first, last string) {
	for _, word := range wordInKey().FindAllString(name, -1) {
		all = append(all, strings.ToLower(word))
	}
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
	original := name
	if copyWords[last] {
		original = strings.TrimRight(name[:len(name)-len(last)], "_- ")
	}
	return traits{
		isBody:        strings.EqualFold(key, "body"),
		isMessage:     strings.EqualFold(key, "message"),
		isPostText:    postTextWords[first],
		isIdentifier:  identifierWords[last] || accountWords[last],
		isAccount:     accountWords[last],
		isAddress:     addressWords[last] || addressWords[first] || lastOuter == "urls" || lastOuter == "links",
		isOwnAddress:  ownAddressSet[plainSpelling(key)],
		isPageAddress: pageAddressKeys[plainSpelling(key)],
		isGitLabs:     gitLabNumberKeys[key],
		isPicture:     mentions(pictureWords),
		isMachineMade: mentions(avatarWords) || isProfilePicture || isKeyword,
		isRelation:    relationWords[last] || lastOuter == "tag",
		isRendering:   last == "html",
		original:      original,
	}
}

var withoutSeparators = strings.NewReplacer("_", "", "-", "", " ", "")

// plainSpelling is the same for created_at, createdAt and "Created At".
func plainSpelling(name string) string { return withoutSeparators.Replace(strings.ToLower(name)) }

// covers reports whether a field is the outer one, or within an object of that name.
func covers(outer, name string) bool {
	if len(name) > len(outer) && name[len(outer)] == '.' {
		name = name[:len(outer)]
	}
	return strings.EqualFold(outer, name)
}

// maxNameBytes limits a field's name, a record's id and a kept value, which every row repeats.
const maxNameBytes = 1 << 10

func clip[Text string | []byte](name Text) string {
	return strings.ToValidUTF8(string(name[:min(len(name), maxNameBytes)]), "\ufffd")
}
