package network

import (
	"bufio"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/sync/semaphore"
)

const (
	// errorBodyBytes is enough of a refusal to recognise a bot wall or an API's message.
	errorBodyBytes = 64 << 10
	// maxWindows is small, as few servers send Brotli or Zstandard unasked.
	maxWindows = 2
	// maxCodings is more than any chain of servers applies.
	maxCodings = 3
)

// A bodyBudget bounds the bytes in flight. Any number of small bodies can be
// read at once, but a body needs a permit to grow into each larger size.
type bodyBudget struct {
	sizes []bodySize
	// windows has a permit for each decoder of Brotli or Zstandard, which a few bytes can make allocate 16 MiB.
	windows *semaphore.Weighted
}

type bodySize struct {
	above   int64
	permits *semaphore.Weighted
}

func newBodyBudget() *bodyBudget {
	return &bodyBudget{
		sizes:   []bodySize{{256 << 10, semaphore.NewWeighted(48)}, {1 << 20, semaphore.NewWeighted(12)}},
		windows: semaphore.NewWeighted(maxWindows),
	}
}

// decodeAndRead is [bodyBudget.read] for a reply that may have a Content-Encoding.
func (b *bodyBudget) decodeAndRead(ctx context.Context, l *lease, resp *Response, body io.Reader, want int64) error {
	codings := strings.FieldsFunc(strings.ToLower(strings.Join(resp.Header.Values("Content-Encoding"), ",")),
		func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
	if len(codings) > maxCodings {
		return errors.New("the body is encoded too many times")
	}
	var windows int64
	for _, coding := range codings {
		if coding == "br" || coding == "zstd" {
			windows = min(windows+1, maxWindows)
		}
	}
	if windows > 0 {
		if err := l.acquire(ctx, b.windows, windows); err != nil {
			return err
		}
		defer b.windows.Release(windows)
	}
	// Only gzip is asked for, which net/http decodes itself, but some servers send whatever they have stored.
	for _, coding := range slices.Backward(codings) {
		decoder, err := decoderFor(coding, body)
		if err != nil {
			return err
		}
		defer decoder.Close()
		body = decoder
	}
	return b.read(ctx, l, resp, body, want)
}

// read sets resp.Body to up to want bytes. One more is asked for, to see whether the body ends there.
func (b *bodyBudget) read(ctx context.Context, l *lease, resp *Response, body io.Reader, want int64) (err error) {
	var content []byte
	for _, size := range b.sizes {
		if content, err = readUpTo(content, body, min(size.above, want+1)); err != nil || size.above > want {
			break
		}
		if err = l.acquire(ctx, size.permits, 1); err != nil {
			break
		}
		l.held = append(l.held, size.permits)
	}
	if err == nil {
		content, err = readUpTo(content, body, want+1)
	}
	resp.Body = content[:min(int64(len(content)), want)]
	if errors.Is(err, io.EOF) {
		resp.Complete = int64(len(content)) <= want
		return nil
	}
	return err
}

// readUpTo appends until content has that size. It returns io.EOF if the body ends first.
func readUpTo(content []byte, body io.Reader, size int64) ([]byte, error) {
	const firstBytes = 4 << 10
	for left := int(size) - len(content); left > 0; left = int(size) - len(content) {
		if len(content) == cap(content) {
			content = slices.Grow(content, min(left, max(firstBytes, 3*len(content))))
		}
		n, err := body.Read(content[len(content):min(cap(content), int(size))])
		content = content[:len(content)+n]
		if err != nil {
			return content, err
		}
	}
	return content, nil
}

// decoderFor passes over a coding that it does not know, as browsers do.
func decoderFor(coding string, body io.Reader) (io.ReadCloser, error) {
	switch coding {
	case "gzip", "x-gzip":
		return gzip.NewReader(body)
	case "br":
		decoder, _ := brotliReaders.Get().(*brotli.Reader)
		return pooledBrotli{decoder}, decoder.Reset(body)
	case "deflate":
		return inflated(bufio.NewReader(body))
	case "zstd":
		const maxWindow = 8 << 20 // RFC 9659
		decoder, err := zstd.NewReader(body, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	}
	return io.NopCloser(body), nil
}

// brotliReaders keep their windows, which the collector would not free as fast as servers can ask for them.
var brotliReaders = sync.Pool{New: func() any { return new(brotli.Reader) }}

type pooledBrotli struct{ *brotli.Reader }

func (p pooledBrotli) Close() error {
	brotliReaders.Put(p.Reader)
	return nil
}

// inflated accepts a stream without its zlib wrapper, as browsers do (RFC 9110, section 8.4.1.2).
func inflated(body *bufio.Reader) (io.ReadCloser, error) {
	const methodMask, deflateMethod = 0x0f, 8
	if first, err := body.Peek(1); err == nil && first[0]&methodMask != deflateMethod {
		return flate.NewReader(body), nil
	}
	return zlib.NewReader(body)
}
