package extract

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/url"
	"sync"

	"github.com/linkvet/linkvet/extract/internal/data"
	"github.com/linkvet/linkvet/extract/internal/input"
	"github.com/linkvet/linkvet/extract/internal/origin"
	"github.com/linkvet/linkvet/extract/internal/prose"
	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/stored"
	"github.com/linkvet/linkvet/internal/textio"
)

// ErrTooLarge is wrapped by the error for a document or a line past the size limit.
var ErrTooLarge = input.ErrTooLarge

// Read yields the links in r, which is called name and may be compressed. If r
// is unreadable, binary or malformed, the last pair yielded is an error that names it.
func Read(r io.Reader, name string, opts Options) iter.Seq2[Link, error] {
	return func(yield func(Link, error) bool) {
		in := source{
			File:   input.File{Name: name, Root: opts.Root, Named: true},
			format: opts.Format, tally: opts.newTally(),
		}
		err := in.read(r, &opts, func(link Link) bool { return yield(link, nil) })
		if err == nil {
			err = in.fields.Check()
		}
		if err != nil && !errors.Is(err, errStopped) {
			yield(Link{}, fmt.Errorf("%s: %w", name, err))
		}
	}
}

// A source is an input with all that is needed to read its links.
type source struct {
	input.File
	*tally
	format  Format   // empty if the name and the content are to say
	pageURL *url.URL // for a fetched page
}

// errStopped means that the consumer wants no more links.
var errStopped = data.ErrStopped

// buffers are the memory that reading an input needs, reused for the next one.
type buffers struct {
	text    input.Reader
	scanner scan.Scanner
}

var bufferPool = sync.Pool{New: func() any { return new(buffers) }}

func (in source) read(r io.Reader, opts *Options, yield func(Link) bool) error {
	e := emitter{source: in, repo: opts.repoFor(in.Name), opts: opts, yield: yield}
	if cmp.Or(in.format, document.FormatOf(in.Name)) == FormatParquet {
		return e.readParquet(r)
	}
	b, _ := bufferPool.Get().(*buffers)
	defer bufferPool.Put(b)
	err := b.text.Reset(r)
	if err != nil {
		return err
	}
	if e.format == "" {
		e.format = document.Detect(in.Name, b.text.Head)
	}
	syn, ok := syntaxes[e.format]
	if !ok {
		return fmt.Errorf("unknown format %q", e.format)
	}
	e.syntax = syn
	e.position = b.text.Start
	e.ignored.Opener = syn.comment
	b.scanner.Describe = opts.Describe
	switch {
	case e.format == FormatParquet:
		return e.readParquet(rewound(r, &b.text))
	case input.IsBinary(b.text.Head):
		return in.refuse(opts, "it is binary, or UTF-16 without a byte order mark")
	case !in.Named && stored.RoleOf(b.text.Head, ReadTable) != stored.NoRole:
		opts.skip(in.Name, SkipOwnOutput, "")
		return nil
	case syn.records != nil:
		return in.allowNoText(opts, syn.records(&b.text, e.recordOptions()))
	}
	if syn.lines != nil && prose.IsXML(b.text.Head, e.format == FormatSource) {
		e.syntax = xmlSyntax
	}
	// A project's own document may well name a repository as its source, and mean no issue by "#1".
	if header := origin.Of(b.text.Buffered()); syn.scraped || header.IsThread {
		e.header = header
	}
	if syn.lines != nil {
		err = b.readLines(e.syntax.lines(), &e)
	} else {
		err = b.readWhole(input.SizeOf(r), &e)
	}
	if err == nil && e.ignored.IsOpen() {
		opts.warnf("%s has a linkvet-ignore-start with no linkvet-ignore-end, so the rest of it is skipped", in.Name)
	}
	return err
}

// refuse deals with an input that is not what its name says.
func (in source) refuse(opts *Options, why string) error {
	if in.Named {
		return errors.New("cannot be read: " + why)
	}
	opts.skip(in.Name, SkipBinary, why)
	return nil
}

func (b *buffers) readWhole(size int64, e *emitter) error {
	text, readErr := b.text.All(size)
	if errors.Is(readErr, ErrTooLarge) {
		return fmt.Errorf("this format is parsed whole, and the file is %w: split it", readErr)
	}
	if e.format == FormatHTML {
		text = textio.HTMLFile(text)
	}
	b.scanner.Reset(text)
	err := e.syntax.whole(&b.scanner)
	if readErr != nil {
		data.MarkCut(&b.scanner)
	}
	if line := b.scanner.OpenFence; line > 0 && !e.IsFixture {
		e.opts.warnf("%s:%d: this code fence is not closed, so the links after it are shown as code", e.Name, line)
	}
	if !e.emit(&b.scanner) {
		return errStopped
	}
	return cmp.Or(readErr, err)
}

func (b *buffers) readLines(scanLines func(*scan.Scanner), e *emitter) error {
	for {
		lines, err := b.text.Lines()
		if errors.Is(err, ErrTooLarge) {
			return fmt.Errorf("line %d is %w", e.position.Line, err)
		}
		b.scanner.Reset(lines)
		scanLines(&b.scanner)
		if err != nil && !errors.Is(err, io.EOF) {
			data.MarkCut(&b.scanner)
		}
		switch {
		case !e.emit(&b.scanner):
			return errStopped
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
	}
}
