package output

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/internal/stored"
	"github.com/linkvet/linkvet/report"
)

const (
	// flushInterval is how long a finding may wait in the buffer of standard output.
	flushInterval = 100 * time.Millisecond
	// stepSummaryBytes is GitHub's limit for a step; past it, the whole summary is dropped.
	stepSummaryBytes    = 1 << 20
	stepSummaryVariable = "GITHUB_STEP_SUMMARY"
)

// Reports passes findings to every output. Their errors wait for [Reports.Finish].
type Reports struct {
	outputs      *Outputs
	run          *report.Report
	failed       bool
	stopFlushing func()

	mu sync.Mutex
	// start opens the writers, once.
	start  func() error
	stdout *report.Writer
	files  []*fileWriter
	// stepSummary is nil unless a workflow's step takes one. It writes to stepText.
	stepSummary *report.Writer
	stepText    bytes.Buffer
}

// A fileWriter writes to a temporary file, so that the real one is replaced only at the end.
type fileWriter struct {
	*report.Writer
	name  string
	spool stored.Spool
}

type newWriterFunc func(io.Writer, report.Format, *report.Report) (*report.Writer, error)

// NewReports takes the columns from a function, which it calls when the first finding has come and the
// inputs are known. What is known of the run only at its end can be set until Finish. Close the result.
func (o *Outputs) NewReports(run *report.Report, columns func() []report.Column) *Reports {
	return o.newReports(run, columns, report.NewWriter)
}

func (o *Outputs) newReports(run *report.Report, columns func() []report.Column, newWriter newWriterFunc) *Reports {
	r := &Reports{outputs: o, run: run}
	r.start = sync.OnceValue(func() error {
		run.Columns = columns()
		return r.openWriters(newWriter)
	})
	r.stopFlushing = every(flushInterval, r.flush)
	return r
}

func (r *Reports) openWriters(newWriter newWriterFunc) error {
	o := r.outputs
	stdout, err := newWriter(o.stdout, o.format, r.run)
	if err != nil {
		return err
	}
	for _, f := range o.files {
		// It works beside the file, since the folder for temporary files is often held in memory.
		w := &fileWriter{name: f.name, spool: stored.Spool{Dir: filepath.Dir(f.name)}}
		if w.Writer, err = newWriter(&w.spool, f.format, r.run); err != nil {
			return fmt.Errorf("writing %s: %w", f.name, err)
		}
		r.files = append(r.files, w)
	}
	if os.Getenv(stepSummaryVariable) != "" && o.format == report.GitHub {
		r.stepSummary, err = newWriter(&r.stepText, report.Markdown, r.run)
	}
	stdout.Color = o.useColor
	r.stdout = stdout
	return err
}

func (r *Reports) flush() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stdout != nil {
		_ = r.stdout.Flush()
	}
}

// Add reports a finding, and returns whether any output still takes findings.
func (r *Reports) Add(f *check.Finding) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.start() != nil {
		return false
	}
	r.failed = r.failed || r.run.Fails(f)
	for _, w := range r.files {
		_ = w.Write(f)
	}
	if r.stepSummary != nil {
		_ = r.stepSummary.Write(f)
	}
	return r.stdout.Write(f) == nil || len(r.files) > 0
}

// Failed reports whether any finding so far fails the run.
func (r *Reports) Failed() bool { return r.failed }

// Close leaves the files as they were, unless Finish has been called.
func (r *Reports) Close() {
	r.stopFlushing()
	for _, w := range r.files {
		w.spool.Close()
	}
}

// Finish ends every report. The files come first, since standard output may block.
func (r *Reports) Finish() error {
	r.stopFlushing()
	if err := r.start(); err != nil {
		return err
	}
	o := r.outputs
	var errs []error
	for _, w := range r.files {
		errs = append(errs, w.commit(o))
	}
	if r.stepSummary != nil {
		errs = append(errs, r.appendStepSummary())
	}
	errs = append(errs, unlessClosedPipe(r.stdout.Close()))
	showsPassedOver := o.format == report.Text || o.format == report.Markdown
	if !showsPassedOver && r.run.PassedOver.Files > 0 {
		o.console.Say(r.run.PassedOver.String())
	}
	o.console.Errors(r.run.Problems)
	return errors.Join(errs...)
}

func (w *fileWriter) commit(o *Outputs) error {
	err := w.Close()
	return o.save(w.name, func(out io.Writer) error {
		if err == nil {
			_, err = io.Copy(out, w.spool.Section())
		}
		return err
	})
}

func (r *Reports) appendStepSummary() error {
	file, err := os.OpenFile(os.Getenv(stepSummaryVariable), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return fmt.Errorf("writing the step summary: %w", err)
	}
	defer file.Close()
	used, err := file.Seek(0, io.SeekEnd)
	if err != nil || used >= stepSummaryBytes {
		return err
	}
	r.stepSummary.MaxBytes = stepSummaryBytes - int(used)
	if err := r.stepSummary.Close(); err != nil {
		return err
	}
	_, err = r.stepText.WriteTo(file)
	return errors.Join(err, file.Close())
}
