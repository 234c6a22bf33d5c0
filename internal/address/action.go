package address

import (
	"path"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/internal/ascii"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// An Action is the side effect that an address has for whoever opens it. The zero Action is none.
//
// An address has side effects if it holds an action verb and a credential, which is a key in the address
// or the visitor's session. So /unsubscribe/KEY has them, and a manual's /api/unsubscribe does not.
type Action struct {
	Verb string
	// Keys are the credentials in the address, as they are written.
	Keys []string
}

// A verbClass says what it takes for an address with the verb to have side effects. Each class needs less than the one before.
type verbClass uint8

const (
	noVerb verbClass = iota
	// A bookmarkVerb needs to be a command, and a key or a session too. Without one, action=watch shows a video.
	bookmarkVerb
	// An editVerb needs to be a command: the value of a parameter such as "action" or "do".
	editVerb
	// A signInVerb needs a parameter named as a token, since a sign-in page is given other generated values.
	signInVerb
	// A formVerb only shows a form, even as a command, unless the address says whose account it is for.
	formVerb
	// A changeVerb needs a key or a session, or else to be a command.
	changeVerb
	// An optOutVerb needs only something that names a person, even a number.
	optOutVerb
	// A signOutVerb needs nothing at the top of a site.
	signOutVerb
)

var verbs = classify(map[verbClass]string{
	bookmarkVerb: "watch unwatch like",
	editVerb:     "edit editsection draft revert rollback purge save add",
	signInVerb:   "login signin magic",
	formVerb:     "confirm confirmation verify verification validate activate activation reset subscribe follow",
	changeVerb: `deactivate accept decline approve reject cancel delete remove destroy trash revoke disable unlock
		unfollow mute vote upvote rsvp trigger sendmessage beacon`,
	optOutVerb:  "unsubscribe unsub optout addtocart",
	signOutVerb: "logout logoff signout",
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
	// settingName matches the parameters whose number identifies no person.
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
		keys := keysIn(query, changeVerb)
		isBlankForm := verbs[command] == formVerb && len(keysIn(query, optOutVerb)) == 0
		needsCredential := verbs[command] == bookmarkVerb || isBlankForm
		if !needsCredential || hasSession || len(keys) > 0 {
			return Action{command, keys}
		}
	}
	if class <= editVerb {
		return Action{}
	}
	if !isWhole {
		class = min(class, changeVerb)
	}
	keys := keysIn(query, class)
	if class > signInVerb {
		keys = append(keys, keysAround(before, after, class)...)
	}
	isAtTop := !strings.Contains(before, "/")
	usesSession := isWhole && hasSession && class >= formVerb
	signsOut := isWhole && isAtTop && class == signOutVerb
	if len(keys) > 0 || usesSession || signsOut {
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
		if verb, class, isWhole := verbIn(name); isWhole && class >= optOutVerb {
			return verb
		}
		verb, class, isWhole := verbIn(value)
		isWholeEditVerb := isWhole && class <= editVerb
		isCommand := class > signInVerb || isWholeEditVerb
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
		case class == signInVerb:
			isKey = strings.HasSuffix(strings.ToLower(name), "token")
		default:
			isEverydayKey := everydayKeyName().MatchString(name) && !plainWord().MatchString(value)
			isKey = keyName().MatchString(name) || isEverydayKey || isKeyFor(class, value)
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
	identifiesPerson := class >= optOutVerb && namesPerson(value)
	return isKeyInPath(value) || identifiesPerson
}

// isKeyInPath takes a run of capitals for a key even if it has no digit, as no word is so long.
func isKeyInPath(segment string) bool {
	const longestWord = 19
	isCapital := func(c byte) bool { return ascii.IsUpper(c) || ascii.IsDigit(c) }
	isRunOfCapitals := len(segment) > longestWord && ascii.Every(segment, isCapital)
	return isRunOfCapitals || LooksGenerated(Unescape(segment))
}

// namesPerson is true of a number and of an email address.
func namesPerson(value string) bool {
	return ascii.IsNumber(value) || strings.Index(Unescape(value), "@") > 0
}
