package extract

import (
	"bytes"
	"regexp"
	"unicode"
	"unicode/utf8"
)

const (
	// maxTokenBytes is past what servers accept, and keeps scanning linear.
	maxTokenBytes = 16 << 10
	// maxBracketDepth is as deep as xurls matches.
	maxBracketDepth = 2
	// maxTemplateBytes bounds the search for the end of {{x}} or <x>.
	maxTemplateBytes = 100
)

// A token is the longest run of text that could be one bare address. It ends
// where the syntax around it takes over, which xurls cannot know.
type token struct {
	span
	template bool // it holds a hole such as <name>, which xurls would stop at
	tooLong  bool
}

func (s *scanner) token(start, limit int, st style) token {
	tok := token{span: span{start, start}}
	if limit-start > maxTokenBytes {
		limit = start + maxTokenBytes
	}
	var closers []byte
	inQuery := false
	for tok.end < limit {
		i := tok.end
		c := s.text[i]
		if isWord(c) || isOneOf(c, "/.-:=") {
			tok.end++
			continue
		}
		if n := s.templateAt(i); n > 0 {
			tok.template, tok.end = true, i+n
			limit = s.templateLimit(start, limit, tok.end)
			continue
		}
		switch c {
		case '(', '[', '{':
			if len(closers) == maxBracketDepth || c == '[' && s.opensLabel(i, inQuery, st) {
				return tok
			}
			closers = append(closers, closerOf(c))
		case ')', ']', '}':
			if s.hasBefore(i, `\`) && len(closers) == 0 || !bytes.HasSuffix(closers, []byte{c}) {
				return tok
			}
			closers = closers[:len(closers)-1]
		case '?', '#':
			inQuery = true
		}
		size := s.continues(start, i, inQuery, st)
		if size == 0 {
			return tok
		}
		tok.end += size
	}
	// Markdown's parser takes <name> for a tag, and ends the text before it.
	if n := s.templateAt(tok.end); n > 0 && tok.end-start < maxTokenBytes {
		tok.template, tok.end = true, s.templateLimit(start, limit, tok.end+n)
	}
	tok.tooLong = tok.end-start >= maxTokenBytes
	return tok
}

func closerOf(opener byte) byte { return ")]}"[bytes.IndexByte([]byte("([{"), opener)] }

// continues returns the size of the character at i, or 0 if the address that
// began at start ends before it.
func (s *scanner) continues(start, i int, inQuery bool, st style) int {
	c, next := s.text[i], s.byteAt(i+1)
	ends := false
	switch c {
	case '<', '>', '"', '`', '^':
		ends = true
	case '|':
		ends = !inQuery || !s.opensValue(start, st) || s.startsAddress(i+1)
	case '\\':
		// Markdown and LaTeX escape punctuation; anything else is a string's \n or \".
		ends = !isOneOf(next, `_%#&~$*.-()`)
	case '\'':
		ends = s.hasBefore(start, "'") || !isWord(next) && next < utf8.RuneSelf
	case '*':
		ends = next == c || next == '/' && !isWord(s.byteAt(i+2))
	case '~':
		ends = next == c || next == '\\'
	case ',', ';':
		ends = !inQuery && s.startsAddress(i+1)
	case '&':
		ends = s.isDelimitingEntity(i)
	default:
		r, size := utf8.DecodeRune(s.text[i:])
		if endsAddress(r) || r == '’' && !isLetter(s.byteAt(i+size)) {
			return 0
		}
		return size
	}
	if ends {
		return 0
	}
	return 1
}

func (s *scanner) startsAddress(i int) bool { return s.hasAt(i, "https://") || s.hasAt(i, "http://") }

// isDelimitingEntity reports whether a character reference at i stands for what ends an address.
func (s *scanner) isDelimitingEntity(i int) bool {
	const longestName = len("#x0201D")
	end := s.skip(i+1, min(len(s.text), i+1+longestName), func(c byte) bool { return isAlphanumeric(c) || c == '#' })
	if s.byteAt(end) != ';' {
		return false
	}
	r, _ := utf8.DecodeRuneInString(decodeEntity(string(s.text[i : end+1])))
	if r == '\'' || r == '’' {
		return !isLetter(s.byteAt(end + 1))
	}
	return r == '<' || r == '>' || r == '"' || endsAddress(r)
}

func endsAddress(r rune) bool {
	fullWidth := '\u3000' <= r && r <= '\u303f' || '\uff00' <= r && r <= '\uff65'
	return r == utf8.RuneError || unicode.IsSpace(r) || !unicode.IsGraphic(r) ||
		fullWidth && !unicode.IsLetter(r) && !unicode.IsNumber(r) || bytes.ContainsRune([]byte("“”„‘«»…—"), r)
}

// opensLabel tells "url[label]" and "url[^1]" from the brackets that addresses
// do have: in a query, an IPv6 host, or a path such as /pages/[id].js.
func (s *scanner) opensLabel(bracket int, inQuery bool, st style) bool {
	if s.hasBefore(bracket, "://") {
		return false
	}
	return st.macros || s.hasAt(bracket, "[^") || !inQuery && !s.hasBefore(bracket, "/")
}

var (
	templateHole = regexp.MustCompile(`^(?:\{\{.*?\}\}|\{%.*?%\}|\$\{[^}\n]*\}|<[A-Za-z][\w -]*>)`)
	layoutTag    = regexp.MustCompile(`^<(?i:a|b|br|div|em|hr|i|img|li|p|span|strong|sup|td|tr)[ >]`)
)

// templateAt returns the length of the template hole at i, or 0.
func (s *scanner) templateAt(i int) int {
	c := s.byteAt(i)
	if c != '{' && c != '$' && (c != '<' || !isOneOf(s.byteAt(i-1), "/=-_:@#?&.")) {
		return 0
	}
	ahead := s.after(i, maxTemplateBytes)
	if layoutTag.Match(ahead) {
		return 0
	}
	return len(templateHole.Find(ahead))
}

// templateLimit returns how far a template may run on from end, the end of a
// hole. That is limit, unless the hole has already crossed it.
func (s *scanner) templateLimit(start, limit, end int) int {
	for end > limit && end-start < maxTokenBytes {
		limit = s.skip(end, min(len(s.text), start+maxTokenBytes), func(c byte) bool {
			return isWord(c) || isOneOf(c, "/.-:=?&#%@")
		})
		end = limit + s.templateAt(limit)
	}
	return max(limit, end)
}
