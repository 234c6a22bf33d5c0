package web

import (
	"bytes"
	"hash/crc32"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/ascii"
)

// Pages that agree this far are the same page, so the rest is not compared.
const (
	maxBlocks     = 1000
	maxBlockBytes = 16 << 10
)

// content is a page as it is compared with another: hashes of its blocks of
// text, without its menus and without the words that change between requests.
type content struct {
	title block
	// prose is the running text, the headings and the page's description of itself.
	prose []block
	// links are the images, and the blocks that hold nothing but links.
	links []block
	// proseBytes counts the visible prose.
	proseBytes int
}

// A block is hashed twice, since a page for missing addresses often quotes the
// address, and so differs between two of them in nothing else.
type block struct{ whole, withoutAddress uint32 }

func (b block) equals(other block) bool { return len(missingFrom([]block{other}, []block{b})) == 0 }

// missingFrom returns those of the blocks that have no equal in the list.
func missingFrom(list, blocks []block) []block {
	known := make(map[uint32]bool, len(list))
	for _, b := range list {
		known[b.whole] = true
		known[b.withoutAddress] = true
	}
	return slices.DeleteFunc(slices.Clone(blocks), func(b block) bool { return known[b.whole] || known[b.withoutAddress] })
}

// equals reports whether the two pages say the same.
func (c *content) equals(other *content) bool { return c.equalsExceptRandomParts(other, other) }

// digest is the same for pages whose title and prose differ only in the address that they quote.
func (c *content) digest() uint32 {
	sum := c.title.withoutAddress
	for _, b := range c.prose {
		sum += b.withoutAddress
	}
	return sum
}

// resembles reports whether c has the title of other, and at least half of its prose.
func (c *content) resembles(other *content) bool {
	return c.title.equals(other.title) && c.sharesProse(other)
}

func (c *content) sharesProse(other *content) bool {
	return 2*len(missingFrom(c.prose, other.prose)) <= len(other.prose)
}

// equalsExceptRandomParts takes two copies of one page, whose differences show
// which parts are drawn at random, such as a quotation or a list of posts. It
// reports whether c has all the other parts, and no more besides than the copies have.
func (c *content) equalsExceptRandomParts(first, second *content) bool {
	randomProse := missingFrom(second.prose, first.prose)
	if !c.title.equals(first.title) || len(missingFrom(randomProse, missingFrom(c.prose, first.prose))) > 0 {
		return false
	}
	// Two draws from a short list overlap by chance, so links get more leeway.
	const leeway = 3
	randomLinks := len(missingFrom(first.links, second.links))
	return len(missingFrom(first.prose, c.prose)) <= len(missingFrom(first.prose, second.prose)) &&
		len(missingFrom(first.links, c.links)) <= leeway*randomLinks &&
		len(missingFrom(c.links, first.links)) <= leeway*randomLinks
}

// A contentBuilder gathers the content of the page at one address.
type contentBuilder struct {
	content
	summary []block
	// In a title or a heading a short number may be all that names the page, as in "Issue 12".
	headlines, body hasher
}

func newContentBuilder(asked ...*url.URL) *contentBuilder {
	const shortestID = 6
	return &contentBuilder{headlines: newHasher(shortestID, asked), body: newHasher(1, asked)}
}

func (b *contentBuilder) addProse(text []byte)   { b.addVisible(&b.body, text) }
func (b *contentBuilder) addHeading(text []byte) { b.addVisible(&b.headlines, text) }

func (b *contentBuilder) addVisible(h *hasher, text []byte) {
	b.proseBytes += len(bytes.TrimSpace(text))
	b.prose = h.appendBlock(b.prose, text)
}

func (b *contentBuilder) addSummary(text string) {
	b.summary = b.body.appendBlock(b.summary, []byte(text))
}

func (b *contentBuilder) addLink(text []byte) { b.links = b.body.appendBlock(b.links, text) }

func (b *contentBuilder) addMedia(address string) {
	if len(b.links) < maxBlocks {
		address, _, _ = strings.Cut(address, "?")
		sum := crc32.ChecksumIEEE([]byte(address))
		b.links = append(b.links, block{sum, sum})
	}
}

func (b *contentBuilder) finish(title string) content {
	b.title = b.headlines.hash([]byte(title))
	b.prose = append(b.prose, b.summary...)
	return b.content
}

// A hasher hashes the words of a text, in lower case and without the volatile
// ones: times, counters and the ids of requests, which all hold a digit.
type hasher struct {
	// shortestVolatile is the length from which a word with a digit is left out.
	shortestVolatile int
	// quotes are the words of the page's address as it may quote them, longest first.
	quotes [][]byte
	buffer []byte
}

func newHasher(shortestVolatile int, asked []*url.URL) hasher {
	h := hasher{shortestVolatile: shortestVolatile}
	for _, u := range asked {
		name := path.Base(u.Path)
		query, _ := url.QueryUnescape(u.RawQuery)
		quotes := []string{u.Path + "?" + query, u.EscapedPath(), u.Path, name, strings.TrimSuffix(name, path.Ext(name))}
		for _, s := range selectorsOf(u) {
			quotes = append(quotes, address.Unescape(s.value))
		}
		for _, quote := range quotes {
			if words := h.withoutVolatileParts(nil, []byte(quote)); len(words) > 1 {
				h.quotes = append(h.quotes, words)
			}
		}
	}
	slices.SortStableFunc(h.quotes, func(a, b []byte) int { return len(b) - len(a) })
	return h
}

func (h *hasher) appendBlock(list []block, text []byte) []block {
	if len(list) < maxBlocks {
		if b := h.hash(text); b != (block{}) {
			return append(list, b)
		}
	}
	return list
}

// hash returns the zero block for a text with no words.
func (h *hasher) hash(text []byte) block {
	h.buffer = h.withoutVolatileParts(h.buffer[:0], text)
	sum := crc32.ChecksumIEEE(h.buffer[1:])
	for _, quote := range h.quotes {
		if bytes.Contains(h.buffer, quote) {
			return block{sum, crc32.ChecksumIEEE(bytes.ReplaceAll(h.buffer, quote, []byte(" "))[1:])}
		}
	}
	return block{sum, sum}
}

// withoutVolatileParts appends the words that are kept, with a space on both sides of each.
func (h *hasher) withoutVolatileParts(words, text []byte) []byte {
	words = append(words, ' ')
	for word := range bytes.FieldsFuncSeq(text, isSeparator) {
		if h.isVolatile(word) {
			continue
		}
		for _, r := range string(word) {
			words = utf8.AppendRune(words, unicode.ToLower(r))
		}
		words = append(words, ' ')
	}
	return words
}

// isVolatile takes only ASCII, since in a script that has no spaces a "word" is a whole clause.
func (h *hasher) isVolatile(word []byte) bool {
	return len(word) >= h.shortestVolatile && slices.ContainsFunc(word, ascii.IsDigit) && utf8.RuneCount(word) == len(word)
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
