package extract

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/url"
	"os"
	"path"
	"sync"
	"sync/atomic"

	"github.com/linkvet/linkvet/extract/internal/data"
	"github.com/linkvet/linkvet/extract/internal/origin"
	"github.com/linkvet/linkvet/extract/internal/prose"
	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/stored"
	"github.com/linkvet/linkvet/internal/textio"
)

// ErrTooLarge is wrapped by the error for a document or a line past the size limit.
var ErrTooLarge = textio.ErrTooLarge

// Read yields the links in r, which is called name and may be compressed. If r
// is unreadable, binary or malformed, the last pair yielded is an error that names it.
func Read(r io.Reader, name string, opts Options) iter.Seq2[Link, error] {
	return func(yield func(Link, error) bool) {
		in := source{
			run: newRun(&opts), file: file{name: name, root: opts.Root, isNamed: true},
			format: opts.Format, yield: func(link Link) bool { return yield(link, nil) },
		}
		err := cmp.Or(in.read(r), in.fields.Check())
		in.tellWarnings()
		if err != nil && !errors.Is(err, errStopped) {
			yield(Link{}, fmt.Errorf("%s: %w", name, err))
		}
	}
}

// MaxTitleRows is how many rows may stand above the header of a table.
const MaxTitleRows = data.MaxTitleRows

// ReadTable reads a CSV in any form that an input may have: with commas, semicolons or tabs, with any
// line ends, in UTF-8 or UTF-16, and compressed or not. It passes the cells of each row that is not
// blank to use, which must not keep the slice. An error from use ends the reading, and is returned.
func ReadTable(r io.Reader, use func(line int, cells []string) error) error {
	var text textio.Reader
	if err := text.Reset(r); err != nil {
		return err
	}
	return data.ReadCells(&text, use)
}

// A run is what the inputs of one call share. It is safe for concurrent use.
type run struct {
	*Options
	fields *data.Fields
	// unplaced counts the bare references in documents, which have no row as their repository is unknown.
	unplaced atomic.Int64
}

func newRun(o *Options) *run {
	names := data.Names{Text: o.TextFields, ID: o.IDFields, Repo: o.RepoFields, Date: o.DateFields, Keep: o.KeepFields}
	return &run{Options: o, fields: data.NewFields(names)}
}

// A source is an input that is being read.
type source struct {
	*run
	file
	format  Format   // empty until the name or the content has said
	pageURL *url.URL // for a fetched page
	yield   func(Link) bool

	syntax syntax
	// repo is what bare references mean by the options, and header what the input says of itself.
	repo    string
	header  origin.Header
	ignored scan.IgnoredLines
	// warnings wait for the input's turn, so that their order does not depend on timing.
	warnings []string
}

func (in *source) warnf(format string, args ...any) {
	in.warnings = append(in.warnings, fmt.Sprintf(format, args...))
}

func (in *source) tellWarnings() {
	for _, warning := range in.warnings {
		in.Options.warnf("%s", warning)
	}
}

// buffers are the memory that reading an input needs, reused for the next one.
type buffers struct {
	text    textio.Reader
	scanner scan.Scanner
}

var bufferPool = sync.Pool{New: func() any { return new(buffers) }}

func (in *source) read(r io.Reader) error {
	b, _ := bufferPool.Get().(*buffers)
	defer bufferPool.Put(b)
	if err := b.text.Reset(r); err != nil {
		return err
	}
	head := b.text.Head()
	if in.format == "" {
		in.format = document.Detect(in.name, head)
	}
	var isKnown bool
	if in.syntax, isKnown = syntaxes[in.format]; !isKnown {
		return fmt.Errorf("unknown format %q", in.format)
	}
	in.repo = in.repoFor(in.name)
	switch {
	case in.format == FormatParquet:
		return in.readParquet(r, &b.text)
	case isBinary(head) && document.CategoryOf(path.Base(in.name)) == document.OtherData:
		return in.refuse("linkvet does not open this format: unpack it, or save its content as text, JSON or CSV")
	case isBinary(head):
		return in.refuse("it is binary, or UTF-16 without a byte order mark")
	case !in.isNamed && stored.RoleOf(head, ReadTable) != stored.NoRole:
		in.skip(in.name, SkipOwnOutput)
		return nil
	case in.syntax.records != nil:
		return in.readRecords(func(opts *data.Options) error { return in.syntax.records(&b.text, opts) })
	}
	return in.readDocument(&b.text, &b.scanner)
}

