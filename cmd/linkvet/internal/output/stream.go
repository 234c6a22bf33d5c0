package output

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/term"
)

// stallTimeout is how long a run that was asked to stop waits for a write to be taken.
const stallTimeout = 2 * time.Second

var errStalled = errors.New("its reader had stopped reading when the run was interrupted")

// A Stream is standard output or standard error. A reader such as a pager can
// hold it up for as long as it likes, but not keep the run from stopping.
// One goroutine at a time may write to it.
type Stream struct {
	out     io.Writer
	file    *os.File // nil if out is none, which has an invalid descriptor
	stop    <-chan struct{}
	stalled bool
	// content is a copy of what is being written, since a stalled write outlasts its call.
	content []byte
}

// NewStream returns a Stream that gives up on a stalled reader once ctx has ended.
func NewStream(ctx context.Context, out io.Writer) *Stream {
	file, _ := out.(*os.File)
	return &Stream{out: out, file: file, stop: ctx.Done()}
}

func (s *Stream) Write(p []byte) (int, error) {
	if s.stalled {
		return 0, errStalled
	}
	s.content = append(s.content[:0], p...)
	written := make(chan error, 1)
	go func() {
		_, err := s.out.Write(s.content)
		written <- err
	}()
	var err error
	select {
	case err = <-written:
	case <-s.stop:
		select {
		case err = <-written:
		case <-time.After(stallTimeout):
			s.stalled = true
			err = errStalled
		}
	}
	if err != nil {
		return 0, fmt.Errorf("writing standard output: %w", err) // An error on standard error is never told.
	}
	return len(p), nil
}

// IsTerminal reports whether a person reads the stream as it is written.
func (s *Stream) IsTerminal() bool { return term.IsTerminal(int(s.file.Fd())) }

// supportsANSI reports whether the stream can show colour and redraw a line.
func (s *Stream) supportsANSI() bool { return s.IsTerminal() && os.Getenv("TERM") != "dumb" }

// width returns a terminal's columns, or 0 if they are unknown.
func (s *Stream) width() int {
	width, _, _ := term.GetSize(int(s.file.Fd()))
	return width
}
