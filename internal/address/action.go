package address

import (
	"path"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/internal/ascii"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// An Action is what an address does for whoever opens it. The zero Action is none.
//
// An address acts if it names a deed and has the authority for it: a key of its
// own, or the visitor's session. So /unsubscribe/KEY acts, and a manual's
// /api/unsubscribe does not.
type Action struct {
	Verb string
	// Keys are the parts of the address that give the authority, as they are written.
	Keys []string
}

// A verbClass says how much it takes for an address with the verb to act.
type verbClass uint8

const (
	noVerb verbClass = iota
	// bookmarks act only as a command with a key or a session. Without one, action=watch shows a video.
	bookmarks
	// commands act only as the value of a parameter such as "action", as a wiki's editor does.
	commands
	// signsIn needs a token by that name, since a sign-in page is given other generated values.
	signsIn
	// forms are changes that, even as a command, show a form unless they are told whose they are.
	forms
	// changes need a key or a session.
	changes
	// leaves act on anything that names a person, even a number.
	leaves
	// signsOut needs nothing at the top of a site.
	signsOut
)

var verbs = classify(map[verbClass]string{
	bookmarks: "watch unwatch like",
	commands:  "edit editsection draft revert rollback purge save add",
	signsIn:   "login signin magic",
	forms:     "confirm confirmation verify verification validate activate activation reset subscribe follow",
	changes: `deactivate accept decline approve reject cancel delete remove destroy trash revoke disable unlock
		unfollow mute vote upvote rsvp trigger sendmessage beacon`,
	leaves:   "unsubscribe unsub optout addtocart",
	signsOut: "logout logoff signout",
})

func classify(lists map[verbClass]string) map[string]verbClass {
	classes := map[string]verbClass{}
	for class, list := range lists {
		for verb := range strings.FieldsSeq(list) {
			classes[verb] = class
		}
	}
	return classes
}

var (
	commandName = lazyregexp.New(`(?i)^(?:action|act|do|cmd|op|task|mode)$`)
	keyName     = lazyregexp.New(`(?i)(?:token|nonce|sig|signature)$`)
	// everydayKeyName may also have a plain word for its value, as in code=python.
	everydayKeyName = lazyregexp.New(`(?i)(?:key|code|hash)$`)
	plainWord       = lazyregexp.New(`^[A-Z]?(?:[b-df-hj-np-tv-xz]{0,3}[aeiouy]{1,2}){1,4}[a-z]{0,3}$`)
	// settingName has a number that is nobody's.
	settingName = lazyregexp.New(`(?i)^(?:lang\w*|locale|hl|page|v|version|view|tab|step)$`)
	revision    = lazyregexp.New(`^[0-9a-f]{40}$`)

	scriptEndings = strings.Fields(".php .asp .aspx .jsp .cgi .do .action .html .htm")
)

// ActionOf returns what opening an http(s) address would do. hasSession says that the request has
// the user's credentials.
func ActionOf(address string, hasSession bool) Action {
	_, location, _ := strings.Cut(address, "://")
	location, _, _ = strings.Cut(location, "#")
	path, query, _ := strings.Cut(location, "?")
	before, name, after := cutAtLastName(path)

	verb, class, isWhole := verbIn(name)
	if command := commandIn(query); command != "" {
		keys := keysIn(query, changes)
		needsAuthority := verbs[command] == bookmarks || verbs[command] == forms && len(keysIn(query, leaves)) == 0
		if !needsAuthority || hasSession || len(keys) > 0 {
			return Action{command, keys}
		}
	}
	if class <= commands {
		return Action{}
	}
	if !isWhole {
		class = min(class, changes)
	}
	keys := keysIn(query, class)
	if class > signsIn {
		keys = append(keys, keysAround(before, after, class)...)
	}
	isAtTop := !strings.Contains(before, "/")
	if len(keys) > 0 || isWhole && (hasSession && class >= forms || isAtTop && class == signsOut) {
		return Action{verb, keys}
	}
	return Action{}
}

// cutAtLastName finds the last segment that is no id or key. before begins with the host.
func cutAtLastName(path string) (before, name, after string) {
	const longestID = 2 // Django puts a user's number in base64.
	for end := len(path); ; {
		slash := strings.LastIndexByte(path[:end], '/')
		if slash < 0 {
			return path, "", ""
		}
		name = path[slash+1 : end]
		if len(name) > longestID && !namesPerson(name) && !isKeyInPath(name) {
			return path[:slash], name, path[end:]
		}
		end = slash
	}
}

// verbIn finds a verb that is all of a name, as in sign_out.php, or that begins it or is the second of its two words.
func verbIn(name string) (verb string, class verbClass, isWhole bool) {
	const longestName = 40
	if len(name) > longestName {
		return "", noVerb, false
	}
	name = strings.ToLower(name)
	if ending := path.Ext(name); slices.Contains(scriptEndings, ending) {
		name = strings.TrimSuffix(name, ending)
	}
	name = strings.ReplaceAll(name, "_", "-")
	verb = strings.ReplaceAll(name, "-", "")
	if verbs[verb] != noVerb {
		return verb, verbs[verb], true
	}
	verb, rest, _ := strings.Cut(name, "-")
	if verbs[rest] > verbs[verb] {
		verb = rest
	}
	return verb, verbs[verb], false
}

// commandIn returns the verb of a query such as do=edit or unsubscribe=1, or "".
func commandIn(query string) string {
	for name, value := range Parameters(query) {
		if verb, class, isWhole := verbIn(name); isWhole && class >= leaves {
			return verb
		}
		verb, class, isWhole := verbIn(value)
		isCommand := class > signsIn || isWhole && class <= commands
		if isCommand && commandName().MatchString(name) {
			return verb
		}
	}
	return ""
}

func keysIn(query string, class verbClass) (keys []string) {
	for name, value := range Parameters(query) {
		var isKey bool
		switch {
		case value == "" || IsTracking(name) || name == "ref":
		case settingName().MatchString(name) && ascii.IsNumber(value):
		case class == signsIn:
			isKey = strings.HasSuffix(strings.ToLower(name), "token")
		default:
			isNamed := keyName().MatchString(name) || everydayKeyName().MatchString(name) && !plainWord().MatchString(value)
			isKey = isNamed || isKeyFor(class, value)
		}
		if isKey {
			keys = append(keys, value)
		}
	}
	return keys
}

// keysAround returns the keys that follow the verb in a path, or stand just before it.
func keysAround(before, after string, class verbClass) (keys []string) {
	if slash := strings.LastIndexByte(before, '/'); slash >= 0 {
		// After a commit, the verb is the name of a file.
		if previous := before[slash+1:]; LooksGenerated(Unescape(previous)) && !revision().MatchString(previous) {
			keys = append(keys, previous)
		}
	}
	for segment := range strings.SplitSeq(after, "/") {
		if isKeyFor(class, segment) {
			keys = append(keys, segment)
		}
	}
	return keys
}

func isKeyFor(class verbClass, value string) bool {
	return isKeyInPath(value) || class >= leaves && namesPerson(value)
}

// isKeyInPath takes a run of capitals for a key even if it has no digit, as no word is so long.
func isKeyInPath(segment string) bool {
	const longestWord = 19
	isCapital := func(c byte) bool { return ascii.IsUpper(c) || ascii.IsDigit(c) }
	return LooksGenerated(Unescape(segment)) || len(segment) > longestWord && ascii.Every(segment, isCapital)
}

// namesPerson is true of a number and of an email address.
func namesPerson(value string) bool {
	return ascii.IsNumber(value) || strings.Index(Unescape(value), "@") > 0
}
