package scan

import (
	"bytes"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/linkvet/linkvet/internal/ascii"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

const (
	// maxTokenBytes is past what servers accept, and keeps scanning linear.
	maxTokenBytes = 16 << 10
	// maxBracketDepth is deeper than the state that web applications keep in a fragment.
	maxBracketDepth = 32
	// maxTemplateBytes bounds the search for the end of {{x}} or <x>.
	maxTemplateBytes = 100
)

// A token is the longest run of text that could be one bare address. It ends
// where the syntax around it takes over, which xurls cannot know.
type token struct {
	Span
	template bool // it holds a hole such as <name>, which xurls would stop at
	tooLong  bool
}

// ordinaryBytes never end a token.
var ordinaryBytes = ascii.SetOf(ascii.Alphanumerics + "_/.-:=")

func (m *matcher) token(start, limit int) token {
	tok := token{Span: Span{start, start}}
	limit = min(limit, start+maxTokenBytes)
	var closers []byte
	inQuery, onlyASCII := false, true
	for tok.End < limit {
		i := tok.End
		c := m.Text[i]
		if ordinaryBytes.Has(c) {
			tok.End++
			continue
		}
		if c == '{' && m.isDelimitingMacro(i) {
			return tok
		}
		if n := m.templateAt(i); n > 0 {
			tok.template = true
			tok.End = i + n
			limit = m.templateLimit(start, limit, tok.End)
			continue
		}
		switch c {
		case '(', '[', '{':
			isLabel := c == '[' && m.opensLabel(i, inQuery)
			if len(closers) == maxBracketDepth || isLabel {
				return tok
			}
			closers = append(closers, closerOf(c))
		case ')', ']', '}':
			if !bytes.HasSuffix(closers, []byte{c}) {
				return tok
			}
			closers = closers[:len(closers)-1]
		case '?', '#':
			inQuery = true
		}
		if c >= utf8.RuneSelf && onlyASCII {
			onlyASCII = false
			if m.startsUnspacedWord(start, i) {
				return tok
			}
		}
		size := m.continues(start, i, inQuery)
		if size == 0 {
			return tok
		}
		tok.End += size
	}
	// Markdown's parser takes <name> for a tag, and ends the text before it.
	if n := m.templateAt(tok.End); n > 0 && tok.End-start < maxTokenBytes {
		tok.template = true
		tok.End = m.templateLimit(start, limit, tok.End+n)
	}
	tok.tooLong = tok.End-start >= maxTokenBytes
	return tok
}

func closerOf(opener byte) byte { return ")]}"[bytes.IndexByte([]byte("([{"), opener)] }

// continues returns the size of the character at i, or 0 if the address that
// began at start ends before it.
func (m *matcher) continues(start, i int, inQuery bool) int {
	c, next := m.Text[i], m.ByteAt(i+1)
	ends := false
	switch c {
	case '<', '>', '"', '`', '^':
		ends = true
	case '|':
		ends = !inQuery || !m.keepsBar(start, i) || m.startsAddress(i+1)
	case '\\':
		if m.escapesPartOfAddress(start, i) {
			return unicodeEscapeBytes
		}
		// Markdown and LaTeX escape punctuation; anything else is a string's \n or \".
		ends = !ascii.IsOneOf(next, `_%#&~$*.-()`)
	case '\'':
		isInWord := ascii.IsWord(next) || next >= utf8.RuneSelf
		isInPath := m.style.Prose && m.joinsWord(i+1, "-/%+")
		ends = m.HasBefore(start, "'") || !isInWord && !isInPath
	case '*':
		ends = next == c || next == '/' && !ascii.IsWord(m.ByteAt(i+2))
	case '~':
		ends = next == c || next == '\\'
	case ',', ';':
		ends = !inQuery && m.startsAddress(i+1)
	case '&':
		ends = m.isDelimitingEntity(i)
	default:
		r, size := utf8.DecodeRune(m.Text[i:])
		closesQuote := r == '’' && !ascii.IsLetter(m.ByteAt(i+size))
		isSeparator := endsAddress(r) && !m.joinsLetters(r, i)
		if closesQuote || isSeparator {
			return 0
		}
		return size
	}
	if ends {
		return 0
	}
	return 1
}

func (m *matcher) startsAddress(i int) bool { return m.HasAt(i, "https://") || m.HasAt(i, "http://") }

// isDelimitingEntity reports whether a character reference at i stands for what ends an address.
func (m *matcher) isDelimitingEntity(i int) bool {
	r, size := resolveEntity(m.Text[i:])
	if r == '\'' || r == '’' {
		return !ascii.IsLetter(m.ByteAt(i + size))
	}
	isSign := r >= utf8.RuneSelf && (unicode.IsSymbol(r) || unicode.IsPunct(r))
	return r == '<' || r == '>' || r == '"' || isSign || endsAddress(r)
}

// fullWidthForms are CJK's symbols and punctuation, and the wide forms of ASCII.
var fullWidthForms = &unicode.RangeTable{R16: []unicode.Range16{
	{Lo: 0x3000, Hi: 0x303f, Stride: 1}, {Lo: 0xff00, Hi: 0xff65, Stride: 1},
}}

func endsAddress(r rune) bool {
	isInvisible := r == utf8.RuneError || unicode.IsSpace(r) || !unicode.IsGraphic(r)
	isWidePunctuation := unicode.Is(fullWidthForms, r) && !unicode.IsLetter(r) && !unicode.IsNumber(r)
	return isInvisible || isWidePunctuation || strings.ContainsRune("“”„‘«»…—", r)
}

// opensLabel tells "url[label]" and "url[^1]" from the brackets that addresses
// do have: in a query, an IPv6 host, or a path such as /pages/[id].js or /a_[b].pdf.
func (m *matcher) opensLabel(bracket int, inQuery bool) bool {
	if m.HasBefore(bracket, "://") {
		return false
	}
	isInAddress := inQuery || m.HasBefore(bracket, "/") || m.isWithinName(bracket)
	return m.style.Macros || m.HasAt(bracket, "[^") || !isInAddress
}

var (
	templateHole = lazyregexp.New(`^(?:\{\{.*?\}\}|\{%.*?%\}|\$\{[^}\n]*\}|<[A-Za-z][\w -]*>)`)
	jiraMacro    = lazyregexp.New(`^\{(?:quote|code|noformat|color|panel)\}(?:\s|$)`)
	// adocCharacter matches the attributes that AsciiDoc has for spaces and punctuation.
	adocCharacter = lazyregexp.New(`^\{(?:nbsp|zwsp|sp|wj|empty|blank|[lr][sd]quo|apos|quot|lt|gt|deg|startsb|endsb)\}`)
	layoutTag     = lazyregexp.New(`^<(?i:a|b|br|div|em|hr|i|img|li|p|span|strong|sup|td|tr)[ >]`)
)

// isDelimitingMacro reports whether the brace at i opens markup that stands after an address, and no hole in it.
func (m *matcher) isDelimitingMacro(i int) bool {
	ahead := m.After(i, maxTemplateBytes)
	return jiraMacro().Match(ahead) || m.style.Macros && adocCharacter().Match(ahead)
}

// templateAt returns the length of the template hole at i, or 0.
func (m *matcher) templateAt(i int) int {
	c := m.ByteAt(i)
	opensAngleHole := c == '<' && ascii.IsOneOf(m.ByteAt(i-1), "/=-_:@#?&.")
	if c != '{' && c != '$' && !opensAngleHole {
		return 0
	}
	ahead := m.After(i, maxTemplateBytes)
	if layoutTag().Match(ahead) {
		return 0
	}
	return len(templateHole().Find(ahead))
}

// templateLimit returns how far a template may run on from end, the end of a
// hole. That is limit, unless the hole has already crossed it.
func (m *matcher) templateLimit(start, limit, end int) int {
	for end > limit && end-start < maxTokenBytes {
		limit = m.Skip(end, min(len(m.Text), start+maxTokenBytes), func(c byte) bool {
			return ascii.IsWord(c) || ascii.IsOneOf(c, "/.-:=?&#%@")
		})
		end = limit + m.templateAt(limit)
	}
	return max(limit, end)
}

// Logs, code and cells quote JSON, whose encoders write "é" as \u00e9 and "&" as \u0026.

const unicodeEscapeBytes = len(`\u0000`)

var unicodeEscape = lazyregexp.New(`\\u[[:xdigit:]]{4}`)

// escapesPartOfAddress reports whether an escape at i stands for what goes on with the address that began at start.
func (m *matcher) escapesPartOfAddress(start, i int) bool {
	r, isEscape := CodeUnit(m.Text[i:])
	if !isEscape {
		return false
	}
	if r < utf8.RuneSelf {
		return strings.ContainsRune("&=+/", r)
	}
	startsNextWord := isUnspaced(r) && endsInASCIIName().Match(m.Text[start:i])
	return unicode.In(r, unicode.Letter, unicode.Mark) && !startsNextWord
}

// CodeUnit parses the \u0000 at the start of text.
func CodeUnit(text []byte) (rune, bool) {
	if len(text) < unicodeEscapeBytes || string(text[:len(`\u`)]) != `\u` {
		return 0, false
	}
	unit, err := strconv.ParseUint(string(text[len(`\u`):unicodeEscapeBytes]), 16, 16)
	return rune(unit), err == nil
}

func decodeUnicodeEscapes(target string) string {
	return unicodeEscape().ReplaceAllStringFunc(target, func(escape string) string {
		r, _ := CodeUnit([]byte(escape))
		return string(r)
	})
}
