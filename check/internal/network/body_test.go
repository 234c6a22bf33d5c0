package network

import (
	"bytes"
	"io"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestBytesInFlightAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		budget, page := newBodyBudget(), make([]byte, 2<<20)
		var held atomic.Int64
		var group sync.WaitGroup
		for range 60 {
			group.Go(func() {
				// Waiting for memory takes longer than this, and must not count.
				ctx, limit := withTimeLimit(t.Context(), time.Second)
				defer limit.cancel()
				var resp Response
				release, err := budget.read(ctx, limit, &resp, io.NopCloser(bytes.NewReader(page)), MaxBodyBytes)
				if err != nil || len(resp.Body) != len(page) {
					t.Errorf("%d bytes, and the error %v", len(resp.Body), err)
				}
				if held.Add(1) > 12 {
					t.Errorf("%d large bodies are held at once", held.Load())
				}
				time.Sleep(time.Minute)
				held.Add(-1)
				release()
			})
		}
		group.Wait()
	})
}
