package output

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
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

// Reports passes findings to every output. The outputs hold back their errors until [Reports.Finish].
type Reports struct {
	outputs      *Outputs
	settings     report.Report
	failed       bool
	stopFlushing func()
	// start opens the writers, once.
	start func() error
	// files are in the order of the outputs' files.
	files []*reportWriter
	// stepSummary is nil unless a workflow's step takes one. It writes to stepText.
	stepSummary *reportWriter
	stepText    bytes.Buffer

	mu        sync.Mutex // guards what follows, and standard output
	stdout    *reportWriter
	unflushed bool
}

// A reportWriter has its own settings, as the outputs differ in colour and size.
type reportWriter struct {
	*report.Writer
	settings report.Report
}

func newReportWriter(out io.Writer, format report.Format, settings report.Report) (w *reportWriter, err error) {
	w = &reportWriter{settings: settings}
	w.Writer, err = report.NewWriter(out, format, &w.settings)
	return w, err
}

func (w *reportWriter) finish(end Ending) error {
	w.settings.Files = end.Files
	w.settings.PassedOver = end.PassedOver
	w.settings.Fingerprint = end.Fingerprint
	w.settings.Problems = end.Problems
	return w.Close()
}

// NewReports takes the columns from a function, which it calls when the first
// finding has come and the inputs are known. Call Finish or Abandon on the result.
func (o *Outputs) NewReports(settings report.Report, columns func() []report.Column) *Reports {
	r := &Reports{outputs: o, settings: settings}
	r.start = sync.OnceValue(func() error {
		r.settings.Columns = columns()
		return r.openWriters()
	})
	r.stopFlushing = every(flushInterval, r.flush)
	return r
}

func (r *Reports) openWriters() (err error) {
	o := r.outputs
	for _, f := range o.files {
		w, err := newReportWriter(f, f.format, r.settings)
		if err != nil {
			return err
		}
		r.files = append(r.files, w)
	}
	if os.Getenv(stepSummaryVariable) != "" && o.stdout.format == report.GitHub {
		if r.stepSummary, err = newReportWriter(&r.stepText, report.Markdown, r.settings); err != nil {
			return err
		}
	}
	settings := r.settings
	settings.Color = o.stdout.useColor
	r.stdout, err = newReportWriter(&o.stdout, o.stdout.format, settings)
	return err
}

func (r *Reports) flush() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.unflushed {
		r.unflushed = false
		_ = r.stdout.Flush()
	}
}

// Add reports a finding, and returns whether any output still takes findings.
func (r *Reports) Add(f *check.Finding) bool {
	if r.start() != nil {
		return false
	}
	r.failed = r.failed || r.settings.Fails(f)
	for _, w := range r.files {
		_ = w.Write(f)
	}
	if r.stepSummary != nil {
		_ = r.stepSummary.Write(f)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	_ = r.stdout.Write(f)
	r.unflushed = true
	return r.outputs.stdout.err == nil || len(r.files) > 0
}

// Failed reports whether any finding so far fails the run.
func (r *Reports) Failed() bool { return r.failed }

// Abandon leaves the files as they were. After Finish it does nothing.
func (r *Reports) Abandon() { r.stopFlushing() }

// An Ending holds the members of a [report.Report] that are known only when the run is over.
type Ending struct {
	Files       int
	PassedOver  report.PassedOver
	Fingerprint string
	Problems    []string
}

// Finish ends every report. The files come first, since standard output may block.
func (r *Reports) Finish(end Ending) error {
	r.stopFlushing()
	if err := r.start(); err != nil {
		return err
	}
	var errs []error
	for i, f := range r.outputs.files {
		err := r.files[i].finish(end)
		if err == nil {
			err = f.commit()
		}
		errs = append(errs, err)
	}
	if r.stepSummary != nil {
		errs = append(errs, r.appendStepSummary(end))
	}
	errs = append(errs, r.stdout.finish(end))
	format := r.outputs.stdout.format
	showsPassedOver := format == report.Text || format == report.Markdown
	if !showsPassedOver && end.PassedOver.Files > 0 {
		r.outputs.console.Say(end.PassedOver.String())
	}
	r.outputs.console.Errors(end.Problems)
	return errors.Join(append(errs, r.outputs.stdout.failure())...)
}

const stepSummaryVariable = "GITHUB_STEP_SUMMARY"

func (r *Reports) appendStepSummary(end Ending) error {
	file, err := os.OpenFile(os.Getenv(stepSummaryVariable), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return fmt.Errorf("writing the step summary: %w", err)
	}
	defer file.Close()
	used, err := file.Seek(0, io.SeekEnd)
	if err != nil || used >= stepSummaryBytes {
		return err
	}
	r.stepSummary.settings.MaxBytes = stepSummaryBytes - int(used)
	if err := r.stepSummary.finish(end); err != nil {
		return err
	}
	_, err = r.stepText.WriteTo(file)
	return errors.Join(err, file.Close())
}

// WriteDiff writes a diff to every output.
func (o *Outputs) WriteDiff(diff *report.Diff, settings report.Report) error {
	var errs []error
	for _, f := range o.files {
		errs = append(errs, f.save(func(w io.Writer) error { return diff.Write(w, f.format, &settings) }))
	}
	settings.Color = o.stdout.useColor
	return errors.Join(append(errs, diff.Write(&o.stdout, o.stdout.format, &settings), o.stdout.failure())...)
}
