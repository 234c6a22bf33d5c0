package extract

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/url"
	"sync"
)

const (
	// maxPieceBytes limits what is held at once: a document that is parsed whole, or one line.
	maxPieceBytes = 64 << 20
	// headBytes is how much is looked at to tell what kind of file this is.
	headBytes = 8 << 10
	utf8BOM   = "\ufeff"
)

// ErrTooLarge is wrapped by the error for a document or a line past the size limit.
var ErrTooLarge = fmt.Errorf("over the limit of %d MiB", maxPieceBytes>>20)

// Read yields the links in r, which is called name. If r is unreadable or
// malformed, the last pair yielded is an error that names it.
func Read(r io.Reader, name string, opts Options) iter.Seq2[Link, error] {
	return func(yield func(Link, error) bool) {
		in := input{name: name, root: opts.Root, format: cmp.Or(opts.Format, FormatOf(name)), named: true}
		if err := in.read(r, &opts, func(link Link) bool { return yield(link, nil) }); err != nil && !errors.Is(err, errStopped) {
			yield(Link{}, fmt.Errorf("%s: %w", name, err))
		}
	}
}

// An input is one file, page or stream to read.
type input struct {
	name   string
	root   string
	format Format
	// named inputs were asked for outright, not found in a folder or by a glob.
	named   bool
	size    int64 // in bytes, if known
	pageURL *url.URL
}

// errStopped means that the consumer wants no more links.
var errStopped = errors.New("stopped")

// buffers are the memory that reading an input needs, reused for the next one.
type buffers struct {
	raw, decoded bufio.Reader
	text         bytes.Buffer
	scanner      scanner
}

var bufferPool = sync.Pool{New: func() any {
	return &buffers{raw: *bufio.NewReaderSize(nil, 8*headBytes), decoded: *bufio.NewReaderSize(nil, 8*headBytes)}
}}

func (in input) read(r io.Reader, opts *Options, yield func(Link) bool) error {
	syn, ok := syntaxes[in.format]
	if !ok {
		return fmt.Errorf("unknown format %q", in.format)
	}
	b, _ := bufferPool.Get().(*buffers)
	defer bufferPool.Put(b)
	e := emitter{syntax: syn, file: in.name, root: in.root, repo: opts.repoFor(in.name), pageURL: in.pageURL, yield: yield, line: 1}
	e.ignored.opener = syn.comment

	b.raw.Reset(r)
	mark, err := b.raw.Peek(len(utf8BOM))
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if string(mark) == utf8BOM {
		e.offset = int64(len(utf8BOM)) // Decoding drops the mark, but byte ranges count it.
	}
	b.decoded.Reset(decode(&b.raw))
	head, err := b.decoded.Peek(headBytes)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return err
	case isBinary(head):
		opts.warnf("%s was passed over: it is binary, or UTF-16 without a byte order mark", in.name)
		opts.passOver(in.name)
		return nil
	case !in.named && isOwnOutput(head):
		opts.passOver(in.name)
		return nil
	case syn.lines != nil:
		err = b.readLines(withLineFeeds(&b.decoded), syn.lines(head), &e)
	default:
		err = b.readWhole(withLineFeeds(&b.decoded), in.size, &e)
	}
	if err == nil && e.ignored.isOpen() {
		opts.warnf("%s has a linkvet-ignore-start with no linkvet-ignore-end, so the rest of it is skipped", in.name)
	}
	return err
}

func (b *buffers) readWhole(r io.Reader, size int64, e *emitter) error {
	b.text.Reset()
	if size <= maxPieceBytes {
		b.text.Grow(int(size) + bytes.MinRead)
		if _, err := b.text.ReadFrom(io.LimitReader(r, maxPieceBytes+1)); err != nil {
			return err
		}
	}
	if size > maxPieceBytes || b.text.Len() > maxPieceBytes {
		return fmt.Errorf("this format is parsed whole, and the file is %w: split it", ErrTooLarge)
	}
	b.scanner.reset(b.text.Bytes())
	err := e.syntax.whole(&b.scanner)
	if !e.emit(&b.scanner) {
		return errStopped
	}
	return err
}

func (b *buffers) readLines(r *bufio.Reader, format lineScanner, e *emitter) error {
	for {
		line, err := b.nextLine(r)
		if errors.Is(err, ErrTooLarge) {
			return fmt.Errorf("line %d is %w", e.line, err)
		}
		b.scanner.reset(line)
		format.scanLine(&b.scanner)
		switch {
		case !e.emit(&b.scanner):
			return errStopped
		case errors.Is(err, io.EOF):
			return format.finish()
		case err != nil:
			return err
		}
	}
}

// nextLine returns a line with its line break, valid until the next call.
func (b *buffers) nextLine(r *bufio.Reader) ([]byte, error) {
	b.text.Reset()
	for {
		part, err := r.ReadSlice('\n')
		if b.text.Len()+len(bytes.TrimRight(part, "\r\n")) > maxPieceBytes {
			return nil, ErrTooLarge
		}
		b.text.Write(part)
		if !errors.Is(err, bufio.ErrBufferFull) {
			return b.text.Bytes(), err
		}
	}
}
