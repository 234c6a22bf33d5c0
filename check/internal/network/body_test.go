package network

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/andybalholm/brotli"
)

func TestBytesInFlightAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		budget, page := newBodyBudget(), make([]byte, 2<<20)
		var held atomic.Int64
		var group sync.WaitGroup
		for range 60 {
			group.Go(func() {
				// Waiting for memory takes longer than this, and must not count.
				ctx, lease := withLease(t.Context(), time.Second)
				defer lease.end()
				var resp Response
				err := budget.read(ctx, lease, &resp, bytes.NewReader(page), MaxBodyBytes)
				if err != nil || len(resp.Body) != len(page) {
					t.Errorf("%d bytes, and the error %v", len(resp.Body), err)
				}
				if held.Add(1) > 12 {
					t.Errorf("%d large bodies are held at once", held.Load())
				}
				time.Sleep(time.Minute)
				held.Add(-1)
			})
		}
		group.Wait()
	})
}

// slowReader counts the readers that have been started.
type slowReader struct{ started *atomic.Int64 }

func (r slowReader) Read([]byte) (int, error) {
	r.started.Add(1)
	time.Sleep(time.Second)
	return 0, io.ErrUnexpectedEOF
}

func TestFewLargeWindowsAreDecodedAtOnce(t *testing.T) {
	for coding, want := range map[string]int64{"gzip": 20, "br": 2, "zstd": 2, "br, br, br": 1} {
		synctest.Test(t, func(t *testing.T) {
			budget := newBodyBudget()
			var started atomic.Int64
			var group sync.WaitGroup
			for range 20 {
				group.Go(func() {
					ctx, lease := withLease(t.Context(), time.Minute)
					defer lease.end()
					resp := Response{Header: http.Header{"Content-Encoding": {coding}}}
					_ = budget.decodeAndRead(ctx, lease, &resp, slowReader{&started}, MaxBodyBytes)
				})
			}
			synctest.Wait()
			if started.Load() != want {
				t.Errorf("%d bodies in %s are read at once, want %d", started.Load(), coding, want)
			}
			group.Wait()
		})
	}
}

func TestBrotliReaderKeepsNothingOfAnEarlierBody(t *testing.T) {
	for _, text := range []string{strings.Repeat("a long first body ", 50_000), "a second"} {
		var packed bytes.Buffer
		w := brotli.NewWriter(&packed)
		_, _ = io.WriteString(w, text)
		w.Close()
		decoder, err := decoderFor("br", &packed)
		if err != nil {
			t.Fatal(err)
		}
		start := make([]byte, len("a second"))
		if _, err := io.ReadFull(decoder, start); err != nil || !strings.HasPrefix(text, string(start)) {
			t.Errorf("read %q, with the error %v", start, err)
		}
		decoder.Close()
	}
}
