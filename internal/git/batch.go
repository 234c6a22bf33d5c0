package git

import (
	"bufio"
	"context"
	"io"
	"os/exec"
)

// A batch is a git process that answers one request after another, so that a run
// starts it once however much it asks. It is not safe for concurrent use.
type batch struct {
	prepare func() *exec.Cmd

	// These are set while the process runs.
	process  *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
}

// newBatch starts no process until the first request.
func newBatch(ctx context.Context, c Command) *batch {
	return &batch{prepare: func() *exec.Cmd { return c.prepare(ctx) }}
}

// ask sends a request, and has read take the whole reply. Git exits at an object that it
// lacks, so after an error the next request gets a new process.
func (b *batch) ask(request string, read func(reply *bufio.Reader) error) error {
	if b.process == nil {
		if err := b.start(); err != nil {
			return err
		}
	}
	_, err := io.WriteString(b.requests, request+"\n")
	if err == nil {
		err = read(b.replies)
	}
	if err != nil {
		b.stop()
	}
	return err
}

func (b *batch) start() error {
	process := b.prepare()
	requests, err := process.StdinPipe()
	if err != nil {
		return err
	}
	replies, err := process.StdoutPipe()
	if err != nil {
		return err
	}
	if err := process.Start(); err != nil {
		return err
	}
	b.process = process
	b.requests = requests
	b.replies = bufio.NewReader(replies)
	return nil
}

func (b *batch) stop() {
	if b.process != nil {
		_ = b.process.Process.Kill() // It may be in the middle of a reply, or have exited.
		_ = b.process.Wait()
		b.process = nil
	}
}
