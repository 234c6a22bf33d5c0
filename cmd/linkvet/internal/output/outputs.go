// Package output is everything that a run writes, other than repairs and the
// cache: messages and progress, reports and lists of links, and the baseline.
//
// One output's failure never costs another. A file is replaced whole or not at
// all, and only if that loses nothing of the user's.
package output

import (
	"errors"
	"io"
	"iter"
	"os"
	"syscall"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/cmd/linkvet/internal/config"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/stored"
	"github.com/linkvet/linkvet/report"
)

// Outputs are standard output and the files that --output names.
type Outputs struct {
	config   *config.Config
	console  *Console
	stdout   io.Writer
	format   report.Format // of standard output
	useColor bool
	files    []outputFile
}

type outputFile struct {
	name   string
	format report.Format
}

// Open refuses, before any work is done, the outputs that cannot be written or would destroy something.
func Open(c *config.Config, out *Stream, console *Console) (*Outputs, error) {
	o := &Outputs{config: c, console: console, stdout: out, format: c.Formats()[0]}
	o.useColor = out.supportsANSI() && os.Getenv("NO_COLOR") == ""
	if out.IsTerminal() {
		o.stdout = sharedTerminal{out, console}
	}
	if c.Command != config.Fix { // It writes no report, though the environment may name one.
		for i, name := range c.Output {
			o.files = append(o.files, outputFile{name, c.Formats()[1+i]})
		}
	}
	return o, o.protectFiles()
}

// save replaces a file with what write gives.
func (o *Outputs) save(name string, write func(io.Writer) error) error {
	if err := o.config.Project.CheckLinks(name); err != nil {
		return err
	}
	return stored.Replace(name, write)
}

// unlessClosedPipe is nil for a closed pipe: a reader such as head has had all that it wants.
func unlessClosedPipe(err error) error {
	if errors.Is(err, syscall.EPIPE) {
		return nil
	}
	return err
}

// WriteDiff writes a diff to every output.
func (o *Outputs) WriteDiff(diff *report.Diff) error {
	var errs []error
	for _, f := range o.files {
		errs = append(errs, o.save(f.name, func(w io.Writer) error { return diff.Write(w, f.format) }))
	}
	diff.Color = o.useColor
	return errors.Join(append(errs, unlessClosedPipe(diff.Write(o.stdout, o.format)))...)
}

// List writes links to every output as they come. It stops early only when nothing takes them any more.
// After an input has failed, the files get the links that were found; if it found none, they are left alone.
// columns is called once the inputs have been found.
func (o *Outputs) List(links iter.Seq2[extract.Link, error], columns func() []report.Column) error {
	lists := o.newReports(new(report.Report), columns, report.NewLinkWriter)
	defer lists.Close()
	var errs []error
	var f check.Finding // One for all the links, since Add takes its address.
	foundAny := false
	for link, err := range links {
		if err != nil {
			errs = append(errs, err)
			continue
		}
		foundAny = true
		f.Link = link
		if !lists.Add(&f) {
			break
		}
	}
	if !foundAny && len(errs) > 0 {
		o.files = nil
	}
	return errors.Join(append(errs, lists.Finish())...)
}
