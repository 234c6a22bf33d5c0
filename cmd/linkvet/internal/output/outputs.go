// Package output is everything that a run writes, other than repairs and the
// cache: messages and progress, reports and lists of links, and the baseline.
//
// One output's failure never costs another. A file is replaced whole or not at
// all, and only if that loses nothing of the user's.
package output

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"

	"github.com/linkvet/linkvet/cmd/linkvet/internal/config"
	"github.com/linkvet/linkvet/internal/stored"
	"github.com/linkvet/linkvet/report"
)

// Outputs are standard output and the files that --output names.
type Outputs struct {
	config  *config.Config
	console *Console
	stdout  stdout
	files   []*outputFile
}

// Open refuses, before any work is done, the outputs that cannot be written
// or would destroy something. Close the result.
func Open(c *config.Config, out *Stream, console *Console) (*Outputs, error) {
	if err := protectFiles(c); err != nil {
		return nil, err
	}
	o := &Outputs{config: c, console: console}
	o.stdout.out = out
	o.stdout.format = c.Formats()[0]
	o.stdout.useColor = out.supportsANSI() && os.Getenv("NO_COLOR") == ""
	if out.IsTerminal() {
		o.stdout.out = sharedTerminal{out, console}
	}
	for i, name := range outputNames(c) {
		o.files = append(o.files, &outputFile{name: name, format: c.Formats()[1+i], project: c.Project})
	}
	return o, nil
}

// Close discards whatever was written to the files and not saved.
func (o *Outputs) Close() {
	for _, f := range o.files {
		f.discard()
	}
}

// stdout holds back its first error, so that the files are still written.
type stdout struct {
	out      io.Writer
	format   report.Format
	useColor bool
	err      error
}

func (s *stdout) Write(p []byte) (int, error) {
	if s.err == nil {
		_, s.err = s.out.Write(p)
	}
	return len(p), nil
}

// failure is nil for a closed pipe: a reader such as head has had all that it wants.
func (s *stdout) failure() error {
	if s.err == nil || errors.Is(s.err, syscall.EPIPE) {
		return nil
	}
	return fmt.Errorf("writing standard output: %w", s.err)
}

// An outputFile is an --output. What is written to it goes to a temporary file, which replaces
// the real one only when it is saved. Until then it holds back its first error.
type outputFile struct {
	name    string
	format  report.Format
	project config.Project
	temp    *os.File
	err     error
}

func (f *outputFile) Write(p []byte) (int, error) {
	if f.temp == nil && f.err == nil {
		f.err = f.createTemp()
	}
	if f.err == nil {
		_, f.err = f.temp.Write(p)
	}
	return len(p), nil
}

// createTemp works beside the file, since the folder for temporary files is often held in memory.
func (f *outputFile) createTemp() (err error) {
	if f.temp, err = os.CreateTemp(filepath.Dir(f.name), stored.TemporaryPattern); err == nil {
		// Without a name, it leaves nothing behind even if the run is killed. Windows refuses this.
		_ = os.Remove(f.temp.Name())
	}
	return err
}

func (f *outputFile) discard() {
	if f.temp != nil {
		f.temp.Close()
		os.Remove(f.temp.Name())
	}
}

// commit replaces the file with what has been written to f.
func (f *outputFile) commit() error {
	return f.save(func(w io.Writer) error {
		if f.temp == nil || f.err != nil {
			return f.err
		}
		if _, err := f.temp.Seek(0, io.SeekStart); err != nil {
			return err
		}
		_, err := io.Copy(w, f.temp)
		return err
	})
}

// save replaces the file with what write gives.
func (f *outputFile) save(write func(io.Writer) error) error {
	if err := f.project.CheckLinks(f.name); err != nil {
		return err
	}
	return stored.Replace(f.name, write)
}
