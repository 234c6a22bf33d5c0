package extract

import (
	"bytes"
	"context"
	"errors"
	"io"
	"iter"
	"net/url"
	"os"
	"runtime"
	"sync"
	"syscall"

	"github.com/linkvet/linkvet/extract/internal/input"
	"github.com/linkvet/linkvet/internal/address"
)

// ErrNoFiles is yielded when the inputs hold nothing to read.
var ErrNoFiles = input.ErrNoFiles

const (
	batchLinks = 512
	// workersPerCPU is how many files are open at once, and readAhead how many may be done before their turn.
	workersPerCPU = 4
	readAhead     = 48
)

// A batch is some of one input's links, or the error that ended it.
type batch struct {
	links []Link
	err   error
}

// batchPool spares the collector the links, which are most of what a run would allocate.
var batchPool = sync.Pool{New: func() any { return new(batch) }}

func newBatch() *batch {
	b, _ := batchPool.Get().(*batch)
	*b = batch{links: b.links[:0]}
	return b
}

// Files yields the links in the inputs, in file, line and column order.
//
// An input is a file, a folder, a glob, an http(s) page or "-" for standard
// input. A folder yields its prose and records, whatever they are called, but not source
// code, settings, what git ignores or what linkvet itself wrote.
//
// An input that cannot be read yields an error that names it, and the rest are
// still read. A binary file is such an input, unless a folder or a glob led to
// it. When ctx ends, its error is the last thing yielded.
func Files(ctx context.Context, inputs []string, opts Options) iter.Seq2[Link, error] {
	return func(yield func(Link, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		total := opts.newTally()
		found, errs := input.Find(ctx, inputs, opts.finding())
		if err := opts.tellOf(found); err != nil {
			found = nil
			errs = append(errs, err)
		}
		opts.warnOfUnusedMap(found)
		hasInputs := len(found) > 0
		for _, err := range errs {
			if !yield(Link{}, err) {
				return
			}
		}

		// Files are read in parallel, each into a channel of its own. The queue
		// of channels keeps their order and bounds how many are under way.
		var queue []<-chan *batch
		jobs := startWorkers(min(workersPerCPU*runtime.GOMAXPROCS(0), len(found)))
		defer close(jobs)
		for len(found)+len(queue) > 0 && ctx.Err() == nil {
			for len(found) > 0 && len(queue) < readAhead {
				queue = append(queue, opts.sourceOf(found[0], total).start(ctx, &opts, jobs))
				found = found[1:]
			}
			if !drain(ctx, queue[0], yield) {
				return
			}
			queue = queue[1:]
		}
		opts.noteOmissions(total)
		if err := ctx.Err(); err != nil {
			yield(Link{}, err)
		} else if err := total.fields.Check(); err != nil && hasInputs {
			yield(Link{}, err)
		}
	}
}

func (o *Options) tellOf(found []input.File) error {
	if o.OnFind == nil {
		return nil
	}
	names := make([]string, len(found))
	for i, file := range found {
		names[i] = file.Name
	}
	return o.OnFind(names)
}

// A job reads one input.
type job func()

// startWorkers runs jobs until the channel is closed. Parsing needs a deep
// stack, which a goroutine for each file would have to grow anew.
func startWorkers(count int) chan<- job {
	jobs := make(chan job, readAhead)
	for range count {
		go func() {
			for run := range jobs {
				run()
			}
		}()
	}
	return jobs
}

// drain yields one input's links, and reports whether the consumer wants more.
// It does not wait for a reader that is stuck, as one of a terminal can be.
func drain(ctx context.Context, batches <-chan *batch, yield func(Link, error) bool) bool {
	for {
		select {
		case <-ctx.Done():
			return true
		case next, open := <-batches:
			if !open {
				return true
			}
			for _, link := range next.links {
				if !yield(link, nil) {
					return false
				}
			}
			if next.err != nil {
				return yield(Link{}, next.err)
			}
			batchPool.Put(next)
		}
	}
}

// start reads the input in the background.
func (in source) start(ctx context.Context, opts *Options, jobs chan<- job) <-chan *batch {
	if opts.OnFile != nil {
		opts.OnFile(in.Name)
	}
	batches := make(chan *batch, 1)
	jobs <- func() {
		defer close(batches)
		next := newBatch()
		send := func() bool {
			select {
			case batches <- next:
				return true
			case <-ctx.Done():
				return false
			}
		}
		err := in.openAndRead(ctx, opts, func(link Link) bool {
			if len(next.links) == batchLinks {
				if !send() {
					return false
				}
				next = newBatch()
			}
			next.links = append(next.links, link)
			return true
		})
		if err != nil && ctx.Err() == nil {
			next.err = input.Error(in.Name, err)
		}
		send()
	}
	return batches
}

func (in source) openAndRead(ctx context.Context, opts *Options, yield func(Link) bool) error {
	var r io.Reader = os.Stdin
	switch {
	case in.Name == input.Stdin:
		if opts.Stdin != nil {
			r = opts.Stdin
		}
	case address.IsHTTP(in.Name):
		if opts.OpenPage == nil {
			return errors.New("a page cannot be read without the network")
		}
		page, err := opts.OpenPage(ctx, in.Name)
		if err != nil {
			return err
		}
		if in.pageURL, err = url.Parse(page.URL); err != nil {
			return err
		}
		r = bytes.NewReader(page.Body)
		in.format = page.Format
	default:
		file, err := in.open()
		if err != nil {
			return err
		}
		defer file.Close()
		r = file
	}
	return in.read(r, opts, yield)
}

func (in source) open() (*os.File, error) {
	if in.IsStream {
		return os.Open(in.Name)
	}
	// The flag means nothing to a regular file, and spares the four system calls by which Go would set and clear it.
	return os.OpenFile(in.Name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}
