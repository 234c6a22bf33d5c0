package output

import (
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/linkvet/linkvet/internal/sanitize"
)

const (
	redrawInterval = 100 * time.Millisecond
	// logInterval is how often progress is told where there is no terminal, as in CI.
	logInterval = time.Minute
	eraseLine   = "\r\x1b[K"
)

// A Console is standard error: notes, warnings, errors and, on a terminal, one
// line of progress. Its methods may be called from several goroutines.
type Console struct {
	out        *Stream
	isTerminal bool

	files, done, total atomic.Int64

	mu sync.Mutex
	// waits holds the end of the latest wait for each thing that was waited for.
	waits map[string]time.Time
	pace  pace
	// showsProgress and midLine say what the cursor's line holds: the progress, or the start of a report's line.
	showsProgress, midLine bool
}

// NewConsole returns a console that writes to out.
func NewConsole(out *Stream) *Console {
	return &Console{out: out, isTerminal: out.supportsANSI(), waits: map[string]time.Time{}}
}

// Say prints a message on a line of its own, with its secrets masked.
func (c *Console) Say(message string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.erase()
	fmt.Fprintln(c.out, "linkvet:", sanitize.Line(message))
}

// Warn tells of trouble that the run gets past.
func (c *Console) Warn(message string) { c.Say("warning: " + message) }

// Errors tells why the run cannot be trusted.
func (c *Console) Errors(problems []string) {
	for _, problem := range problems {
		c.Say("error: " + problem)
	}
}

// CountFile adds an input to the progress line.
func (c *Console) CountFile() { c.files.Add(1) }

// Progress sets how many remote targets are done.
func (c *Console) Progress(done, total int) {
	c.done.Store(int64(done))
	c.total.Store(int64(total))
}

// Waiting shows a wait in the progress line. Without one, it tells of the first wait for each thing.
func (c *Console) Waiting(what string, until time.Time) {
	c.mu.Lock()
	_, wasSaid := c.waits[what]
	c.waits[what] = until
	c.mu.Unlock()
	if !c.isTerminal && !wasSaid {
		c.Say(fmt.Sprintf("waiting for %s until %s", what, until.Format("15:04:05 MST")))
	}
}

// ShowProgress redraws the progress line until stop is called. Without a terminal, it prints one each minute.
func (c *Console) ShowProgress() (stop func()) {
	if !c.isTerminal {
		c.pace.samples = []sample{{at: time.Now()}}
		return every(logInterval, c.logProgress)
	}
	stopDrawing := every(redrawInterval, c.draw)
	return func() {
		stopDrawing()
		c.mu.Lock()
		defer c.mu.Unlock()
		c.erase()
	}
}

func (c *Console) logProgress() {
	c.mu.Lock()
	line := c.progressLine(time.Now())
	c.mu.Unlock()
	c.Say(line)
}

func (c *Console) draw() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.midLine {
		return
	}
	line := []rune(c.progressLine(time.Now()))
	// A line that wraps could not be erased.
	if width := c.out.width(); width > 0 {
		line = line[:min(len(line), width-1)]
	}
	c.showsProgress = true
	fmt.Fprint(c.out, eraseLine, string(line))
}

// progressLine names the wait that ends last, if there is one. It needs c.mu held.
func (c *Console) progressLine(now time.Time) string {
	done := c.done.Load()
	total := c.total.Load()
	line := fmt.Sprintf("files: %d, checked: %d of %d", c.files.Load(), done, total)
	var longest string
	end := now
	for what, until := range c.waits {
		if until.After(end) {
			longest = what
			end = until
		}
	}
	if left, isKnown := c.pace.timeLeft(now, done, total); isKnown {
		line += ", about " + roughly(max(left, end.Sub(now))) + " left"
	}
	if longest == "" {
		return line
	}
	return fmt.Sprintf("%s, waiting %s for %s", line, end.Sub(now).Round(time.Second), sanitize.Line(longest))
}

// erase needs c.mu held.
func (c *Console) erase() {
	if c.showsProgress {
		c.showsProgress = false
		fmt.Fprint(c.out, eraseLine)
	}
}

// A sharedTerminal is a standard output on the same terminal as the progress line.
type sharedTerminal struct {
	out     io.Writer
	console *Console
}

func (s sharedTerminal) Write(p []byte) (int, error) {
	s.console.mu.Lock()
	defer s.console.mu.Unlock()
	if len(p) > 0 {
		s.console.erase()
		s.console.midLine = p[len(p)-1] != '\n'
	}
	return s.out.Write(p)
}

// every calls do at each interval, until stop has returned.
func every(interval time.Duration, do func()) (stop func()) {
	var running sync.WaitGroup
	stopped := make(chan struct{})
	running.Go(func() {
		ticker := time.NewTicker(interval)
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				do()
			case <-stopped:
				return
			}
		}
	})
	return sync.OnceFunc(func() {
		close(stopped)
		running.Wait()
	})
}
