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
	files   []*file
}

// Open refuses, before any work is done, the outputs that cannot be written
// or would destroy something. Close the result.
func Open(c *config.Config, out *Stream, console *Console) (*Outputs, error) {
	if err := protectFiles(c); err != nil {
		return nil, err
	}
	o := &Outputs{config: c, console: console}
	o.stdout.out, o.stdout.format = out, c.Formats()[0]
	o.stdout.takesColor = out.takesEscapes() && os.Getenv("NO_COLOR") == ""
	if out.IsTerminal() {
		o.stdout.out = sharedScreen{out, console}
	}
	for i, name := range outputNames(c) {
		o.files = append(o.files, &file{name: name, format: c.Formats()[1+i], project: c.Project})
	}
	return o, nil
}

// Close discards whatever was written to the files and not saved.
func (o *Outputs) Close() {
	for _, f := range o.files {
		f.discardDraft()
	}
}

// stdout keeps its first error to itself, so that the files are still written.
type stdout struct {
	out        io.Writer
	format     report.Format
	takesColor bool
	err        error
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

// A file is an --output. What is written to it goes to a draft, and replaces
// the file only when it is saved. Until then it keeps its first error to itself.
type file struct {
	name    string
	format  report.Format
	project config.Project
	draft   *os.File
	err     error
}

func (f *file) Write(p []byte) (int, error) {
	if f.draft == nil && f.err == nil {
		f.err = f.createDraft()
	}
	if f.err == nil {
		_, f.err = f.draft.Write(p)
	}
	return len(p), nil
}

// createDraft works beside the file, since the folder for temporary files is often held in memory.
func (f *file) createDraft() (err error) {
	if f.draft, err = os.CreateTemp(filepath.Dir(f.name), stored.TemporaryPattern); err == nil {
		// Without a name, it leaves nothing behind even if the run is killed. Windows refuses this.
		_ = os.Remove(f.draft.Name())
	}
	return err
}

func (f *file) discardDraft() {
	if f.draft != nil {
		f.draft.Close()
		os.Remove(f.draft.Name())
	}
}

func (f *file) saveDraft() error {
	return f.save(func(w io.Writer) error {
		if f.draft == nil || f.err != nil {
			return f.err
		}
		if _, err := f.draft.Seek(0, io.SeekStart); err != nil {
			return err
		}
		_, err := io.Copy(w, f.draft)
		return err
	})
}

func (f *file) save(write func(io.Writer) error) error {
	if err := f.project.CheckLinks(f.name); err != nil {
		return err
	}
	return stored.Replace(f.name, write)
}
