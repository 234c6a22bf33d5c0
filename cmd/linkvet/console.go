package main

import (
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/term"

	"github.com/linkvet/linkvet/report"
)

const (
	progressInterval = 100 * time.Millisecond
	eraseLine        = "\r\x1b[K"
)

// console is standard error: warnings, errors and, on a terminal, one line of progress.
type console struct {
	out io.Writer

	files, done, total atomic.Int64

	mu      sync.Mutex
	showing bool
}

func newConsole(out io.Writer) *console { return &console{out: out} }

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// takesEscapes reports whether w can show colour and redraw a line.
func takesEscapes(w io.Writer) bool { return isTerminal(w) && os.Getenv("TERM") != "dumb" }

func (c *console) say(message string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.erase()
	fmt.Fprintln(c.out, "linkvet:", report.Printable(message))
}

func (c *console) warn(message string) { c.say("warning: " + message) }

func (c *console) errors(problems []string) {
	for _, problem := range problems {
		c.say("error: " + problem)
	}
}

func (c *console) progress(done, total int) {
	c.done.Store(int64(done))
	c.total.Store(int64(total))
}

// showProgress redraws the progress line until stop is called.
func (c *console) showProgress() (stop func()) {
	if !takesEscapes(c.out) {
		return func() {}
	}
	var drawing sync.WaitGroup
	stopped := make(chan struct{})
	drawing.Go(func() {
		ticker := time.NewTicker(progressInterval)
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				c.draw()
			case <-stopped:
				return
			}
		}
	})
	return func() {
		close(stopped)
		drawing.Wait()
		c.mu.Lock()
		defer c.mu.Unlock()
		c.erase()
	}
}

func (c *console) draw() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.showing = true
	fmt.Fprintf(c.out, "%sfiles: %d, checked: %d of %d", eraseLine, c.files.Load(), c.done.Load(), c.total.Load())
}

// erase needs c.mu held.
func (c *console) erase() {
	if c.showing {
		c.showing = false
		fmt.Fprint(c.out, eraseLine)
	}
}
