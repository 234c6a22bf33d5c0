package extract

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"net/url"
	"os"
	"runtime"
	"sync"
	"syscall"

	"github.com/linkvet/linkvet/internal/address"
)

// ErrNoFiles is yielded when the inputs hold nothing to read.
var ErrNoFiles = errors.New("no input files")

const (
	batchLinks = 512
	// workersPerCPU is how many files are open at once, and readAhead how many may be done before their turn.
	workersPerCPU = 2
	readAhead     = 64
)

// batchPool spares the collector the links, which are most of what a run would allocate.
var batchPool = sync.Pool{New: func() any { return new([]Link) }}

// A job is an input that is read in the background.
type job struct {
	source
	batches chan *[]Link
	// err is set when batches has been closed.
	err error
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
		r := newRun(&opts)
		files, errs := find(ctx, inputs, &opts)
		opts.warnOfUnusedMap(files)
		for _, err := range errs {
			if !yield(Link{}, err) {
				return
			}
		}
		for next := range r.start(ctx, files) {
			if !next.drain(ctx, yield) {
				return
			}
		}
		r.noteOmissions()
		if err := ctx.Err(); err != nil {
			yield(Link{}, err)
		} else if err := r.fields.Check(); err != nil && len(files) > 0 {
			yield(Link{}, err)
		}
	}
}

// start has the files read in parallel, and yields their jobs in order. It uses a fixed set of
// workers, as parsing needs a deep stack, which a goroutine for each file would have to grow anew.
func (r *run) start(ctx context.Context, files []file) iter.Seq[*job] {
	return func(yield func(*job) bool) {
		waiting := make(chan *job, readAhead)
		defer close(waiting)
		for range min(workersPerCPU*runtime.GOMAXPROCS(0), len(files)) {
			go func() {
				for next := range waiting {
					next.fill(ctx)
				}
			}()
		}
		for queue := []*job{}; len(files)+len(queue) > 0 && ctx.Err() == nil; queue = queue[1:] {
			for ; len(files) > 0 && len(queue) < readAhead; files = files[1:] {
				if r.OnFile != nil {
					r.OnFile(files[0].name)
				}
				next := &job{source: source{run: r, file: files[0]}, batches: make(chan *[]Link, 1)}
				queue = append(queue, next)
				waiting <- next
			}
			if !yield(queue[0]) {
				return
			}
		}
	}
}

// fill reads the input into batches.
func (j *job) fill(ctx context.Context) {
	defer close(j.batches)
	var batch *[]Link
	send := func() bool {
		select {
		case j.batches <- batch:
			batch = nil
			return true
		case <-ctx.Done():
			return false
		}
	}
	j.yield = func(link Link) bool {
		if batch == nil {
			batch, _ = batchPool.Get().(*[]Link)
		}
		*batch = append(*batch, link)
		return len(*batch) < batchLinks || send()
	}
	if err := j.openAndRead(ctx); err != nil && ctx.Err() == nil {
		j.err = inputError(j.name, err)
	}
	if batch != nil {
		send()
	}
}

// drain yields the input's links, and reports whether the consumer wants more.
// It does not wait for a reader that is stuck, as one of a terminal can be.
func (j *job) drain(ctx context.Context, yield func(Link, error) bool) bool {
	for {
		select {
		case <-ctx.Done():
			return true
		case batch, open := <-j.batches:
			if !open {
				j.tellWarnings()
				return j.err == nil || yield(Link{}, j.err)
			}
			for _, link := range *batch {
				if !yield(link, nil) {
					return false
				}
			}
			*batch = (*batch)[:0]
			batchPool.Put(batch)
		}
	}
}

func (in *source) openAndRead(ctx context.Context) error {
	if in.name == stdin {
		in.format = cmp.Or(in.Format, FormatText)
		return in.read(cmp.Or[io.Reader](in.Stdin, os.Stdin))
	}
	if address.IsHTTP(in.name) {
		return in.readPage(ctx)
	}
	flags := os.O_RDONLY
	if !in.isStream {
		// It means nothing to a regular file, and spares the four system calls by which Go would set and clear it.
		flags |= syscall.O_NONBLOCK
	}
	content, err := os.OpenFile(in.name, flags, 0)
	if err != nil {
		return err
	}
	defer content.Close()
	return in.read(content)
}

func (in *source) readPage(ctx context.Context) error {
	if in.OpenPage == nil {
		return errors.New("a page cannot be read without the network")
	}
	page, err := in.OpenPage(ctx, in.name)
	if err != nil {
		return err
	}
	if in.pageURL, err = url.Parse(page.URL); err != nil {
		return err
	}
	in.format = page.Format
	return in.read(bytes.NewReader(page.Body))
}

// inputError names the input once, and not the system call.
func inputError(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}

// noteOmissions says once what has no rows.
func (r *run) noteOmissions() {
	if r.Note == nil {
		return
	}
	if leftOut := r.fields.LeftOut(); leftOut != "" {
		r.Note("left out of the records: " + leftOut + "; --text-field '*' reads them too")
	}
	if n := r.unplaced.Load(); n == 1 {
		r.Note("1 reference such as #12 in a document has no row, as its repository is unknown: name that with --repo")
	} else if n > 1 {
		r.Note(fmt.Sprintf(
			"%d references such as #12 in documents have no rows, as their repository is unknown: name that with --repo", n))
	}
}
