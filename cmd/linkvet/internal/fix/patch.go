package fix

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/paths"
	"github.com/linkvet/linkvet/internal/stored"
	"github.com/linkvet/linkvet/internal/textio"
)

// A Patch is the replacements in one file.
type Patch struct {
	// Name is the file as the inputs name it, and path the same with its symbolic links resolved.
	Name, path string
	format     extract.Format
	textFields []string
	// head is the file's first bytes, and checksum that of its content when the patch was planned.
	head     []byte
	checksum [sha256.Size]byte
	edits    []edit
	// spellings has the ways to write each repair in this file, the plainest first.
	spellings map[*repair][]spelling
	skip      func(why string, edits ...edit)
}

// A repair is a link as it is written, and what is to take its place. All its occurrences share it.
type repair struct {
	text, url, suggestion string
	isLocal               bool
}

// An edit is one occurrence of a repair.
type edit struct {
	*repair
	start        int64
	line, column int
	// spelling is the index of the one that is being tried.
	spelling int
	// labels are the places that show the old address to a reader.
	labels []label
}

func (e *edit) end() int64 { return e.start + int64(len(e.text)) }

func (p *Patch) spellingOf(e *edit) spelling { return p.spellings[e.repair][e.spelling] }

// Len returns the number of links that are replaced.
func (p *Patch) Len() int { return len(p.edits) }

// drop gives up the edits that pass a test, and says why.
func (p *Patch) drop(why string, test func(*edit) bool) {
	p.edits = slices.DeleteFunc(p.edits, func(e edit) bool {
		isDropped := test(&e)
		if isDropped {
			p.skip(why, e)
		}
		return isDropped
	})
}

// prepare reads the file once, to see that it can be edited and to find the links' labels.
func (p *Patch) prepare(mayBeCompressed bool) error {
	p.format = extract.FormatOf(p.Name)
	if p.format == extract.FormatParquet {
		return errors.New("Parquet is not rewritten") //nolint:staticcheck // It is a name.
	}
	file, err := os.Open(p.path)
	if err != nil {
		return err
	}
	defer file.Close()
	if p.head, err = io.ReadAll(io.LimitReader(file, document.MarkBytes)); err != nil {
		return err
	}
	switch compression := document.CompressionOf(p.head); {
	case compression == document.Bzip2:
		return errors.New("bzip2 is not rewritten")
	case compression != document.Uncompressed && !mayBeCompressed:
		return errors.New("the file is compressed, so only --to repairs it")
	}

	isElsewhere := paths.Real(filepath.Dir(p.Name)) != filepath.Dir(p.path)
	p.drop("the file is a symbolic link, and the address means something else in its own folder",
		func(e *edit) bool { return e.isLocal && isElsewhere })
	p.spellings = map[*repair][]spelling{}
	for _, e := range p.edits {
		if _, known := p.spellings[e.repair]; !known {
			p.spellings[e.repair] = e.spellingsIn(p.Name, p.format)
		}
	}
	return p.readOriginal(func(r io.Reader) error {
		hash := sha256.New()
		err := p.findLabels(io.TeeReader(r, hash))
		hash.Sum(p.checksum[:0])
		return err
	})
}

// readOriginal passes read the file's content, decompressed.
func (p *Patch) readOriginal(read func(io.Reader) error) error {
	file, err := os.Open(p.path)
	if err != nil {
		return err
	}
	defer file.Close()
	content, err := textio.Decompress(bufio.NewReader(file))
	if err != nil {
		return err
	}
	return read(content)
}

// readWhole has the extractor's limit for a document.
func (p *Patch) readWhole() (content []byte, err error) {
	err = p.readOriginal(func(r io.Reader) error {
		content, err = textio.ReadAtMost(r, textio.MaxPieceBytes)
		return err
	})
	return content, err
}

// A replacement puts text in place of a range of bytes: a link, or a label that repeats it.
type replacement struct {
	start, end int64
	text       string
	edit       *edit
}

func (r *replacement) isLink() bool { return r.start == r.edit.start }

// replacements returns them in order. A label that is itself a link is changed as one.
func (p *Patch) replacements() []replacement {
	all := make([]replacement, len(p.edits))
	for i := range p.edits {
		e := &p.edits[i]
		all[i] = replacement{e.start, e.end(), p.spellingOf(e).text, e}
	}
	links := all
	for _, link := range links {
		for _, l := range link.edit.labels {
			next := sort.Search(len(links), func(i int) bool { return links[i].end > l.start })
			isLink := next < len(links) && links[next].start < l.end
			// A bracket could end the label early.
			if text := l.shorten(link.text); !isLink && !strings.ContainsAny(text, "[]") {
				all = append(all, replacement{l.start, l.end, text, link.edit})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b replacement) int { return cmp.Compare(a.start, b.start) })
	return slices.CompactFunc(all, func(a, b replacement) bool { return a.start == b.start })
}

// A splicer reads the original content with replacements made.
type splicer struct {
	original *bufio.Reader
	offset   int64 // in the original
	left     []replacement
	// inserted is what has not been read of the last replacement.
	inserted string
}

func newSplicer(original io.Reader, replacements []replacement) *splicer {
	return &splicer{original: bufio.NewReader(original), left: replacements}
}

func (s *splicer) Read(p []byte) (int, error) {
	if s.inserted == "" && len(s.left) > 0 && s.left[0].start <= s.offset {
		next := s.left[0]
		if _, err := s.original.Discard(int(next.end - s.offset)); err != nil {
			return 0, errChanged
		}
		s.offset = next.end
		s.inserted = next.text
		s.left = s.left[1:]
	}
	if s.inserted != "" {
		n := copy(p, s.inserted)
		s.inserted = s.inserted[n:]
		return n, nil
	}
	if len(s.left) > 0 {
		p = p[:min(int64(len(p)), s.left[0].start-s.offset)]
	}
	n, err := s.original.Read(p)
	s.offset += int64(n)
	return n, err
}

// write writes the repaired file, compressed as it came. It fails if the file has changed since the patch was planned.
func (p *Patch) write(w io.Writer) error {
	buffered := bufio.NewWriter(w)
	out, err := textio.CompressLike(buffered, p.head)
	if err != nil {
		return err
	}
	hash := sha256.New()
	err = p.readOriginal(func(r io.Reader) error {
		_, err := io.Copy(out, newSplicer(io.TeeReader(r, hash), p.replacements()))
		return err
	})
	if err == nil && !bytes.Equal(hash.Sum(nil), p.checksum[:]) {
		err = errChanged
	}
	return errors.Join(err, out.Close(), buffered.Flush())
}

// Apply replaces the file.
func (p *Patch) Apply() error { return stored.Replace(p.path, p.write) }
