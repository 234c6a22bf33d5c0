package extract

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/url"
	"sync"

	"github.com/linkvet/linkvet/extract/internal/input"
	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/signature"
)

// ErrTooLarge is wrapped by the error for a document or a line past the size limit.
var ErrTooLarge = input.ErrTooLarge

// Read yields the links in r, which is called name. If r is unreadable or
// malformed, the last pair yielded is an error that names it.
func Read(r io.Reader, name string, opts Options) iter.Seq2[Link, error] {
	return func(yield func(Link, error) bool) {
		in := source{File: input.File{Name: name, Root: opts.Root, Named: true}, format: cmp.Or(opts.Format, FormatOf(name))}
		if err := in.read(r, &opts, func(link Link) bool { return yield(link, nil) }); err != nil && !errors.Is(err, errStopped) {
			yield(Link{}, fmt.Errorf("%s: %w", name, err))
		}
	}
}

// A source is an input with all that is needed to read its links.
type source struct {
	input.File
	format  Format
	pageURL *url.URL // for a fetched page
}

// errStopped means that the consumer wants no more links.
var errStopped = errors.New("stopped")

// buffers are the memory that reading an input needs, reused for the next one.
type buffers struct {
	text    input.Reader
	scanner scan.Scanner
}

var bufferPool = sync.Pool{New: func() any { return new(buffers) }}

func (in source) read(r io.Reader, opts *Options, yield func(Link) bool) error {
	syn, ok := syntaxes[in.format]
	if !ok {
		return fmt.Errorf("unknown format %q", in.format)
	}
	b, _ := bufferPool.Get().(*buffers)
	defer bufferPool.Put(b)
	b.scanner.Describe = opts.Describe
	err := b.text.Reset(r)
	e := emitter{source: in, syntax: syn, repo: opts.repoFor(in.Name), yield: yield, offset: b.text.Offset, line: 1}
	e.ignored.Opener = syn.comment
	switch {
	case err != nil:
		return err
	case input.IsBinary(b.text.Head):
		opts.passOver(in.Name, SkipBinary, "it is binary, or UTF-16 without a byte order mark")
		return nil
	case !in.Named && signature.Of(b.text.Head) != signature.None:
		opts.passOver(in.Name, SkipOwnOutput, "")
		return nil
	case syn.lines != nil:
		err = b.readLines(syn.lines(b.text.Head), &e)
	default:
		err = b.readWhole(in.Size, &e)
	}
	if err == nil && e.ignored.IsOpen() {
		opts.warnf("%s has a linkvet-ignore-start with no linkvet-ignore-end, so the rest of it is skipped", in.Name)
	}
	return err
}

func (b *buffers) readWhole(size int64, e *emitter) error {
	text, err := b.text.All(size)
	if errors.Is(err, ErrTooLarge) {
		return fmt.Errorf("this format is parsed whole, and the file is %w: split it", err)
	} else if err != nil {
		return err
	}
	b.scanner.Reset(text)
	err = e.syntax.whole(&b.scanner)
	if !e.emit(&b.scanner) {
		return errStopped
	}
	return err
}

func (b *buffers) readLines(format lineScanner, e *emitter) error {
	for {
		line, err := b.text.Line()
		if errors.Is(err, ErrTooLarge) {
			return fmt.Errorf("line %d is %w", e.line, err)
		}
		b.scanner.Reset(line)
		format.ScanLine(&b.scanner)
		switch {
		case !e.emit(&b.scanner):
			return errStopped
		case errors.Is(err, io.EOF):
			return format.Finish()
		case err != nil:
			return err
		}
	}
}
