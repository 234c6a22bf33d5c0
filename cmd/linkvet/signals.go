package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// echoWindow is how soon after an interrupt another one is taken for the same:
// timeout(1) signals its child, and then the child's whole process group.
const echoWindow = 500 * time.Millisecond

// watchSignals returns a context that ends when the process is asked to stop,
// so that the run saves what it knows. Only a second Ctrl-C ends it at once.
func watchSignals() context.Context {
	// With this, a closed standard output is an error from Write, and not the end of the process.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	stops := make(chan os.Signal, 1)
	signal.Notify(stops, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // It is ignored under nohup.
		signal.Notify(stops, syscall.SIGHUP)
	}
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		<-stops
		cancel()
		time.Sleep(echoWindow)
		signal.Reset(os.Interrupt)
	}()
	return ctx
}