// refuse deals with an input that is not what its name says.
func (in *source) refuse(why string) error {
	if in.isNamed {
		return errors.New("cannot be read: " + why)
	}
	in.warnf(unreadWarning, in.name, why)
	in.skip(in.name, SkipBinary)
	return nil
}

func (in *source) readDocument(text *textio.Reader, s *scan.Scanner) (err error) {
	// A project's own document may well name a repository as its source, and mean no issue by "#1".
	if header := origin.Of(text.Peek(textio.BufferBytes)); in.syntax.scraped || header.IsThread {
		in.header = header
	}
	in.ignored.Opener = in.syntax.comment
	s.Describe = in.Describe
	switch {
	case in.syntax.whole != nil:
		err = in.readWhole(text, s)
	case prose.IsXML(text.Head(), in.format == FormatSource): // XML has endings without number.
		in.syntax.scraped = false
		err = in.readLines(text, s, prose.ScanXML)
	default:
		err = in.readLines(text, s, in.syntax.lines())
	}
	if err == nil && in.ignored.IsOpen() {
		in.warnf("%s has a linkvet-ignore-start with no linkvet-ignore-end, so the rest of it is skipped", in.name)
	}
	return err
}

func (in *source) readWhole(text *textio.Reader, s *scan.Scanner) error {
	content, err := text.All()
	if err != nil {
		return fmt.Errorf("this format is parsed whole, and the file is %w: split it", err)
	}
	if in.format == FormatHTML {
		content = textio.HTMLFile(content)
	}
	s.Reset(content)
	err = in.syntax.whole(s)
	if s.OpenFence > 0 && !in.isFixture {
		in.warnf("%s:%d: this code fence is not closed, so the links after it are shown as code", in.name, s.OpenFence)
	}
	return cmp.Or(in.emitScanned(s, text.Locate(0), text.Err() != nil), text.Err(), err)
}

func (in *source) readLines(text *textio.Reader, s *scan.Scanner, scanLines func(*scan.Scanner)) error {
	for text.Has(0) {
		lines, err := text.Lines()
		if err != nil {
			return err
		}
		s.Reset(lines)
		scanLines(s)
		if err := in.emitScanned(s, text.Locate(0), text.IsCutAt(len(lines))); err != nil {
			return err
		}
		text.Consume(len(lines))
	}
	return text.Err()
}

// emitScanned yields the hits in a part of a document that starts a line.
func (in *source) emitScanned(s *scan.Scanner, start textio.Position, isCut bool) error {
	in.ignored.Read(s, start.Line)
	s.SortHits()
	return in.emit(&data.Passage{Text: s.Text, Hits: s.Hits, Source: scan.Cursor{Source: s.Text}, Start: start, IsCut: isCut})
}

// readRecords passes over a file that has none of the text fields. Whether that
// is an error depends on the other inputs, one of which may have them.
func (in *source) readRecords(read func(*data.Options) error) error {
	err := read(&data.Options{
		Fields: in.fields, Describe: in.Describe, Repeats: in.Repeats, Yield: in.emitValue,
		Warn: func(message string) { in.warnf("%s: %s", in.name, message) },
	})
	if !errors.Is(err, data.ErrNoText) {
		return err
	}
	if in.isNamed {
		in.warnf(unreadWarning, in.name, err)
	}
	in.skip(in.name, SkipNoText)
	return nil
}

// readParquet needs to seek, as a Parquet file's index is at its end. text is what r holds.
func (in *source) readParquet(r io.Reader, text *textio.Reader) error {
	if !document.IsParquet(text.Head()) {
		return in.refuse("it is not a Parquet file, though it may be a Git LFS pointer to one")
	}
	content := plainParquet(r)
	if content == nil {
		whole, err := text.All()
		if err != nil {
			return fmt.Errorf("piped or compressed Parquet is held in memory, and this is %w: save it as a plain file", err)
		}
		if text.Err() != nil {
			return text.Err()
		}
		content = io.NewSectionReader(bytes.NewReader(whole), 0, int64(len(whole)))
	}
	return in.readRecords(func(opts *data.Options) error { return data.ReadParquet(content, opts) })
}

// plainParquet returns nil unless r is a regular file that is not compressed.
func plainParquet(r io.Reader) *io.SectionReader {
	if file, ok := r.(*os.File); ok {
		mark, _ := io.ReadAll(io.NewSectionReader(file, 0, document.MarkBytes))
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() && document.IsParquet(mark) {
			return io.NewSectionReader(file, 0, info.Size())
		}
	}
	return nil
}
