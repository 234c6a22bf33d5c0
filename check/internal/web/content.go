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
	titleBlock block
	// prose is the running text, the headings and the page's description of itself.
	prose []block
	// links are the images, and the blocks that hold nothing but links.
	links []block
}

// A block is hashed twice, since a page for missing addresses often quotes the
// address, and so differs between two of them in nothing else.
type block struct{ whole, withoutAddress uint32 }

func mediaBlock(address string) block {
	address, _, _ = strings.Cut(address, "?")
	sum := crc32.ChecksumIEEE([]byte(address))
	return block{sum, sum}
}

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
func (p *page) equals(other *page) bool { return p.equalsExceptRandomParts(other, other) }

// digest is the same for pages whose title and prose differ only in the address that they quote.
func (p *page) digest() uint32 {
	sum := p.titleBlock.withoutAddress
	for _, b := range p.prose {
		sum += b.withoutAddress
	}
	return sum
}

// resembles reports whether p has the title of other, and at least half of its prose.
func (p *page) resembles(other *page) bool {
	return p.titleBlock.equals(other.titleBlock) && p.sharesProse(other)
}

func (p *page) sharesProse(other *page) bool {
	return 2*len(missingFrom(p.prose, other.prose)) <= len(other.prose)
}

// equalsExceptRandomParts takes two copies of one page, whose differences show
// which parts are drawn at random, such as a quotation or a list of posts. It
// reports whether p has all the other parts, and no more besides than the copies have.
func (p *page) equalsExceptRandomParts(first, second *page) bool {
	randomProse := missingFrom(second.prose, first.prose)
	if !p.titleBlock.equals(first.titleBlock) || len(missingFrom(randomProse, missingFrom(p.prose, first.prose))) > 0 {
		return false
	}
	// Two draws from a short list overlap by chance, so links get more leeway.
	const leeway = 3
	randomLinks := len(missingFrom(first.links, second.links))
	return len(missingFrom(first.prose, p.prose)) <= len(missingFrom(first.prose, second.prose)) &&
		len(missingFrom(first.links, p.links)) <= leeway*randomLinks &&
		len(missingFrom(p.links, first.links)) <= leeway*randomLinks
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

// shortestID is the length from which a word with a digit is volatile even in a headline.
const shortestID = 6

func newHasher(shortestVolatile int, asked ...*url.URL) hasher {
	h := hasher{shortestVolatile: shortestVolatile}
	for _, u := range asked {
		name := path.Base(u.Path)
		quotes := []string{u.Path + "?" + queryOf(u), u.EscapedPath(), u.Path, name, strings.TrimSuffix(name, path.Ext(name))}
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
	for word := range bytes.FieldsFuncSeq(bytes.ToLower(text), isSeparator) {
		if !h.isVolatile(word) {
			words = append(append(words, word...), ' ')
		}
	}
	return words
}

// isVolatile takes only ASCII, since in a script that has no spaces a "word" is a whole clause.
func (h *hasher) isVolatile(word []byte) bool {
	return len(word) >= h.shortestVolatile && slices.ContainsFunc(word, ascii.IsDigit) && utf8.RuneCount(word) == len(word)
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// saysTheSame compares a page with what a probe got.
func (p *page) saysTheSame(probe *page) bool {
	if probe.notice != "" && saysNotFound(p.notice) && p.resembles(probe) {
		return true
	}
	return !p.isMadeToOrder(probe) && p.equals(probe)
}

// isMadeToOrder reports whether the page is a long one that the site titles after any address, as it does a tag's page.
func (p *page) isMadeToOrder(probe *page) bool {
	return p.titleBlock.whole != probe.titleBlock.whole && !p.isBrief && !p.quotesPath && p.notice == ""
}
