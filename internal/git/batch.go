package git

import (
	"bufio"
	"context"
	"errors"
	"io"
)

// A batch is a git process that answers one request after another, so that a run starts it once
// however much it asks. It starts at the first request, and ends with ctx. It is not safe for concurrent use.
type batch struct {
	ctx     context.Context
	command Command

	requests io.Writer // nil unless the process runs
	replies  *bufio.Reader
	kill     func() error
}

// ask sends a request, and has read take the whole reply. Git exits at an object that it
// lacks, so after an error the next request gets a new process.
func (b *batch) ask(request string, read func(reply *bufio.Reader) error) error {
	if b.requests == nil {
		if err := b.start(); err != nil {
			return err
		}
	}
	_, err := io.WriteString(b.requests, request+"\n")
	if err == nil {
		err = read(b.replies)
	}
	if err != nil {
		_ = b.kill() // It may be in the middle of a reply, or have exited.
		b.requests = nil
	}
	return err
}

func (b *batch) start() error {
	process := b.command.prepare(b.ctx)
	requests, requestsErr := process.StdinPipe()
	replies, repliesErr := process.StdoutPipe()
	if err := errors.Join(requestsErr, repliesErr); err != nil {
		return err
	}
	if err := process.Start(); err != nil {
		return err
	}
	go process.Wait() //nolint:errcheck // It is only reaped, once it has been killed.
	b.requests = requests
	b.replies = bufio.NewReader(replies)
	b.kill = process.Process.Kill
	return nil
}
