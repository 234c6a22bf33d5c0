package output

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/report"
)

const (
	// flushInterval is how long a finding may wait in the buffer of standard output.
	flushInterval = 100 * time.Millisecond
	// stepSummaryBytes is GitHub's limit for a step; past it, the whole summary is dropped.
	stepSummaryBytes = 1 << 20
)

// Reports passes findings to every output. Text and CSV are written as the
// findings arrive, and the findings are held only if another format needs them.
type Reports struct {
	outputs *Outputs
	// forFiles and forStdout differ only in their colour.
	forFiles, forStdout report.Report
	// streams has a writer for each file that streams.
	streams       map[*file]*report.Writer
	holdsFindings bool
	failed        bool
	stopFlushing  func()
	start         func() error
	// held is in chunks, since one slice would be copied whole each time that it grew.
	held [][]check.Finding

	mu sync.Mutex // guards what follows, and standard output
	// live is nil if the format of standard output does not stream.
	live      *report.Writer
	unflushed bool
}

// NewReports takes the settings from head, and the columns from a function that
// is called when the first finding has come. Call Finish or Abandon on the result.
func (o *Outputs) NewReports(head report.Report, columns func() []report.Column) *Reports {
	r := &Reports{outputs: o, forFiles: head, streams: map[*file]*report.Writer{}}
	r.start = sync.OnceValue(func() error {
		r.forFiles.Columns = columns()
		return r.openStreams()
	})
	r.stopFlushing = every(flushInterval, r.flush)
	return r
}

func (r *Reports) openStreams() (err error) {
	o := r.outputs
	r.forStdout = r.forFiles
	r.forStdout.Color = o.stdout.takesColor
	for _, f := range o.files {
		if f.format.Streams() {
			if r.streams[f], err = report.NewWriter(f, f.format, &r.forFiles); err != nil {
				return err
			}
		}
	}
	if o.stdout.format.Streams() {
		r.live, err = report.NewWriter(&o.stdout, o.stdout.format, &r.forStdout)
	}
	r.holdsFindings = r.live == nil || len(r.streams) < len(o.files)
	return err
}

func (r *Reports) flush() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.unflushed {
		r.unflushed = false
		_ = r.live.Flush() // The outputs keep their own errors.
	}
}

// Add reports a finding, and returns whether any output still takes findings.
func (r *Reports) Add(f *check.Finding) bool {
	if r.start() != nil {
		return false
	}
	r.failed = r.failed || r.forFiles.Fails(f)
	if r.holdsFindings {
		r.hold(f)
	}
	for _, stream := range r.streams {
		_ = stream.Write(f) // The outputs keep their own errors.
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.live != nil {
		_ = r.live.Write(f)
		r.unflushed = true
	}
	return r.outputs.stdout.err == nil || len(r.outputs.files) > 0
}

func (r *Reports) hold(f *check.Finding) {
	const chunkSize = 1024
	if len(r.held) == 0 || len(r.held[len(r.held)-1]) == chunkSize {
		r.held = append(r.held, make([]check.Finding, 0, chunkSize))
	}
	last := &r.held[len(r.held)-1]
	*last = append(*last, *f)
}

// Failed reports whether any finding so far fails the run.
func (r *Reports) Failed() bool { return r.failed }

// Abandon leaves the files as they were. After Finish it does nothing.
func (r *Reports) Abandon() { r.stopFlushing() }

// An Ending holds the members of a [report.Report] that are known only when the run is over.
type Ending struct {
	Files, PassedOver int
	Fingerprint       string
	Problems          []string
}

// Finish ends every report. The files come first, since standard output may block.
func (r *Reports) Finish(end Ending) error {
	r.stopFlushing()
	if err := r.start(); err != nil {
		return err
	}
	r.forFiles.Files, r.forFiles.PassedOver = end.Files, end.PassedOver
	r.forFiles.Fingerprint, r.forFiles.Problems = end.Fingerprint, end.Problems
	r.forFiles.Findings, r.held = slices.Concat(r.held...), nil
	r.forStdout = r.forFiles
	r.forStdout.Color = r.outputs.stdout.takesColor

	var errs []error
	for _, f := range r.outputs.files {
		if stream := r.streams[f]; stream != nil {
			errs = append(errs, stream.Close(), f.saveDraft())
		} else {
			errs = append(errs, f.save(func(w io.Writer) error { return report.Write(w, f.format, r.forFiles) }))
		}
	}
	stdout := &r.outputs.stdout
	if summary := os.Getenv("GITHUB_STEP_SUMMARY"); summary != "" && stdout.format == report.GitHub {
		errs = append(errs, appendStepSummary(summary, r.forFiles))
	}
	if r.live != nil {
		errs = append(errs, r.live.Close())
	} else {
		errs = append(errs, report.Write(stdout, stdout.format, r.forStdout))
	}
	r.outputs.console.Errors(end.Problems)
	return errors.Join(append(errs, stdout.failure())...)
}

func appendStepSummary(name string, r report.Report) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return fmt.Errorf("writing the step summary: %w", err)
	}
	defer file.Close()
	used, err := file.Seek(0, io.SeekEnd)
	if err != nil || used >= stepSummaryBytes {
		return err
	}
	r.MaxBytes = stepSummaryBytes - int(used)
	return errors.Join(report.Write(file, report.Markdown, r), file.Close())
}
